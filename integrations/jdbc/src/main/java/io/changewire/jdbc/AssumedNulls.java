package io.changewire.jdbc;

import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowKey;
import io.changewire.TableId;
import io.changewire.tables.FoldException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns that appeared without DDL and without a default, and so were left NULL in the old rows. A default that was
 * dropped before the next event looks the same. Only a later change that holds a whole old row can give it away.
 */
final class AssumedNulls {
    private static final int KEYS_IN_QUERY = 1000;

    private final Map<TableId, Set<String>> columns = new HashMap<>();
    private boolean hasChanged;

    // The rows that this batch has changed, and the first change of each that shows a value in such a column.
    private final Map<TableId, Set<RowKey>> changedRows = new HashMap<>();
    private final Map<Assumption, List<RowChange>> witnesses = new HashMap<>();

    private record Assumption(TableId table, String column) {}

    AssumedNulls(byte @Nullable [] saved) {
        try (var in = new DataInputStream(new ByteArrayInputStream(saved == null ? new byte[0] : saved))) {
            while (in.available() > 0) {
                add(new TableId(in.readUTF(), in.readUTF(), in.readUTF()), in.readUTF());
            }
        } catch (IOException e) {
            throw Ledger.unreadable(e);
        }
        hasChanged = false;
    }

    Optional<byte[]> saveIfChanged() {
        if (!hasChanged) {
            return Optional.empty();
        }
        hasChanged = false;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            for (TableId table : columns.keySet()) {
                for (String column : of(table)) {
                    for (String name : List.of(table.database(), table.schema(), table.name(), column)) {
                        out.writeUTF(name);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Optional.of(bytes.toByteArray());
    }

    void add(TableId table, String column) {
        hasChanged |= columns.computeIfAbsent(table, unused -> new HashSet<>()).add(column);
    }

    Set<String> of(TableId table) {
        return columns.getOrDefault(table, Set.of());
    }

    /** Takes the batch's next change. */
    void note(RowChange change) {
        TableId table = change.table();
        if (of(table).isEmpty()
                || change.keyColumns().isEmpty()
                || !changedRows
                        .computeIfAbsent(table, unused -> new HashSet<>())
                        .add(change.key())) {
            return;
        }
        RowImage before = change.before();
        for (String column : of(table)) {
            int index = change.schema().indexOf(column);
            if (before != null && index >= 0 && before.isPresent(index) && !before.isNull(index)) {
                witnesses
                        .computeIfAbsent(new Assumption(table, column), unused -> new ArrayList<>())
                        .add(change);
            }
        }
    }

    /** Stops a batch, before it is written, if the source had a value where the target has NULL. */
    void check(Connection connection, Dialect dialect, Map<TableId, TargetTable> tables, Gaps gaps)
            throws SQLException {
        for (var entry : witnesses.entrySet()) {
            TableId source = entry.getKey().table();
            TargetTable table = tables.get(source);
            List<RowChange> changes = entry.getValue().stream()
                    .filter(change -> !gaps.excuses(change.source()))
                    .toList();
            for (int from = 0; table != null && from < changes.size(); from += KEYS_IN_QUERY) {
                List<RowChange> some = changes.subList(from, Math.min(from + KEYS_IN_QUERY, changes.size()));
                String column = table.spell(entry.getKey().column());
                if (rowsWithNull(dialect, table, column, some).findsRows(connection)) {
                    throw new FoldException(
                            source,
                            "an old row had a value in the column " + column + ", which was added without DDL and left"
                                    + " NULL, so the source filled it with a default that no event told",
                            "fill the column in the target's old rows as the source has them, and run again");
                }
            }
        }
    }

    private static Sql rowsWithNull(Dialect dialect, TargetTable table, String column, List<RowChange> changes) {
        List<String> names = changes.get(0).keyColumns();
        List<TargetColumn> key = names.stream().map(table::existing).toList();
        List<@Nullable Object[]> keys = new ArrayList<>();
        for (RowChange change : changes) {
            @Nullable Object[] values = new Object[key.size()];
            for (int part = 0; part < values.length; part++) {
                String name = names.get(part);
                ColumnType type = change.schema().column(name).type();
                values[part] = RowEncoder.parameter(
                        dialect, table, key.get(part), change.row().get(name), type);
            }
            keys.add(values);
        }
        return dialect.rows().find(table.name(), key, keys, " AND t." + dialect.quote(column) + " IS NULL");
    }

    void committed() {
        changedRows.clear();
        witnesses.clear();
    }
}
