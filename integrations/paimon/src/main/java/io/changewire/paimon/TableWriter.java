package io.changewire.paimon;

import static java.util.Objects.requireNonNull;

import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.flink.row.StoredColumns;
import io.changewire.sql.TargetNames;
import io.changewire.tables.FoldException;
import io.changewire.tables.TableStructure;
import io.changewire.tables.TargetRules;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.paimon.flink.action.cdc.ComputedColumn;
import org.apache.paimon.flink.sink.cdc.CdcRecord;
import org.apache.paimon.flink.sink.cdc.CdcSchema;
import org.apache.paimon.flink.sink.cdc.RichCdcMultiplexRecord;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.RowKind;

/** Makes Paimon's records of the rows of one structure. */
final class TableWriter {
    private static final String KEY_OF = "key of ";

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
        database = databaseOf(structure.table());
        names = structure.columns().stream().map(column -> column.name()).toArray(String[]::new);
        columns = writers.toArray(ColumnWriter[]::new);
        inKey = new boolean[names.length];
        // Every column is nullable, since a delete may tell only the key. Paimon makes the key NOT NULL itself.
        CdcSchema.Builder builder = CdcSchema.newBuilder().primaryKey(structure.key());
        checkNames();
        for (int column = 0; column < names.length; column++) {
            inKey[column] = structure.key().contains(names[column]);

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

    /** Paimon refuses a record without a database, though it uses the name only to filter and to prefix. */
    static String databaseOf(TableId table) {
        return table.database().isEmpty() ? "default" : table.database();
    }

    /** Where Paimon cannot create a table, it logs that and then waits for the table for ever. */
    private void checkNames() {
        Stream.of(names)
                .filter(SpecialFields::isSystemField)
                .findFirst()
                .map(column -> "Paimon keeps the column name " + column + " for itself")
                .or(() -> TargetNames.caseTwin(List.of(names))
                        .map(column -> "the name of the column " + column
                                + " differs from another only in case, which some catalogs ignore"))
                .ifPresent(problem -> {
                    throw new FoldException(
                            structure.table(),
                            problem,
                            "rename the column in the database, or leave it out with exclude-columns");
                });
    }

    /** Refuses a table that exists already, if Paimon's cast to one of its types could change a value. */
    void checkFits(List<DataField> stored) {
        for (DataField field : stored) {
            int column = structure.indexOf(field.name());
            if (column >= 0 && !columns[column].isSafeIn(field.type(), inKey[column])) {
                String type = columns[column].type.asSQLString();
                throw new FoldException(
                        structure.table(),
                        "its Paimon table has the column " + field.name() + " as "
                                + field.type().copy(true).asSQLString() + ", and Paimon's cast from " + type
                                + " could change a value",
                        "change the Paimon column to " + type
                                + " and submit the job again, or drop that table and load it"
                                + " again from a new snapshot");
            }
        }
    }

    /** Whether no subtask has called {@link #checkAgrees} for the Paimon table of this name. */
    static boolean isUnwritten(String name, Claims claims) {
        return claims.settle(KEY_OF + name, Map.of()).isEmpty();
    }

    /** Refuses a key or a type other than the table has from an earlier structure, another subtask or another shard. */
    void checkAgrees(Claims claims) {
        String key = new TreeSet<>(structure.key()).toString();
        String settledKey = claims.settle(KEY_OF + name, key);
        if (!key.equals(settledKey)) {
            throw TargetRules.unchangeableKey(structure.table(), settledKey, key);
        }
        if (Stream.of(columns).anyMatch(ColumnWriter::hasInstants)) {
            checkZone(claims);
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

    /** One task manager prints an instant as a time on its clocks, and another reads that. */
    private void checkZone(Claims claims) {
        String zone = ZoneId.systemDefault().normalized().getId();
        String settled = claims.settle("zone", zone);
        if (!zone.equals(settled)) {
            throw new FoldException(
                    structure.table(),
                    "Paimon reads instants in its JVM's time zone, and the task managers have both " + zone + " and "
                            + settled,
                    "run Flink with -Duser.timezone=UTC in env.java.opts.all, and submit the job again");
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
