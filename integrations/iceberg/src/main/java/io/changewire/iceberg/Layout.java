package io.changewire.iceberg;

import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.flink.row.RowConverter;
import io.changewire.sql.DeclaredColumns.Missing;
import io.changewire.tables.TargetRules;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.types.RowKind;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.sink.dynamic.DynamicRecord;
import org.apache.iceberg.types.Types.NestedField;

/** Makes the records of one structure's rows under one schema of their Iceberg table. */
final class Layout {
    final RowSchema structure;

    private final Schema schema;
    private final TableIdentifier name;
    private final PartitionSpec spec;
    private final RowConverter converter;
    private final Set<String> key;

    /** For each field, its column in the structure, or -1. */
    private final int[] columns;

    private final int[] keyColumns;

    Layout(TableIdentifier name, Schema schema, PartitionSpec spec, RowSchema structure) {
        this.name = name;
        this.schema = schema;
        this.spec = spec;
        this.structure = structure;
        key = TableSchemas.keyIn(schema, structure);
        List<NestedField> fields = schema.columns();
        columns = new int[fields.size()];
        Arrays.fill(columns, -1);
        keyColumns = columns.clone();
        for (int column = 0; column < structure.size(); column++) {
            NestedField field = TableSchemas.fieldOf(
                    schema, structure, structure.column(column).name());
            if (field != null) {
                int position = fields.indexOf(field);
                columns[position] = column;
                keyColumns[position] = key.contains(field.name()) ? column : -1;
            }
        }
        RowType type = FlinkSchemaUtil.convert(schema);
        converter = new RowConverter(
                RowType.of(
                        type.getChildren().stream().map(Layout::inNanos).toArray(LogicalType[]::new),
                        type.getFieldNames().toArray(String[]::new)),
                0,
                Missing.ERROR);
    }

    /** The converter would cut a time to microseconds without a word. */
    private static LogicalType inNanos(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case TIMESTAMP_WITHOUT_TIME_ZONE -> new TimestampType(TimestampType.MAX_PRECISION);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> new LocalZonedTimestampType(TimestampType.MAX_PRECISION);
            default -> type;
        };
    }

    /** The same schema, for the rows of a later structure. */
    Layout of(RowSchema later) {
        return new Layout(name, schema, spec, later);
    }

    /** Whether the sink gives both layouts' records to one writer. */
    boolean writesAs(Layout other) {
        return schema.schemaId() == other.schema.schemaId() && spec.specId() == other.spec.specId();
    }

    DynamicRecord put(RowImage row) {
        return record(converter.convertAt(RowKind.INSERT, row, columns));
    }

    DynamicRecord delete(RowImage row) {
        return record(converter.convertAt(RowKind.DELETE, row, keyColumns));
    }

    private DynamicRecord record(GenericRowData row) {
        for (int field = 0; field < columns.length; field++) {
            Object value = row.getField(field);
            if (value == null && keyColumns[field] >= 0) {
                throw TargetRules.nullKey(structure.table(), nameOf(field));
            }
            if (value instanceof TimestampData time && time.getNanoOfMillisecond() % 1000 != 0) {
                throw new DecodeException("Iceberg's timestamp cannot hold nanoseconds")
                        .in(structure.table(), nameOf(field));
            }
        }
        // A distribution mode would send a new schema's first records by a longer way, and so out of order.
        DynamicRecord record = new DynamicRecord(name, null, schema, row, spec);
        record.setUpsertMode(true);
        record.setEqualityFields(key);
        return record;
    }

    private String nameOf(int field) {
        return schema.columns().get(field).name();
    }
}
