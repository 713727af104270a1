package io.changewire.spark;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.sql.ChangelogException;
import io.changewire.sql.ChangelogGuard;
import java.util.Map;
import java.util.UUID;

/** One task's part in stopping {@code from_cdc} where its rows would no longer tell a table's state. */
final class JobGuard {
    static final Option<Boolean> IGNORE_MISSING_BEFORE = Option.flag(
                    "ignore-missing-before",
                    "Whether to go on after an update whose before-image is unknown, with NULL in its place.")
            .withDefault("false");

    private final ChangelogGuard changelog;
    private final boolean ignoreMissingBefore;

    JobGuard(UUID call, Map<String, String> options) {
        changelog = new ChangelogGuard(options, table -> FirstTables.claim(call, table));
        ignoreMissingBefore = IGNORE_MISSING_BEFORE.valueIn(options).orElseThrow();
    }

    /** Whether no option says which table to read, so that the tasks must agree on it in {@link FirstTables}. */
    static boolean needsFirstTable(Map<String, String> options) {
        return !options.containsKey(Options.INCLUDE_TABLES.key());
    }

    void check(ChangeEvent event) {
        changelog.check(event);
        if (event instanceof RowChange change
                && change.before() == null
                && change.operation() == Operation.UPDATE
                && !ignoreMissingBefore) {
            throw new ChangelogException(
                    "an update of " + change.table() + " lacks its before-image",
                    "log full rows, or set ignore-missing-before=true to go on with before as NULL");
        }
    }
}
