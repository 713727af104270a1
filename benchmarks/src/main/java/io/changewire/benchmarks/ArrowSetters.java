package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * One table's vectors as a careful user of a peer fills them: each column's setter is chosen once, dates are parsed by
 * hand, text stays bytes where the peer has bytes, and the vectors are used again for the next batch.
 */
final class ArrowSetters {
    private static final int BATCH_ROWS = 8192;

    /** Takes a value that is not null. */
    private interface Setter {
        void set(int row, Object value);
    }

    private final BufferAllocator allocator;
    private final List<FieldVector> vectors = new ArrayList<>();
    private final List<Setter> setters = new ArrayList<>();
    private int rows;

    ArrowSetters(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    void set(int column, @Nullable Object value) {
        if (value != null) {
            setters.get(column).set(rows, value);
        }
    }

    boolean isText(int column) {
        return vectors.get(column) instanceof VarCharVector;
    }

    int width() {
        return vectors.size();
    }

    void endRow(Sink sink) {
        if (++rows == BATCH_ROWS) {
            flush(sink);
        }
    }

    void flush(Sink sink) {
        if (rows > 0) {
            VectorSchemaRoot batch = new VectorSchemaRoot(vectors);
            batch.setRowCount(rows);
            sink.accept(batch);
            vectors.forEach(FieldVector::reset);
            rows = 0;
        }
    }

    private <V extends FieldVector> V add(V vector) {
        vector.setInitialCapacity(64);
        vector.allocateNew();
        vectors.add(vector);
        return vector;
    }

    /** Adds a column whose values are Canal's text. Those of a column of text can be its UTF-8 too. */
    void addCanalColumn(String name, String mysqlType) {
        boolean unsigned = mysqlType.contains("unsigned");
        String family = mysqlType.replaceFirst("[( ].*", "");
        setters.add(
                switch (unsigned && family.endsWith("int") ? "unsigned " + family : family) {
                    case "tinyint", "smallint", "mediumint", "int" -> {
                        IntVector vector = add(new IntVector(name, allocator));
                        yield (row, text) -> vector.setSafe(row, Integer.parseInt((String) text));
                    }
                    case "bigint", "unsigned int" -> {
                        BigIntVector vector = add(new BigIntVector(name, allocator));
                        yield (row, text) -> vector.setSafe(row, Long.parseLong((String) text));
                    }
                    case "unsigned bigint" -> {
                        DecimalVector vector = add(new DecimalVector(name, allocator, 20, 0));
                        yield (row, text) -> vector.setSafe(row, Long.parseLong((String) text));
                    }
                    case "double" -> {
                        Float8Vector vector = add(new Float8Vector(name, allocator));
                        yield (row, text) -> vector.setSafe(row, Double.parseDouble((String) text));
                    }
                    case "decimal" -> {
                        int scale = PeerTypes.scaleOf(mysqlType);
                        DecimalVector vector = add(new DecimalVector(name, allocator, 18, scale));
                        yield (row, text) -> vector.setSafe(
                                row,
                                new BigDecimal((String) text)
                                        .movePointRight(scale)
                                        .longValue());
                    }
                    case "date" -> {
                        DateDayVector vector = add(new DateDayVector(name, allocator));
                        yield (row, text) -> vector.setSafe(
                                row, (int) PeerTypes.quickDate((String) text).toEpochDay());
                    }
                    case "datetime", "timestamp" -> {
                        TimeStampMicroVector vector = add(new TimeStampMicroVector(name, allocator));
                        yield (row, text) -> vector.setSafe(row, micros((String) text));
                    }
                    case "binary" -> {
                        VarBinaryVector vector = add(new VarBinaryVector(name, allocator));
                        yield (row, text) -> vector.setSafe(row, ((String) text).getBytes(ISO_8859_1));
                    }
                    default -> {
                        VarCharVector vector = add(new VarCharVector(name, allocator));
                        yield (row, text) -> vector.setSafe(
                                row, text instanceof String string ? string.getBytes(UTF_8) : (byte[]) text);
                    }
                });
    }

    private static long micros(String text) {
        var time = PeerTypes.quickDateTime(text).toInstant(ZoneOffset.UTC);
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    /** Adds a column whose values are those of a {@code GenericRecord}. */
    @SuppressWarnings("ByteBufferBackingArray") // The reader's buffers start at the start of their arrays.
    void addAvroColumn(String name, Schema type) {
        setters.add(
                switch (Objects.requireNonNullElse(
                        type.getProp("connect.name"), type.getType().getName())) {
                    case "int" -> {
                        IntVector vector = add(new IntVector(name, allocator));
                        yield (row, value) -> vector.setSafe(row, (Integer) value);
                    }
                    case "long" -> {
                        BigIntVector vector = add(new BigIntVector(name, allocator));
                        yield (row, value) -> vector.setSafe(row, (Long) value);
                    }
                    case "double" -> {
                        Float8Vector vector = add(new Float8Vector(name, allocator));
                        yield (row, value) -> vector.setSafe(row, (Double) value);
                    }
                    case "boolean" -> {
                        BitVector vector = add(new BitVector(name, allocator));
                        yield (row, value) -> vector.setSafe(row, (Boolean) value ? 1 : 0);
                    }
                    case "bytes" -> {
                        VarBinaryVector vector = add(new VarBinaryVector(name, allocator));
                        yield (row, value) ->
                                vector.setSafe(row, ((ByteBuffer) value).array(), 0, ((ByteBuffer) value).limit());
                    }
                    case "org.apache.kafka.connect.data.Decimal" -> {
                        DecimalVector vector =
                                add(new DecimalVector(name, allocator, 18, (Integer) type.getObjectProp("scale")));
                        yield (row, value) -> vector.setSafe(
                                row,
                                new BigInteger(((ByteBuffer) value).array(), 0, ((ByteBuffer) value).limit())
                                        .longValue());
                    }
                    case "io.debezium.data.VariableScaleDecimal" -> {
                        VarCharVector vector = add(new VarCharVector(name, allocator));
                        yield (row, value) -> vector.setSafe(
                                row,
                                AvroLibraryContender.variableDecimal((GenericRecord) value)
                                        .toPlainString()
                                        .getBytes(UTF_8));
                    }
                    case "io.debezium.time.Date" -> {
                        DateDayVector vector = add(new DateDayVector(name, allocator));
                        yield (row, value) -> vector.setSafe(row, (Integer) value);
                    }
                    case "io.debezium.time.Timestamp", "io.debezium.time.MicroTimestamp" -> {
                        int microsPerUnit = type.getProp("connect.name").contains("Micro") ? 1 : 1000;
                        TimeStampMicroVector vector = add(new TimeStampMicroVector(name, allocator));
                        yield (row, value) -> vector.setSafe(row, (Long) value * microsPerUnit);
                    }
                    case "io.debezium.time.ZonedTimestamp" -> {
                        TimeStampMicroTZVector vector = add(new TimeStampMicroTZVector(name, allocator, "UTC"));
                        yield (row, value) -> {
                            String text = value.toString();
                            vector.setSafe(row, micros(text.substring(0, text.length() - 1)));
                        };
                    }
                    case "array" -> listOfText(add(ListVector.empty(name, allocator)));
                    default -> text(add(new VarCharVector(name, allocator)));
                });
    }

    private static Setter text(VarCharVector vector) {
        return (row, value) -> vector.setSafe(row, ((Utf8) value).getBytes(), 0, ((Utf8) value).getByteLength());
    }

    private static Setter listOfText(ListVector lists) {
        Setter items = text(lists.<VarCharVector>addOrGetVector(FieldType.nullable(ArrowType.Utf8.INSTANCE))
                .getVector());
        return (row, value) -> {
            int at = lists.startNewValue(row);
            for (Object item : (List<?>) value) {
                items.set(at++, item);
            }
            lists.endValue(row, ((List<?>) value).size());
        };
    }
}
