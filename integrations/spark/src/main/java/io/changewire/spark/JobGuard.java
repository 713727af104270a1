package io.changewire.spark;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.TableId;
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

    private final UUID call;
    private final ChangelogGuard changelog;
    private final boolean ignoreMissingBefore;
    private boolean tableAgreed;

    JobGuard(UUID call, Map<String, String> options) {
        this.call = call;
        changelog = new ChangelogGuard(options);
        ignoreMissingBefore = IGNORE_MISSING_BEFORE.valueIn(options).orElseThrow();
        tableAgreed = !needsFirstTable(options);
    }

    /** Whether no option says which table to read, so that the tasks must agree on it in {@link FirstTables}. */
    static boolean needsFirstTable(Map<String, String> options) {
        return !options.containsKey(Options.INCLUDE_TABLES.key());
    }

    void check(ChangeEvent event) {
        changelog.check(event);
        if (!(event instanceof RowChange change)) {
            return;
        }
        // The task's later rows are held to its first by the changelog's guard.
        if (!tableAgreed) {
            requireFirst(change.table());
            tableAgreed = true;
        }
        if (change.before() == null && change.operation() == Operation.UPDATE && !ignoreMissingBefore) {
            throw new ChangelogException(
                    "an update of " + change.table() + " lacks its before-image",
                    "log full rows, or set ignore-missing-before=true to go on with before as NULL");
        }
    }

    private void requireFirst(TableId table) {
        TableId first = FirstTables.claim(call, table);
        if (!first.equals(table)) {
            throw new ChangelogException(
                    "rows of " + table + " come with rows of " + first + " in another task",
                    "set include-tables to the table to read, or to all the shards to merge");
        }
    }
}
