package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.CanalEntry.EntryType;
import com.alibaba.otter.canal.protocol.CanalEntry.EventType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Types;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** {@link Catalog}'s changes in the envelopes of {@code perf-orders}, written by Canal's own classes and by Avro's. */
final class CatalogMessages {
    /** No capture has a schema with this id. */
    static final int SCHEMA_ID = 4700;

    private static final int STATEMENTS_PER_PACKET = 10;
    private static final int PREFIX = 5;

    private CatalogMessages() {}

    /** Each statement is a transaction, which takes its entries from one of the capture's. */
    static List<byte[]> packets() {
        List<Entry> captured = Variants.packets().flatMap(List::stream).toList();
        List<Entry> rowEntries = ofType(captured, EntryType.ROWDATA);
        List<Entry> commits = ofType(captured, EntryType.TRANSACTIONEND);
        List<List<Catalog.Change>> statements = Catalog.statements();
        List<byte[]> packets = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < statements.size(); i++) {
            entries.add(entry(rowEntries.get(i).toBuilder(), statements.get(i)));
            entries.add(commits.get(i));
            if ((i + 1) % STATEMENTS_PER_PACKET == 0) {
                packets.add(Variants.packet(entries));
                entries.clear();
            }
        }
        return packets;
    }

    private static List<Entry> ofType(List<Entry> entries, EntryType type) {
        return entries.stream().filter(entry -> entry.getEntryType() == type).toList();
    }

    private static Entry entry(Entry.Builder entry, List<Catalog.Change> rows) {
        Catalog.Change first = rows.get(0);
        EventType type = first.before().isEmpty()
                ? EventType.INSERT
                : first.after().isEmpty() ? EventType.DELETE : EventType.UPDATE;
        CanalEntry.RowChange.Builder change = CanalEntry.RowChange.newBuilder()
                .setTableId(47)
                .setEventType(type)
                .setIsDdl(false);
        for (Catalog.Change row : rows) {
            CanalEntry.RowData.Builder data = change.addRowDatasBuilder();
            for (int i = 0; i < row.before().size(); i++) {
                data.addBeforeColumns(column(i, row.before().get(i), false));
            }
            for (int i = 0; i < row.after().size(); i++) {
                String value = row.after().get(i);
                data.addAfterColumns(column(
                        i,
                        value,
                        row.before().isEmpty()
                                || !Objects.equals(value, row.before().get(i))));
            }
        }
        entry.getHeaderBuilder()
                .setSchemaName(Catalog.DATABASE)
                .setTableName(Catalog.NAME)
                .setEventType(type);
        return entry.setStoreValue(change.build().toByteString()).build();
    }

    private static CanalEntry.Column.Builder column(int index, @Nullable String value, boolean updated) {
        Catalog.Column definition = Catalog.COLUMNS.get(index);
        CanalEntry.Column.Builder column = CanalEntry.Column.newBuilder()
                .setIndex(index)
                .setSqlType(definition.sqlType())
                .setName(definition.name())
                .setIsKey(index == 0)
                .setUpdated(updated)
                .setIsNull(value == null)
                .setMysqlType(definition.type());
        return value == null ? column : column.setValue(value);
    }

    /** The schema of the orders' envelope, with the catalog's columns. */
    static String avroSchema() throws IOException {
        ObjectMapper json = new ObjectMapper();
        ObjectNode envelope = (ObjectNode) json.readTree(AvroWorkloads.schema(ordersSchemaId()));
        ArrayNode fields = ((ObjectNode) envelope.at("/fields/0/type/1")).putArray("fields");
        for (Catalog.Column column : Catalog.COLUMNS) {
            String type = avroType(column).replace('\'', '"');
            fields.addObject()
                    .put("name", column.name())
                    .set("type", json.readTree(fields.size() == 1 ? type : "[\"null\"," + type + "]"));
        }
        return envelope.toString();
    }

    private static String ordersSchemaId() {
        return ""
                + ByteBuffer.wrap(Suites.messages("perf-orders", AvroWorkloads.CAPTURE)
                                .get(0))
                        .getInt(1);
    }

    private static String avroType(Catalog.Column column) {
        return switch (column.sqlType()) {
            case Types.BIGINT -> "'long'";
            case Types.INTEGER -> "'int'";
            case Types.TINYINT -> "{'type':'int','connect.type':'int16'}";
            case Types.DOUBLE -> "'double'";
            case Types.BLOB -> "'bytes'";
            case Types.DATE -> "{'type':'int','connect.name':'io.debezium.time.Date'}";
            case Types.TIMESTAMP -> "{'type':'long','connect.name':'io.debezium.time.Timestamp'}";
            case Types.DECIMAL ->
                "{'type':'bytes','scale':2,'precision':12,'logicalType':'decimal','connect.parameters':"
                        + "{'scale':'2','connect.decimal.precision':'12'},'connect.name':'org.apache.kafka.connect.data.Decimal'}";
            default ->
                column.type().equals("json") ? "{'type':'string','connect.name':'io.debezium.data.Json'}" : "'string'";
        };
    }

    /** A message for each row, with the source of one of the capture's. */
    static List<byte[]> envelopes() {
        try {
            Schema orders = new Schema.Parser().parse(AvroWorkloads.schema(ordersSchemaId()));
            Schema schema = new Schema.Parser().parse(avroSchema());
            var reader = new GenericDatumReader<GenericRecord>(orders);
            var writer = new GenericDatumWriter<GenericRecord>(schema);
            List<byte[]> captured = Suites.messages("perf-orders", AvroWorkloads.CAPTURE).stream()
                    .filter(message -> message.length > 0)
                    .toList();
            List<byte[]> messages = new ArrayList<>();
            for (Catalog.Change change :
                    Catalog.statements().stream().flatMap(List::stream).toList()) {
                byte[] model = captured.get(messages.size());
                GenericRecord envelope = reader.read(
                        null, DecoderFactory.get().binaryDecoder(model, PREFIX, model.length - PREFIX, null));
                Schema row = schema.getField("after").schema().getTypes().get(1);
                envelope.put("before", record(row, change.before()));
                envelope.put("after", record(row, change.after()));
                envelope.put(
                        "op", change.before().isEmpty() ? "c" : change.after().isEmpty() ? "d" : "u");
                ((GenericRecord) envelope.get("source")).put("table", Catalog.NAME);
                ByteArrayOutputStream message = new ByteArrayOutputStream();
                message.write(ByteBuffer.allocate(PREFIX).putInt(1, SCHEMA_ID).array());
                writer.write(envelope, EncoderFactory.get().directBinaryEncoder(message, null));
                messages.add(message.toByteArray());
            }
            return messages;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable GenericRecord record(Schema schema, List<@Nullable String> row) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < row.size(); i++) {
            String text = row.get(i);
            record.put(i, text == null ? null : literal(Catalog.COLUMNS.get(i), text));
        }
        return row.isEmpty() ? null : record;
    }

    private static Object literal(Catalog.Column column, String text) {
        return switch (column.sqlType()) {
            case Types.BIGINT -> Long.valueOf(text);
            case Types.INTEGER, Types.TINYINT -> Integer.valueOf(text);
            case Types.DOUBLE -> Double.valueOf(text);
            case Types.BLOB -> ByteBuffer.wrap(text.getBytes(ISO_8859_1));
            case Types.DATE -> (int) LocalDate.parse(text).toEpochDay();
            case Types.TIMESTAMP -> PeerTypes.quickDateTime(text).toEpochSecond(ZoneOffset.UTC) * 1000;
            case Types.DECIMAL ->
                ByteBuffer.wrap(new BigDecimal(text).unscaledValue().toByteArray());
            default -> text;
        };
    }
}
