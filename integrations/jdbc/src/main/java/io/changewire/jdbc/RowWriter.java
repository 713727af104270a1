package io.changewire.jdbc;

import static io.changewire.jdbc.Dialect.join;
import static java.util.Objects.requireNonNull;

import io.changewire.RowImage;
import io.changewire.tables.FoldException;
import io.changewire.tables.NetChange;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one table's net changes: deletes and whole rows in bulk, and what depends on a stored row one at a time. */
final class RowWriter {
    private final Connection connection;
    private final Dialect dialect;
    private final TargetTable table;
    private final TableStructure structure;
    private final Gaps gaps;
    private final BitSet writable = new BitSet();
    private final Map<BitSet, RowEncoder> encoders = new HashMap<>();
    private final RowEncoder key;
    private final Bulk bulk;

    RowWriter(Connection connection, Dialect dialect, TargetTable table, TableStructure structure, Gaps gaps) {
        this.connection = connection;
        this.dialect = dialect;
        this.table = table;
        this.structure = structure;
        this.gaps = gaps;
        BitSet keyColumns = new BitSet();
        for (int index = 0; index < structure.columns().size(); index++) {
            String name = structure.columns().get(index).name();
            writable.set(index, !requireNonNull(table.column(name)).isGenerated());
            keyColumns.set(index, structure.key().contains(name));
        }
        key = new RowEncoder(dialect, table, structure, keyColumns);
        bulk = new Bulk();
    }

    /** MySQL's TRUNCATE would commit, and PostgreSQL's refuses a table that another refers to. */
    static Sql clear(Dialect dialect, TargetTable table) {
        return Sql.of("DELETE FROM " + dialect.table(table.name()));
    }

    void write(List<NetChange> changes) throws SQLException {
        RowSql sql = dialect.rows();
        boolean upserts = TableMaker.hasKeyOf(table, structure) && !table.needsOrder();
        for (NetChange change : changes) {
            NetChange.Kind kind = change.kind();
            if (kind == NetChange.Kind.DELETE) {
                bulk.add(
                        key,
                        change,
                        keys -> sql.delete(table.name(), key.columns(), keys).run(connection));
                continue;
            }
            RowEncoder present = present(change.row());
            if (kind == NetChange.Kind.REMOVE) {
                bulk.add(present, change, rows -> remove(present, rows, change));
            } else if (kind == NetChange.Kind.ADD
                    || (kind != NetChange.Kind.MOVE && upserts && untold(change) == null)) {
                requireTold(change);
                bulk.add(
                        present,
                        change,
                        rows -> sql.insert(table.name(), present.columns(), key.columns(), rows)
                                .run(connection));
            } else {
                bulk.send();
                writeAlone(change, present);
            }
        }
        bulk.send();
    }

    private RowEncoder present(RowImage row) {
        BitSet present = writable;
        for (int column = 0; column < row.size(); column++) {
            if (!row.isPresent(column)) {
                present = (BitSet) present.clone();
                present.clear(column);
            }
        }
        return encoders.computeIfAbsent(present, chosen -> new RowEncoder(dialect, table, structure, chosen));
    }

    /** Where no DDL showed the table's start, a row that it lacks is older than the input, and its removal is no loss. */
    private void remove(RowEncoder present, List<@Nullable Object[]> rows, NetChange first) throws SQLException {
        long removed = Sql.runAll(dialect.rows().deleteEqual(table.name(), present.columns(), rows), connection);
        if (removed < rows.size() && structure.declared()) {
            gaps.missingRow(
                    structure.table(),
                    first,
                    "it has no key, and a change is about a row that equals none in the target",
                    "copy the table afresh, or set accept-gaps=true to pass over such changes");
        }
    }

    private void writeAlone(NetChange change, RowEncoder present) throws SQLException {
        @Nullable Object[] values = present.encode(change.row());
        @Nullable Object[] newKey = key.encode(change.row());
        @Nullable Object[] oldKey = change.from() == null ? newKey : key.encode(change.from());
        // A target can take the two keys for the same, as 'a' and 'A'.
        boolean isReplayedMove =
                change.from() != null && exists(hasKey() + " AND NOT (" + hasKey() + ")", newKey, oldKey);
        if (isReplayedMove) {
            dialect.rows()
                    .delete(table.name(), key.columns(), Collections.singletonList(oldKey))
                    .run(connection);
        }
        if (update(present, values, isReplayedMove ? newKey : oldKey)) {
            return;
        }
        String untold = untold(change);
        if (untold == null || gaps.accepts()) {
            dialect.rows()
                    .insert(table.name(), present.columns(), List.of(), Collections.singletonList(values))
                    .run(connection);
        } else if (change.kind() == NetChange.Kind.PUT) {
            requireTold(change);
        } else {
            gaps.missingRow(
                    structure.table(),
                    change,
                    "an update lacks " + untold + ", and the target does not have its row",
                    "load the table's rows first, or set accept-gaps=true to insert the row with NULL in such columns");
        }
    }

    /** Returns whether the row is there. Under a driver's useAffectedRows, a row that stays as it is does not count. */
    private boolean update(RowEncoder present, @Nullable Object[] values, @Nullable Object[] keyValues)
            throws SQLException {
        String text =
                "UPDATE " + dialect.table(table.name()) + " SET " + assignments(present, ", ") + " WHERE " + hasKey();
        return new Sql(text, concat(values, keyValues)).run(connection) > 0
                || exists(hasKey(), keyValues, new Object[0]);
    }

    private boolean exists(String condition, @Nullable Object[] first, @Nullable Object[] second) throws SQLException {
        return new Sql("SELECT 1 FROM " + dialect.table(table.name()) + " WHERE " + condition, concat(first, second))
                .findsRows(connection);
    }

    private String hasKey() {
        return assignments(key, " AND ");
    }

    private String assignments(RowEncoder encoder, String separator) {
        RowSql sql = dialect.rows();
        return join(
                encoder.columns(), separator, column -> dialect.quote(column.name()) + " = " + sql.placeholder(column));
    }

    private static List<@Nullable Object> concat(@Nullable Object[] first, @Nullable Object[] second) {
        List<@Nullable Object> both = new ArrayList<>(Arrays.asList(first));
        Collections.addAll(both, second);
        return both;
    }

    private void requireTold(NetChange change) {
        String untold = untold(change);
        if (untold != null && !gaps.accepts()) {
            throw new FoldException(
                    structure.table(),
                    "a new row lacks " + untold + ", and no event tells its value",
                    "have the database log whole rows, or set accept-gaps=true to store NULL there");
        }
    }

    /**
     * What a new row would lack, in words; null if nothing. What MySQL's minimal insert omits has its default. If no
     * DDL told that, a table that the user made is taken to have the source's defaults.
     */
    private @Nullable String untold(NetChange change) {
        boolean isInsert = change.kind() == NetChange.Kind.PUT || change.kind() == NetChange.Kind.ADD;
        boolean mayBeMinimal =
                !structure.declared() && structure.table().schema().isEmpty();
        if (isInsert && !table.isOwn() && mayBeMinimal) {
            return null;
        }
        for (int index = 0; index < change.row().size(); index++) {
            if (!change.row().isPresent(index) && writable.get(index)) {
                TableColumn column = structure.columns().get(index);
                if (!gaps.isDropped(structure.table(), column.name())) {
                    return "the column " + column.name();
                }
            }
        }
        return !isInsert && mayBeMinimal ? "the columns that it did not change" : null;
    }
}
