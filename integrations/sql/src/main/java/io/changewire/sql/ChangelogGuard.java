package io.changewire.sql;

import io.changewire.ChangeEvent;
import io.changewire.Option;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.internal.table.LoggedRollbacks;
import io.changewire.internal.table.NamedTables;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stops a reader of one table's rows at an event after which those rows no longer tell the table's state. Not safe
 * for use by several threads.
 */
public final class ChangelogGuard {
    static final Option<Boolean> IGNORE_TRUNCATE = permission("ignore-truncate", "a TRUNCATE of the table");
    static final Option<Boolean> IGNORE_DROP = permission("ignore-drop", "a DROP of the table or of its database");
    static final Option<Boolean> IGNORE_RENAME = permission("ignore-rename", "a RENAME from or to the table");
    static final Option<Boolean> IGNORE_MISSING_ROWS =
            permission("ignore-missing-rows", "a statement that was logged without its rows");

    static final Option<Boolean> IGNORE_CASCADE =
            permission("ignore-cascade", "DDL that gives a MySQL table a foreign key with CASCADE or SET NULL");

    /** The guard's own options. It also reads the decoder's {@code include-tables} and {@code exclude-tables}. */
    public static final List<Option<?>> OPTIONS =
            List.of(IGNORE_TRUNCATE, IGNORE_DROP, IGNORE_RENAME, IGNORE_MISSING_ROWS);

    /** Those and the option of {@link #checkForeignKeys}. */
    public static final List<Option<?>> ENGINE_OPTIONS =
            Stream.concat(OPTIONS.stream(), Stream.of(IGNORE_CASCADE)).toList();

    private final Map<String, String> options;
    private final WatchedTables tables;
    private final LoggedRollbacks rollbacks = new LoggedRollbacks();

    /**
     * A guard under these options, of which it ignores those that it does not know.
     *
     * @throws IllegalArgumentException for a bad value
     */
    public ChangelogGuard(Map<String, String> options) {
        this(options, UnaryOperator.identity());
    }

    /**
     * A guard for one of several readers that share a source.
     *
     * @param firstTable without {@code include-tables}, takes this reader's first table and gives the first that any of
     *     the source's readers has seen
     * @throws IllegalArgumentException for a bad value
     */
    public ChangelogGuard(Map<String, String> options, UnaryOperator<TableId> firstTable) {
        OPTIONS.forEach(option -> option.valueIn(options));
        this.options = Map.copyOf(options);
        tables = new WatchedTables(options, firstTable);
    }

    private static Option<Boolean> permission(String key, String event) {
        return Option.flag(key, "Whether to go on after " + event + ".").withDefault("false");
    }

    /**
     * Takes each event of the decoder, in order.
     *
     * @throws ChangelogException if the event would leave the changelog wrong, and no option permits it
     */
    public void check(ChangeEvent event) {
        if (rollbacks.undoesRows(event)) {
            require(IGNORE_MISSING_ROWS, event, LoggedRollbacks.PROBLEM);
        } else if (event instanceof RowChange change) {
            tables.sawRowOf(change.table());
        } else if (event instanceof Truncate truncate) {
            if (tables.mayInclude(truncate.table())) {
                require(IGNORE_TRUNCATE, event, "a TRUNCATE of " + truncate.table() + " sent no deletes");
            }
        } else if (event instanceof SchemaChange change) {
            checkDdl(change, DdlEffect.of(change), "sent no row changes");
        } else if (event instanceof Statement statement && statement.rowsMissing() && !isHousekeeping(statement)) {
            // Through triggers, views and routines it can change tables that it does not name.
            require(IGNORE_MISSING_ROWS, event, "a statement was logged without its rows (binlog_format is not ROW)");
        } else if (event instanceof TransactionMark mark && mark.type() == TransactionMark.Type.ROLLBACK) {
            require(IGNORE_MISSING_ROWS, event, "an XA transaction was rolled back after its rows were sent");
        }
    }

    /**
     * Stops at DDL after which MySQL can change the table's rows without logging them. A reader of one table does not see
     * the parent's change that does it.
     */
    public void checkForeignKeys(ChangeEvent event) {
        if (event instanceof SchemaChange change) {
            checkDdl(change, DdlEffect.ofForeignKeys(change), "can change rows that MySQL does not log");
        }
    }

    private boolean isHousekeeping(Statement statement) {
        return NamedTables.ofHousekeeping(statement)
                .filter(table -> !(tables.areKnown() && tables.mayInclude(table)))
                .isPresent();
    }

    private void checkDdl(SchemaChange change, @Nullable DdlEffect effect, String harm) {
        if (effect == null) {
            return;
        }
        // The event has the database of one name. Where no name is qualified, that is the default of all.
        boolean anyQualified =
                effect.tables().stream().anyMatch(table -> !table.database().isEmpty());
        for (TableId written : effect.tables()) {
            boolean unqualified =
                    written.database().isEmpty() && !written.name().isEmpty();
            TableId table = unqualified ? TableId.of(change.table().database(), written.name()) : written;
            if (tables.mayInclude(table) || (unqualified && anyQualified && tables.mayIncludeName(written.name()))) {
                String named = table.equals(TableId.UNKNOWN) ? "an unnamed table" : table.toString();
                require(effect.permission(), change, effect.statement() + " of " + named + " " + harm);
            }
        }
    }

    private void require(Option<Boolean> permission, ChangeEvent event, String problem) {
        if (!permission.valueIn(options).orElseThrow()) {
            String where =
                    event.source().position().map(at -> "at " + at + ", ").orElse("");
            boolean mayBeAnotherTable = !tables.areKnown()
                    && !(event instanceof Statement
                            || (event.table().name().isEmpty() && permission.equals(IGNORE_MISSING_ROWS)));
            throw new ChangelogException(
                    where + problem,
                    "set " + permission.key() + "=true to go on regardless"
                            + (mayBeAnotherTable ? ", or include-tables if this is not the table to read" : ""));
        }
    }
}
