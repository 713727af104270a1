package io.changewire.tables;

import static java.util.Locale.ROOT;

import io.changewire.ColumnType;
import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.DropDatabase;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.RemovePartition;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.SetDefault;
import io.changewire.tables.TableChange.TruncateTable;
import io.changewire.tables.TableChange.Unknown;
import io.changewire.tables.types.Rewrite;
import io.changewire.tables.types.Widening;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What a target cannot follow if it can only replace and delete rows by key, and add and widen columns. Each refusal is
 * a {@link FoldException} that names the cure.
 */
public final class TargetRules {
    static final Option<Boolean> IGNORE_TRUNCATE =
            permission("ignore-truncate", "a TRUNCATE or the removal of a partition. The target keeps those rows");
    static final Option<Boolean> IGNORE_DROP =
            permission("ignore-drop", "a table or a database is dropped. The target keeps its rows");
    static final Option<Boolean> IGNORE_RENAME =
            permission("ignore-rename", "a table is renamed. The target keeps its old rows under the old name");
    static final Option<Boolean> IGNORE_DROP_COLUMN = permission(
            "ignore-drop-column",
            "a column is dropped. The target keeps the column, and each row that lacks it overwrites it with NULL");
    static final Option<Boolean> IGNORE_COLUMN_DEFAULT = permission(
            "ignore-column-default",
            "a column is added that has a default, or may have one. The target's old rows have NULL in it");

    /** The option that lets a job go on after a change that can cascade. */
    public static final Option<Boolean> IGNORE_CASCADE = permission(
            "ignore-cascade",
            "a change that cascades through a foreign key in MySQL. The target keeps the child rows as they were");

    /** The options that let a job go on regardless. */
    public static final List<Option<?>> OPTIONS = List.of(
            IGNORE_TRUNCATE, IGNORE_DROP, IGNORE_RENAME, IGNORE_DROP_COLUMN, IGNORE_COLUMN_DEFAULT, IGNORE_CASCADE);

    private static final String RELOAD =
            "drop the target's table and load it again from a new snapshot, or leave the table out with exclude-tables";

    private static final String LOG_WHOLE_ROWS =
            "have the database log whole rows (binlog_row_image=FULL in MySQL, REPLICA"
                    + " IDENTITY FULL in PostgreSQL) and start again from a new snapshot, or set full-row-tables if it logs them already";

    private final Set<String> permitted;

    /**
     * The rules under these options, of which it ignores those that it does not know.
     *
     * @throws IllegalArgumentException for a bad value
     */
    public TargetRules(Map<String, String> options) {
        permitted = OPTIONS.stream()
                .filter(option -> option.valueIn(options).orElseThrow().equals(true))
                .map(Option::key)
                .collect(Collectors.toUnmodifiableSet());
    }

    private static Option<Boolean> permission(String key, String event) {
        return Option.flag(key, "Whether to go on after " + event + ".").withDefault("false");
    }

    /** Refuses a table whose rows cannot be found again. */
    public static void requireKey(TableStructure table) {
        if (table.key().isEmpty()) {
            throw new FoldException(
                    table.table(),
                    "the table has no primary key, or its messages do not tell it",
                    "name the columns that identify a row in the option table-keys, or leave the table out with"
                            + " exclude-tables");
        }
    }

    /** The refusal of a change that does not tell a column's value, which a whole new row would erase. */
    public static FoldException partialRow(TableId table, String column) {
        return new FoldException(
                table,
                "a change does not tell the column " + column + ", and writing the row would erase it",
                LOG_WHOLE_ROWS);
    }

    static FoldException minimalUpdate(TableId table) {
        return new FoldException(
                table,
                "an update holds only a part of its row, and writing it would erase the other columns",
                LOG_WHOLE_ROWS);
    }

    /** For a column that a message does not even name. */
    static FoldException vanishedColumn(TableId table, String column) {
        return new FoldException(
                table,
                "a change lacks the column " + column + ", and writing the row would erase it",
                LOG_WHOLE_ROWS + "; if the column was dropped, set " + IGNORE_DROP_COLUMN.key()
                        + "=true, which overwrites it with NULL in each row that changes");
    }

    /** The refusal of a row whose key holds NULL. */
    public static FoldException nullKey(TableId table, String column) {
        return new FoldException(
                table,
                "the key column " + column + " is NULL in a row",
                "name columns that are never NULL in the option table-keys");
    }

    /** The refusal of a change of type, with both types as the target names them. */
    public static FoldException unchangeableType(TableId table, String column, Object from, Object to) {
        return new FoldException(
                table, "the target cannot change the column " + column + " from " + from + " to " + to, RELOAD);
    }

    /** The refusal of a change of the primary key. */
    public static FoldException unchangeableKey(TableId table, Object from, Object to) {
        return new FoldException(table, "the target cannot change the primary key from " + from + " to " + to, RELOAD);
    }

    /**
     * Checks a step that a statement caused, for a table whose copy may have rows. Whether the target has a wider type
     * to change a column to is for the sink to check.
     *
     * @throws FoldException if the copy would be wrong after the step, and no option permits that
     */
    public void check(Step.Restructure step) {
        TableChange change = step.change();
        TableId table = step.table();
        TableStructure before = step.before();
        if (change instanceof TruncateTable || change instanceof RemovePartition) {
            require(IGNORE_TRUNCATE, table, "a TRUNCATE, or the removal of a partition, sent no deletes");
        } else if (change instanceof DropTable || change instanceof DropDatabase) {
            require(IGNORE_DROP, table, "a DROP sent no deletes");
        } else if (change instanceof RenameTable rename) {
            require(IGNORE_RENAME, table, "it was renamed to " + rename.to());
        } else if (change instanceof DropColumn drop) {
            require(IGNORE_DROP_COLUMN, table, "the column " + drop.name() + " was dropped");
        } else if (change instanceof RenameColumn rename) {
            throw new FoldException(table, "the column " + rename.name() + " was renamed to " + rename.to(), RELOAD);
        } else if (change instanceof AddColumn add) {
            if (!add.column().defaultKnown() || add.column().defaultValue() != null) {
                requireNullInOldRows(table, add.column().name());
            }
        } else if (change instanceof ModifyColumn modify) {
            if (before != null) {
                checkKeepsValues(table, before.column(modify.column().name()), modify.column());
            }
        } else if (change instanceof ChangeKey changed) {
            if (before != null && !Set.copyOf(before.key()).equals(Set.copyOf(changed.key()))) {
                throw unchangeableKey(table, before.key(), changed.key());
            }
        } else if (!(change instanceof CreateTable
                || change instanceof CreateTableLike
                || change instanceof SetDefault)) {
            String reason = change instanceof Unknown unknown ? ", because " + unknown.reason() : "";
            throw new FoldException(table, "the effect of a DDL statement is not known" + reason, RELOAD);
        }
    }

    /** For a new column that the database has filled in the old rows. */
    void requireNullInOldRows(TableId table, String column) {
        require(
                IGNORE_COLUMN_DEFAULT,
                table,
                "the new column " + column + " has a value in the old rows, which no event sends");
    }

    /** For a new column that the database may have filled in the old rows. */
    void requireKnownDefault(TableId table, String column) {
        require(
                IGNORE_COLUMN_DEFAULT,
                table,
                "neither DDL nor a schema shows that the new column " + column + " is NULL in the old rows");
    }

    /** Refuses a change of a parent that can have changed a child's rows, unless {@link #IGNORE_CASCADE} is set. */
    public void requireCascadeIgnored(TableId child, TableId parent) {
        require(IGNORE_CASCADE, child, CascadeFollower.unlogged(parent));
    }

    /** Refuses a child whose parent the job does not read, so that no event shows a cascade. */
    public void requireParentIgnored(ForeignKey key) {
        if (!permits(IGNORE_CASCADE)) {
            throw CascadeFollower.unreadParent(key, Tables.Use.BATCHES);
        }
    }

    /** As {@link #requireParentIgnored}, for a saved foreign key under a filter that may have changed since its DDL. */
    public void checkReadsParent(ForeignKey key, Predicate<TableId> reads) {
        TableId parent = key.parent();
        // Under lower_case_table_names, the rows spell a name otherwise than DDL does.
        if (reads.test(key.table()) && !reads.test(parent) && !reads.test(KnownTables.lowerCase(parent))) {
            requireParentIgnored(key);
        }
    }

    boolean permits(Option<Boolean> permission) {
        return permitted.contains(permission.key());
    }

    /** Whether a column's values are the same after the database has changed its type. */
    public static boolean keepsValues(TableColumn before, TableColumn after) {
        ColumnType from = before.type();
        ColumnType to = after.type();
        // The database refuses to narrow these if a value does not fit, whereas it rounds a fraction.
        boolean narrowsSafely = Widening.holds(from, to)
                && Rewrite.of(from, to) == Rewrite.NONE
                && switch (from.kind()) {
                    case INT, LONG, BIG_INTEGER, TEXT, BINARY, ENUM, SET -> true;
                    case DECIMAL -> from.scale().equals(to.scale());
                    default -> false;
                };
        // MariaDB gives a TIMESTAMP that may no longer be NULL the current time, even in its strict mode.
        boolean fillsNulls = from.nullable().orElse(false) && !to.nullable().orElse(true);
        return differInZoneAtMost(from, to)
                ? Widening.fraction(to) >= Widening.fraction(from) && !fillsNulls
                : after.holdsAllOf(before) || narrowsSafely;
    }

    private static void checkKeepsValues(TableId table, TableColumn before, TableColumn after) {
        if (!keepsValues(before, after)) {
            throw new FoldException(
                    table,
                    "the database converted the column " + before.name() + " from " + before.type() + " to "
                            + after.type() + ", and no event sends the new values",
                    RELOAD);
        }
    }

    /** Without the option {@code time-zone}, Canal's rows show a TIMESTAMP as a DATETIME, though its DDL does not. */
    static boolean differInZoneAtMost(ColumnType one, ColumnType other) {
        return one.declared().toLowerCase(ROOT).startsWith("timestamp")
                && other.declared().toLowerCase(ROOT).startsWith("timestamp");
    }

    private void require(Option<Boolean> permission, TableId table, String problem) {
        if (!permits(permission)) {
            throw new FoldException(
                    table, problem, RELOAD + "; to go on regardless, set " + permission.key() + "=true");
        }
    }
}
