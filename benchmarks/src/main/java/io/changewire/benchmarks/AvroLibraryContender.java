package io.changewire.benchmarks;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Apache Avro's fastest reader, used with care: one reader for each schema, one decoder, fields by position, each
 * column's conversion chosen once, and timestamps parsed without a formatter.
 */
final class AvroLibraryContender {
    static final GenericData FAST = new GenericData().setFastReaderEnabled(true);
    private static final int PREFIX = 5;

    private AvroLibraryContender() {}

    /** Whether each record is read into the objects of the one before, which the consumer then cannot keep. */
    enum Reuse {
        NO,
        YES
    }

    static Contender ofEnvelopes(Work work, Reuse reuse) {
        Map<Integer, Envelopes> byId = new HashMap<>();
        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);
        return (message, sink) -> {
            if (message.length > 0) {
                int id = ByteBuffer.wrap(message).getInt(1);
                Envelopes envelopes = byId.get(id);
                if (envelopes == null) {
                    envelopes = new Envelopes(new Schema.Parser().parse(AvroWorkloads.schema(Integer.toString(id))));
                    byId.put(id, envelopes);
                }
                envelopes.read(
                        DecoderFactory.get().binaryDecoder(message, PREFIX, message.length - PREFIX, decoder),
                        work,
                        reuse,
                        sink);
            }
        };
    }

    /** With one inflater and one buffer for all messages. */
    static Contender ofGlueEnvelopes() {
        Map<UUID, Envelopes> byVersion = new HashMap<>();
        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);
        Inflater inflater = new Inflater();
        byte[] inflated = new byte[1 << 16];
        return (message, sink) -> {
            ByteBuffer prefix = ByteBuffer.wrap(message).position(2);
            UUID version = new UUID(prefix.getLong(), prefix.getLong());
            Envelopes envelopes = byVersion.get(version);
            if (envelopes == null) {
                envelopes = new Envelopes(new Schema.Parser().parse(GlueMessages.schema(version.toString())));
                byVersion.put(version, envelopes);
            }
            int length = message.length - GlueMessages.PREFIX;
            if (message[1] == GlueMessages.ZLIB) {
                inflater.reset();
                inflater.setInput(message, GlueMessages.PREFIX, length);
                try {
                    DecoderFactory.get().binaryDecoder(inflated, 0, inflater.inflate(inflated), decoder);
                } catch (DataFormatException e) {
                    throw new IOException(e);
                }
            } else {
                DecoderFactory.get().binaryDecoder(message, GlueMessages.PREFIX, length, decoder);
            }
            envelopes.read(decoder, Work.TYPED, Reuse.NO, sink);
        };
    }

    static Contender ofFlattened(Schema schema) {
        GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>(schema, schema, FAST);
        Columns columns = new Columns(schema);
        int width = schema.getFields().size() - FlattenedSuite.ADDED.size();
        int table = schema.getField("__table").pos();
        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);
        return (message, sink) -> {
            GenericRecord row = reader.read(
                    null, DecoderFactory.get().binaryDecoder(message, PREFIX, message.length - PREFIX, decoder));
            sink.accept(row.get(table).toString());
            for (int column = 0; column < width; column++) {
                columns.read(row, column, sink);
            }
        };
    }

    static Contender ofContainers(Reuse reuse) {
        return (message, sink) -> {
            try (DataFileReader<GenericRecord> file = new DataFileReader<>(
                    new SeekableByteArrayInput(message), new GenericDatumReader<>(null, null, FAST))) {
                Columns columns = new Columns(file.getSchema());
                GenericRecord record = null;
                while (file.hasNext()) {
                    record = file.next(reuse == Reuse.YES ? record : null);
                    columns.readAll(record, sink);
                }
            }
        };
    }

    private static final class Envelopes {
        private final GenericDatumReader<GenericRecord> reader;
        private final Columns columns;
        private final int before;
        private final int after;
        private final int source;
        private final int table;
        private final boolean deletesHoldOnlyKey;
        private @Nullable GenericRecord last;

        Envelopes(Schema schema) {
            reader = new GenericDatumReader<>(schema, schema, FAST);
            columns = new Columns(present(schema.getField("after").schema()));
            before = schema.getField("before").pos();
            after = schema.getField("after").pos();
            source = schema.getField("source").pos();
            table = schema.getField("source").schema().getField("table").pos();
            deletesHoldOnlyKey = isOfPostgres(schema);
        }

        void read(BinaryDecoder decoder, Work work, Reuse reuse, Sink sink) throws IOException {
            GenericRecord envelope = reader.read(last, decoder);
            if (reuse == Reuse.YES) {
                last = envelope;
            }
            sink.accept(((GenericRecord) envelope.get(source)).get(table).toString());
            GenericRecord old = (GenericRecord) envelope.get(before);
            GenericRecord current = (GenericRecord) envelope.get(after);
            if (current == null && deletesHoldOnlyKey) {
                columns.read(old, 0, sink);
                return;
            }
            if (work == Work.THREE_COLUMNS) {
                columns.readThree(current == null ? old : current, sink);
                return;
            }
            if (old != null) {
                columns.readAll(old, sink);
            }
            if (current != null) {
                columns.readAll(current, sink);
            }
        }
    }

    /** Turns a record's fields into the classes that Changewire gives. */
    private static final class Columns {
        private final List<Function<Object, Object>> conversions = new ArrayList<>();
        private final @Nullable Columns[] nested;

        Columns(Schema record) {
            nested = new Columns[record.getFields().size()];
            for (Schema.Field field : record.getFields()) {
                Schema type = present(field.schema());
                conversions.add(conversion(type));
                nested[field.pos()] = type.getType() == Schema.Type.RECORD && type.getProp("connect.name") == null
                        ? new Columns(type)
                        : null;
            }
        }

        void readAll(GenericRecord record, Sink sink) {
            for (int column = 0; column < nested.length; column++) {
                Columns inner = nested[column];
                if (inner != null) {
                    inner.readAll((GenericRecord) record.get(column), sink);
                } else {
                    read(record, column, sink);
                }
            }
        }

        void readThree(GenericRecord record, Sink sink) {
            read(record, 0, sink);
            read(record, nested.length / 2, sink);
            read(record, nested.length - 1, sink);
        }

        private void read(GenericRecord record, int column, Sink sink) {
            Object value = record.get(column);
            sink.accept(value == null ? null : conversions.get(column).apply(value));
        }
    }

    /** PostgreSQL logs only the key of a deleted row, which is the first column here. The other fields hold fillers. */
    static boolean isOfPostgres(Schema envelope) {
        return envelope.getField("source").schema().getField("lsn") != null;
    }

    static Schema present(Schema schema) {
        return schema.isUnion() ? schema.getTypes().get(schema.getTypes().get(0).isNullable() ? 1 : 0) : schema;
    }

    private static Function<Object, Object> conversion(Schema type) {
        return switch (String.valueOf(
                type.getProp(type.getProp("connect.name") != null ? "connect.name" : "logicalType"))) {
            case "org.apache.kafka.connect.data.Decimal", "decimal" -> {
                int scale = (Integer) type.getObjectProp("scale");
                yield value -> decimal((ByteBuffer) value, scale);
            }
            case "io.debezium.data.VariableScaleDecimal" -> value -> variableDecimal((GenericRecord) value);
            case "io.debezium.time.Date" -> value -> LocalDate.ofEpochDay((Integer) value);
            case "io.debezium.time.Timestamp" -> value -> dateTime((Long) value, 1_000);
            case "io.debezium.time.MicroTimestamp" -> value -> dateTime((Long) value, 1_000_000);
            case "io.debezium.time.ZonedTimestamp" ->
                value -> {
                    String text = value.toString();
                    return PeerTypes.quickDateTime(text.substring(0, text.length() - 1))
                            .toInstant(ZoneOffset.UTC);
                };
            default ->
                switch (type.getType()) {
                    case STRING, ENUM -> Object::toString;
                    case BYTES ->
                        value -> {
                            byte[] bytes = new byte[((ByteBuffer) value).limit()];
                            ((ByteBuffer) value).get(0, bytes);
                            return bytes;
                        };
                    case ARRAY -> list(conversion(present(type.getElementType())));
                    case MAP -> map(conversion(type.getValueType()));
                    default -> value -> value;
                };
        };
    }

    private static Function<Object, Object> list(Function<Object, Object> items) {
        return value -> {
            List<Object> list = new ArrayList<>(((List<?>) value).size());
            ((List<?>) value).forEach(item -> list.add(items.apply(item)));
            return list;
        };
    }

    private static Function<Object, Object> map(Function<Object, Object> values) {
        return value -> {
            Map<String, Object> map = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((key, item) -> map.put(key.toString(), values.apply(item)));
            return map;
        };
    }

    static BigDecimal variableDecimal(GenericRecord decimal) {
        return decimal((ByteBuffer) decimal.get(1), (Integer) decimal.get(0));
    }

    @SuppressWarnings("ByteBufferBackingArray") // The reader's buffers start at the start of their arrays.
    private static BigDecimal decimal(ByteBuffer unscaled, int scale) {
        return new BigDecimal(new BigInteger(unscaled.array(), 0, unscaled.limit()), scale);
    }

    private static LocalDateTime dateTime(long count, int perSecond) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(count, perSecond),
                Math.floorMod(count, perSecond) * (1_000_000_000 / perSecond),
                ZoneOffset.UTC);
    }
}
