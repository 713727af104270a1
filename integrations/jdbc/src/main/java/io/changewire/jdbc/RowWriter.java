package io.changewire.jdbc;

import static io.changewire.jdbc.Dialect.join;

import io.changewire.RowImage;
import io.changewire.internal.table.Producers;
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
    private final RowSql sql;
    private final TargetTable table;
    private final TableStructure structure;
    private final Gaps gaps;
    private final BitSet writable = new BitSet();
    private final Map<BitSet, RowEncoder> encoders = new HashMap<>();
    private final RowEncoder key;
    private final boolean upserts;
    private final Bulk bulk = new Bulk();
    private boolean hasFoundKey;

    RowWriter(Connection connection, Dialect dialect, TargetTable table, TableStructure structure, Gaps gaps) {
        this.connection = connection;
        this.dialect = dialect;
        sql = dialect.rows();
        this.table = table;
        this.structure = structure;
        this.gaps = gaps;
        BitSet keyColumns = new BitSet();
        for (int index = 0; index < structure.columns().size(); index++) {
            String name = structure.columns().get(index).name();
            writable.set(index, !table.existing(name).isGenerated());
            keyColumns.set(index, structure.key().contains(name));
        }
        key = new RowEncoder(dialect, table, structure, keyColumns);
        upserts = table.hasKeyOf(structure) && !table.needsOrder();
    }

    void write(List<NetChange> changes) throws SQLException {
        if (table.needsOrder() && movesInPlace(changes)) {
            return;
        }

        boolean areNew = !upserts && changes.size() > 1 && areNew(changes);
        List<TargetColumn> conflicts = areNew ? List.of() : key.columns();
        for (NetChange change : changes) {
            NetChange.Kind kind = change.kind();
            if (kind == NetChange.Kind.DELETE) {
                bulk.add(key, change, this::delete);
                continue;
            }
            RowEncoder present = present(change.row());
            if (kind == NetChange.Kind.REMOVE) {
                bulk.add(present, change, rows -> remove(present, rows, change));
            } else if (kind == NetChange.Kind.ADD
                    || (kind != NetChange.Kind.MOVE && (upserts || areNew) && untold(change) == null)) {
                requireTold(change);
                bulk.add(
                        present,
                        change,
                        rows -> sql.insert(table.name(), present.columns(), conflicts, rows)
                                .run(connection));
            } else {
                bulk.send();
                writeAlone(change, present);
            }
        }
        bulk.send();
    }

    private void delete(List<@Nullable Object[]> keys) throws SQLException {
        sql.delete(table.name(), key.columns(), keys).run(connection);
    }

    /**
     * In a table that needs order, a delete shares its step only with the insert that makes it a change of key. To delete
     * the row would set off the target's ON DELETE, so it is updated if the target has it, and has no row at the new key.
     */
    private boolean movesInPlace(List<NetChange> changes) throws SQLException {
        if (changes.size() != 2
                || changes.get(0).kind() != NetChange.Kind.DELETE
                || changes.get(1).kind() != NetChange.Kind.PUT) {
            return false;
        }
        RowImage row = changes.get(1).row();
        @Nullable Object[] oldKey = key.encode(changes.get(0).row());
        return !isTaken(key.encode(row), oldKey)
                && update(present(row), present(row).encode(row), oldKey, true);
    }

    /** A target can take the two keys for the same, as 'a' and 'A'. */
    private boolean isTaken(@Nullable Object[] newKey, @Nullable Object[] oldKey) throws SQLException {
        return exists(hasKey() + " AND NOT (" + hasKey() + ")", newKey, oldKey);
    }

    /** Whether the changes only put rows that the target lacks, as a snapshot does. Those can go in bulk into any table. */
    private boolean areNew(List<NetChange> changes) throws SQLException {
        if (!changes.stream().allMatch(change -> change.kind() == NetChange.Kind.PUT)) {
            return false;
        }
        hasFoundKey = false;
        Bulk search = new Bulk();
        for (NetChange change : changes) {
            search.add(key, change, this::search);
        }
        search.send();
        return !hasFoundKey;
    }

    private void search(List<@Nullable Object[]> keys) throws SQLException {
        hasFoundKey |= sql.find(table.name(), key.columns(), keys, "").findsRows(connection);
    }

    @SuppressWarnings("ReferenceEquality") // The shared set is copied once.
    private RowEncoder present(RowImage row) {
        BitSet present = writable;
        for (int column = 0; column < row.size(); column++) {
            if (!row.isPresent(column)) {
                present = present == writable ? (BitSet) writable.clone() : present;
                present.clear(column);
            }
        }
        return encoders.computeIfAbsent(present, chosen -> new RowEncoder(dialect, table, structure, chosen));
    }

    /**
     * Where no DDL showed the table's start, a row that it lacks is older than the input, and its removal is no loss.
     * But it can also be a row in which NULL was wrongly assumed.
     */
    private void remove(RowEncoder present, List<@Nullable Object[]> rows, NetChange first) throws SQLException {
        long removed = Sql.runAll(sql.deleteEqual(table.name(), present.columns(), rows), connection);
        if (removed < rows.size()
                && (structure.declared() || !gaps.nulls.of(structure.table()).isEmpty())) {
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
        boolean isReplayedMove = change.from() != null && isTaken(newKey, oldKey);
        if (isReplayedMove) {
            delete(Collections.singletonList(oldKey));
        }
        if (update(present, values, isReplayedMove ? newKey : oldKey, change.from() != null)) {
            return;
        }
        String untold = untold(change);
        if (untold == null || gaps.accepts) {
            sql.insert(table.name(), present.columns(), List.of(), Collections.singletonList(values))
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
    private boolean update(RowEncoder present, @Nullable Object[] values, @Nullable Object[] keyValues, boolean moves)
            throws SQLException {
        List<String> assignments = new ArrayList<>();
        List<@Nullable Object> parameters = new ArrayList<>();
        for (int index = 0; index < values.length; index++) {
            TargetColumn column = present.columns().get(index);
            // PostgreSQL lets no UPDATE set an identity column, not even to the value that it has.
            String value = moves || !key.columns().contains(column) ? sql.placeholder(column) : sql.sameKey(column);
            if (value != null) {
                assignments.add(dialect.column(column) + " = " + value);
                parameters.add(values[index]);
            }
        }
        Collections.addAll(parameters, keyValues);
        String text = "UPDATE " + dialect.table(table.name()) + " SET " + String.join(", ", assignments) + " WHERE "
                + hasKey();
        return (!assignments.isEmpty() && new Sql(text, parameters).run(connection) > 0)
                || exists(hasKey(), keyValues, new Object[0]);
    }

    private boolean exists(String condition, @Nullable Object[] first, @Nullable Object[] second) throws SQLException {
        List<@Nullable Object> both = new ArrayList<>(Arrays.asList(first));
        Collections.addAll(both, second);
        return new Sql("SELECT 1 FROM " + dialect.table(table.name()) + " WHERE " + condition, both)
                .findsRows(connection);
    }

    private String hasKey() {
        return join(key.columns(), " AND ", dialect::assignment);
    }

    private void requireTold(NetChange change) {
        String untold = untold(change);
        if (untold != null && !gaps.accepts) {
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
        boolean mayBeMinimal = !structure.declared() && Producers.isMySql(structure.table());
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
