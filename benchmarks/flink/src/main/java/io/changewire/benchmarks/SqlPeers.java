package io.changewire.benchmarks;

import static io.changewire.benchmarks.FlinkSuite.unchecked;
import static java.util.Objects.requireNonNull;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;

import com.alibaba.otter.canal.client.CanalMessageDeserializer;
import com.alibaba.otter.canal.protocol.CanalEntry;
import io.changewire.testing.flink.FormatTable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.flink.formats.avro.AvroRowDataDeserializationSchema;
import org.apache.flink.formats.avro.AvroToRowDataConverters;
import org.apache.flink.formats.avro.RegistryAvroDeserializationSchema;
import org.apache.flink.formats.avro.SchemaCoder;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** The peers that take more than naming one of Flink's formats. */
final class SqlPeers {
    private SqlPeers() {}

    /** Flink cannot read Debezium's decimals and times, so they are declared as sent, and then converted. */
    static Contender debeziumJson(FlinkTable table, String schemaInclude) {
        String asSent = table.debeziumColumns()
                .replaceAll("DECIMAL\\(.*?\\)", "BYTES")
                .replaceAll("TIMESTAMP\\(.\\)", "BIGINT")
                .replace("` DATE", "` INT");
        Contender rows = SqlFormats.reading(new FormatTable("debezium-json", asSent)
                .with("schema-include", schemaInclude)
                .with("timestamp-format.standard", "ISO-8601"));
        Consumer<GenericRowData> convert = computedColumns(table, type -> switch (type.getTypeRoot()) {
            case DECIMAL ->
                bytes -> decimal(new BigDecimal(new BigInteger((byte[]) bytes), ((DecimalType) type).getScale()), type);
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                getPrecision(type) > 3
                        ? micros ->
                                TimestampData.fromEpochMillis((Long) micros / 1000, (int) ((Long) micros % 1000) * 1000)
                        : millis -> TimestampData.fromEpochMillis((Long) millis);
            default -> UnaryOperator.identity();
        });
        return (message, sink) -> rows.read(message, row -> {
            convert.accept((GenericRowData) requireNonNull(row));
            sink.accept(row);
        });
    }

    /**
     * The classes of flink-avro that {@code debezium-avro-confluent} reads with, but with the schemas from files, since
     * Confluent's registry client is not on Maven Central. Debezium's TIMESTAMP is text, which a user must parse.
     */
    static Contender debeziumAvro(FlinkTable table) {
        String row = "ROW<"
                + table.debeziumColumns()
                        .replace("TIMESTAMP(6)", "TIMESTAMP(3)")
                        .replaceAll("TIMESTAMP_LTZ\\(.\\)", "STRING")
                + ">";
        RowType envelope = new FormatTable("avro", "`before` " + row + ", `after` " + row + ", op STRING").rowType();
        AvroRowDataDeserializationSchema reader = new AvroRowDataDeserializationSchema(
                new RegistryAvroDeserializationSchema<>(
                        GenericRecord.class, AvroSchemaConverter.convertToSchema(envelope), SchemaFiles::new),
                AvroToRowDataConverters.createRowConverter(envelope),
                InternalTypeInfo.of(envelope));
        Consumer<GenericRowData> convert = computedColumns(table, type -> switch (type.getTypeRoot()) {
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> text -> TimestampData.fromInstant(Instant.parse(text.toString()));
            default -> UnaryOperator.identity();
        });
        return (message, sink) -> {
            GenericRowData change = (GenericRowData) reader.deserialize(message);
            boolean isUpdate = change.getField(2).toString().equals("u");
            for (int image = 0; image < 2; image++) {
                if (change.getField(image) instanceof GenericRowData values) {
                    values.setRowKind(image == 0 ? kindOfOld(isUpdate) : kindOfNew(isUpdate));
                    convert.accept(values);
                    sink.accept(values);
                }
            }
        };
    }

    /** Flink has no format for DMS, so its json reads the envelope. */
    static Contender dmsJson(FlinkTable table) {
        Contender envelopes = SqlFormats.reading(new FormatTable(
                "json",
                "data ROW<%1$s>, `before-image` ROW<%1$s>, metadata ROW<operation STRING>".formatted(table.columns())));
        return (message, sink) -> envelopes.read(message, read -> {
            GenericRowData envelope = (GenericRowData) requireNonNull(read);
            if (envelope.getField(1) instanceof GenericRowData before) {
                before.setRowKind(RowKind.UPDATE_BEFORE);
                sink.accept(before);
            }
            String operation = envelope.getRow(2, 1).getString(0).toString();
            GenericRowData data = (GenericRowData) envelope.getField(0);
            data.setRowKind(operation.equals("delete") ? RowKind.DELETE : kindOfNew(operation.equals("update")));
            sink.accept(data);
        });
    }

    static Contender hashing(FormatTable table, String column) {
        Contender rows = SqlFormats.reading(table);
        UnaryOperator<String> hmac = HidingSuite.hmac();
        int field = table.rowType().getFieldIndex(column);
        return (message, sink) -> rows.read(message, read -> {
            GenericRowData row = (GenericRowData) requireNonNull(read);
            row.setField(
                    field, StringData.fromString(hmac.apply(row.getString(field).toString())));
            sink.accept(row);
        });
    }

    /** Canal's client, with a parser chosen once for each column, and dates read by position without checks. */
    static Contender canalClient(FlinkTable table) {
        List<LogicalType> types =
                new FormatTable("canal", table.columns()).rowType().getChildren();
        List<Function<String, Object>> parsers = new ArrayList<>();
        table.mysqlTypes()
                .values()
                .forEach(type -> parsers.add(
                        PeerTypes.QUICK_DATES.parserFor(type).andThen(toInternal(types.get(parsers.size())))));
        return (message, sink) -> {
            for (CanalEntry.Entry entry :
                    CanalMessageDeserializer.deserializer(message).getEntries()) {
                if (entry.getEntryType() != CanalEntry.EntryType.ROWDATA) {
                    continue;
                }
                CanalEntry.RowChange change = CanalEntry.RowChange.parseFrom(entry.getStoreValue());
                boolean isUpdate = change.getEventType() == CanalEntry.EventType.UPDATE;
                for (CanalEntry.RowData row : change.getRowDatasList()) {
                    emit(kindOfOld(isUpdate), row.getBeforeColumnsList(), parsers, sink);
                    emit(kindOfNew(isUpdate), row.getAfterColumnsList(), parsers, sink);
                }
            }
        };
    }

    private static void emit(
            RowKind kind, List<CanalEntry.Column> columns, List<Function<String, Object>> parsers, Sink sink) {
        if (columns.isEmpty()) {
            return;
        }
        GenericRowData row = new GenericRowData(kind, columns.size());
        for (int i = 0; i < columns.size(); i++) {
            CanalEntry.Column column = columns.get(i);
            row.setField(i, column.getIsNull() ? null : parsers.get(i).apply(column.getValue()));
        }
        sink.accept(row);
    }

    private static UnaryOperator<Object> toInternal(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case VARCHAR -> text -> StringData.fromString((String) text);
            case DECIMAL -> number -> decimal((BigDecimal) number, type);
            case DATE -> date -> (int) ((LocalDate) date).toEpochDay();
            case TIMESTAMP_WITHOUT_TIME_ZONE -> time -> TimestampData.fromLocalDateTime((LocalDateTime) time);
            default -> UnaryOperator.identity();
        };
    }

    private static Object decimal(BigDecimal number, LogicalType type) {
        DecimalType declared = (DecimalType) type;
        return requireNonNull(DecimalData.fromBigDecimal(number, declared.getPrecision(), declared.getScale()));
    }

    /** Converts a row's fields in place, and touches none whose conversion is the identity. */
    private static Consumer<GenericRowData> computedColumns(
            FlinkTable table, Function<LogicalType, UnaryOperator<Object>> conversions) {
        List<UnaryOperator<Object>> byField = new FormatTable("json", table.debeziumColumns())
                .rowType().getChildren().stream().map(conversions).toList();
        int[] computed = IntStream.range(0, byField.size())
                .filter(field -> !byField.get(field).equals(UnaryOperator.identity()))
                .toArray();
        return row -> {
            for (int field : computed) {
                if (!row.isNullAt(field)) {
                    row.setField(field, byField.get(field).apply(row.getField(field)));
                }
            }
        };
    }

    private static RowKind kindOfOld(boolean isUpdate) {
        return isUpdate ? RowKind.UPDATE_BEFORE : RowKind.DELETE;
    }

    private static RowKind kindOfNew(boolean isUpdate) {
        return isUpdate ? RowKind.UPDATE_AFTER : RowKind.INSERT;
    }

    private static final class SchemaFiles implements SchemaCoder {
        private final Map<Integer, Schema> schemas = new HashMap<>();

        @Override
        public Schema readSchema(InputStream in) throws IOException {
            DataInputStream header = new DataInputStream(in);
            header.readByte();
            return schemas.computeIfAbsent(
                    header.readInt(),
                    id -> new Schema.Parser().parse(unchecked(() -> AvroWorkloads.schema(id.toString()))));
        }

        @Override
        public void writeSchema(Schema schema, OutputStream out) {
            throw new UnsupportedOperationException();
        }
    }
}
