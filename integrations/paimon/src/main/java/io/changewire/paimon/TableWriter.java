package io.changewire.paimon;

import static java.util.Locale.ROOT;
import static java.util.Objects.requireNonNull;

import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.flink.row.StoredColumns;
import io.changewire.tables.FoldException;
import io.changewire.tables.TableStructure;
import io.changewire.tables.TargetRules;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.paimon.flink.action.cdc.ComputedColumn;
import org.apache.paimon.flink.sink.cdc.CdcRecord;
import org.apache.paimon.flink.sink.cdc.CdcSchema;
import org.apache.paimon.flink.sink.cdc.RichCdcMultiplexRecord;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.RowKind;

/** Makes Paimon's records of the rows of one structure. */
final class TableWriter {
    final TableStructure structure;

    private final String database;
    private final String name;
    private final String[] names;
    private final ColumnWriter[] columns;
    private final boolean[] inKey;
    private final List<ComputedColumn> computed;
    private final CdcSchema schema;

    TableWriter(TableStructure structure, String name, List<ColumnWriter> writers, List<ComputedColumn> computed) {
        this.structure = structure;
        this.name = name;
        this.computed = computed;
        // Paimon refuses a record without a database, though it uses the name only to filter and to prefix.
        database = structure.table().database().isEmpty()
                ? "default"
                : structure.table().database();
        names = structure.columns().stream().map(column -> column.name()).toArray(String[]::new);
        columns = writers.toArray(ColumnWriter[]::new);
        inKey = new boolean[names.length];
        // Every column is nullable, since a delete may tell only the key. Paimon makes the key NOT NULL itself.
        CdcSchema.Builder builder = CdcSchema.newBuilder().primaryKey(structure.key());
        Set<String> taken = new HashSet<>();
        for (int column = 0; column < names.length; column++) {
            inKey[column] = structure.key().contains(names[column]);
            checkName(names[column], taken);
            if (inKey[column] && columns[column].type.is(DataTypeFamily.CONSTRUCTED)) {
                throw new FoldException(
                        structure.table(),
                        "Paimon has no keys of type " + columns[column].type,
                        "name the column " + names[column] + " in text-columns");
            }
            builder.column(names[column], columns[column].type);
        }
        computed.forEach(column -> builder.column(column.columnName(), column.columnType()));
        schema = builder.build();
    }

    /** Where Paimon cannot create a table, it logs that and then waits for the table for ever. */
    private void checkName(String column, Set<String> taken) {
        String problem = SpecialFields.isSystemField(column)
                ? "Paimon keeps the column name " + column + " for itself"
                : !taken.add(column.toLowerCase(ROOT))
                        ? "the name of the column " + column
                                + " differs from another only in case, which some catalogs ignore"
                        : null;
        if (problem != null) {
            throw new FoldException(
                    structure.table(),
                    problem,
                    "rename the column in the database, or leave it out with exclude-columns");
        }
    }

    /** Refuses a key or a type other than the table has from an earlier structure, another subtask or another shard. */
    void checkAgrees(Claims claims) {
        String key = new TreeSet<>(structure.key()).toString();
        String settledKey =
                requireNonNull(claims.settle("key of " + name, Map.of("", key)).get(""));
        if (!key.equals(settledKey)) {
            throw TargetRules.unchangeableKey(structure.table(), settledKey, key);
        }
        Map<String, String> types = new HashMap<>();
        for (int column = 0; column < names.length; column++) {
            types.put(names[column], columns[column].type.asSQLString());
        }
        Map<String, String> settled = claims.settle("types of " + name, types);
        for (int column = 0; column < names.length; column++) {
            columns[column].checkFollows(requireNonNull(settled.get(names[column])), structure, names[column]);
        }
    }

    RichCdcMultiplexRecord record(RowKind kind, RowImage row) {
        Map<String, String> data = new HashMap<>((names.length + computed.size()) * 4 / 3 + 1);
        try {
            for (int column = 0; column < names.length; column++) {
                String text = row.isPresent(column) ? columns[column].text(row, column) : null;
                if (text == null && inKey[column]) {
                    throw TargetRules.nullKey(structure.table(), names[column]);
                }
                data.put(names[column], text);
            }
        } catch (DecodeException e) {
            throw StoredColumns.withCure(e);
        }
        for (ComputedColumn column : computed) {
            data.put(column.columnName(), column.eval(data.get(column.fieldReference())));
        }
        return new RichCdcMultiplexRecord(database, name, schema, new CdcRecord(kind, data));
    }
}
