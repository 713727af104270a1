package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.cli.export.Values;
import io.changewire.cli.export.parquet.ParquetBatchWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Arrow's vectors, written as Parquet, are what DuckDB reads. */
class ParquetTypesTest {
    private static final ArrowType INT = new ArrowType.Int(32, true);
    private static final ArrowType TEXT = new ArrowType.Utf8();
    private static final long MICROS = 1_709_285_400_123_456L;

    @TempDir
    Path folder;

    /** An Arrow type, DuckDB's name for it, then the least and the greatest value, and DuckDB's text of the two. */
    static Stream<Arguments> types() {
        return Stream.of(
                type(new ArrowType.Bool(), "BOOLEAN", false, true),
                type(INT, "INTEGER", -2147483648L, 2147483647L),
                type(new ArrowType.Int(64, true), "BIGINT", Long.MIN_VALUE, Long.MAX_VALUE),
                type(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE), "FLOAT", -1.5, 0.1),
                type(new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE), "DOUBLE", -1.5, 0.1),
                decimal(9, 2, 128),
                decimal(10, 2, 128),
                decimal(18, 4, 128),
                decimal(19, 0, 128),
                decimal(38, 10, 128),
                decimal(38, 10, 256),
                type(
                        new ArrowType.Decimal(65, 2, 256),
                        "DOUBLE",
                        new BigDecimal("-1.5").setScale(2),
                        new BigDecimal("1024").setScale(2),
                        "-1.5",
                        "1024.0"),
                type(TEXT, "VARCHAR", "", "北京 😀"),
                type(new ArrowType.Binary(), "BLOB", new byte[] {0}, new byte[] {-1, 65}, "\\x00", "\\xFFA"),
                type(new ArrowType.Date(DateUnit.DAY), "DATE", -719162L, 2932896L, "0001-01-01", "9999-12-31"),
                type(new ArrowType.Duration(TimeUnit.MICROSECOND), "BIGINT", -3020399000000L, 3020399000000L),
                type(
                        new ArrowType.Timestamp(TimeUnit.MICROSECOND, null),
                        "TIMESTAMP",
                        -1L,
                        MICROS,
                        "1969-12-31 23:59:59.999999",
                        "2024-03-01 09:30:00.123456"),
                type(
                        new ArrowType.Timestamp(TimeUnit.NANOSECOND, null),
                        "TIMESTAMP_NS",
                        -1L,
                        MICROS * 1000 + 789,
                        "1969-12-31 23:59:59.999999999",
                        "2024-03-01 09:30:00.123456789"),
                type(
                        new ArrowType.Timestamp(TimeUnit.MICROSECOND, "Asia/Shanghai"),
                        "TIMESTAMP WITH TIME ZONE",
                        0L,
                        MICROS,
                        "1970-01-01 00:00:00+00",
                        "2024-03-01 09:30:00.123456+00"),
                type(
                        new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC"),
                        "TIMESTAMP WITH TIME ZONE",
                        0L,
                        MICROS * 1000,
                        "1970-01-01 00:00:00+00",
                        "2024-03-01 09:30:00.123456+00"),
                Arguments.of(extension(TEXT, "arrow.json"), "JSON", "[1]", "{}", "[1]", "{}"));
    }

    private static Arguments type(ArrowType type, String name, Object least, Object greatest) {
        return type(type, name, least, greatest, least.toString(), greatest.toString());
    }

    private static Arguments type(ArrowType type, String name, Object least, Object greatest, String low, String high) {
        return Arguments.of(Field.nullable("v", type), name, least, greatest, low, high);
    }

    private static Arguments decimal(int precision, int scale, int bits) {
        BigDecimal most = new BigDecimal("9".repeat(precision)).movePointLeft(scale);
        String name = "DECIMAL(" + precision + "," + scale + ")";
        return type(new ArrowType.Decimal(precision, scale, bits), name, most.negate(), most);
    }

    private static Field extension(ArrowType type, String name) {
        return new Field("v", new FieldType(true, type, null, Map.of("ARROW:extension:name", name)), null);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("types")
    void extremeValuesAndNullKeepTheirType(
            Field field, String name, Object least, Object greatest, String low, String high) throws IOException {
        String file = write(field, Arrays.asList(greatest, null, least), 2);

        assertThat(DuckDb.lines("SELECT typeof(v), v FROM " + file))
                .containsExactly(name + " | " + high, name + " | null", name + " | " + low);
        // DuckDB skips a row group whose statistics rule a value out.
        for (String text : List.of(low, high)) {
            assertThat(DuckDb.lines("SELECT count(*) FROM %s WHERE v = '%s'::%s".formatted(file, text, name)))
                    .containsExactly("1");
        }
    }

    @Test
    void statisticsHideNoNanAndNoLongText() throws IOException {
        ArrowType real = new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
        String reals = write(Field.nullable("v", real), List.of(1.0, Double.NaN, -0.0, Double.NEGATIVE_INFINITY), 9);
        assertThat(DuckDb.lines("FROM " + reals)).containsExactly("1.0", "nan", "-0.0", "-inf");
        assertThat(DuckDb.lines("FROM " + reals + " WHERE v = 'nan'::DOUBLE")).containsExactly("nan");

        String text = "语".repeat(5000);
        String texts = write(Field.nullable("v", TEXT), List.of(text + "a", text + "b"), 9);
        assertThat(DuckDb.lines("SELECT right(max(v), 1), length(min(v)) FROM " + texts))
                .containsExactly("b | 5001");
    }

    @Test
    void statisticsAreTheLeastAndTheGreatestValue() throws IOException {
        Random random = new Random(2);
        Supplier<Object> bytes = () -> {
            // Few distinct bytes, so that values often share their first eight.
            byte[] value = new byte[random.nextInt(12)];
            for (int at = 0; at < value.length; at++) {
                value[at] = random.nextInt(12) > 0 ? 0 : (byte) (random.nextInt(3) * 127 + 1);
            }
            return value;
        };
        Supplier<Object> decimals = () -> new BigDecimal(
                new BigInteger(random.nextInt(60, 68), random).multiply(BigInteger.valueOf(random.nextInt(-1, 2))));
        for (int round = 0; round < 40; round++) {
            boolean isBinary = round % 2 == 0;
            List<Object> rows = Stream.generate(isBinary ? bytes : decimals)
                    .limit(random.nextInt(1, 6))
                    .toList();
            String file = write(
                    Field.nullable("v", isBinary ? new ArrowType.Binary() : new ArrowType.Decimal(30, 0, 128)),
                    rows,
                    4);

            assertThat(DuckDb.lines("SELECT stats_min_value, stats_max_value FROM "
                            + file.replace("read_parquet", "parquet_metadata")))
                    .isEqualTo(DuckDb.lines("SELECT first(v ORDER BY v), last(v ORDER BY v) FROM " + file));
        }
    }

    @Test
    void nestedValuesKeepEachNullAndEmptyPart() throws IOException {
        Field entries = new Field(
                "entries",
                FieldType.notNullable(new ArrowType.Struct()),
                List.of(
                        Field.notNullable("key", TEXT),
                        nested("value", new ArrowType.List(), Field.nullable("i", INT))));
        Field record = nested(
                "item",
                new ArrowType.Struct(),
                Field.notNullable("n", INT),
                nested("a.b", new ArrowType.Map(false), entries));
        Random random = new Random(1);
        List<Object> rows = Stream.generate(() -> listOf(
                        random,
                        () -> random.nextInt(5) == 0 ? null : Arrays.asList(random.nextLong(9), randomMap(random))))
                .limit(45_000)
                .toList();

        String file = write(nested("v", new ArrowType.List(), record), rows, 7_000);

        assertThat(DuckDb.lines("SELECT to_json(v) FROM " + file))
                .isEqualTo(rows.stream().map(ParquetTypesTest::json).toList());
    }

    private static Object randomMap(Random random) {
        int[] keys = {0};
        return listOf(
                random,
                () -> Arrays.asList(
                        "k" + keys[0]++, listOf(random, () -> random.nextBoolean() ? null : random.nextLong(1000))));
    }

    /** NULL, or a list of up to two elements. */
    private static Object listOf(Random random, Supplier<Object> element) {
        int size = random.nextInt(-1, 3);
        return size < 0 ? null : Stream.generate(element).limit(size).toList();
    }

    private static String json(Object row) {
        return joined(
                row,
                "[]",
                record -> record == null
                        ? "null"
                        : "{\"n\":" + part(record, 0) + ",\"a.b\":"
                                + joined(
                                        part(record, 1),
                                        "{}",
                                        entry -> "\"" + part(entry, 0) + "\":"
                                                + joined(part(entry, 1), "[]", String::valueOf))
                                + "}");
    }

    private static Object part(Object parts, int index) {
        return ((List<?>) parts).get(index);
    }

    private static String joined(Object list, String brackets, Function<Object, String> text) {
        return list == null
                ? "null"
                : brackets.charAt(0)
                        + String.join(",", ((List<?>) list).stream().map(text).toList())
                        + brackets.charAt(1);
    }

    @Test
    void aColumnRunsOverManyPages() throws IOException {
        List<String> texts = IntStream.range(0, 50_000)
                .mapToObj(row -> "text".repeat(row % 30) + row)
                .toList();
        List<Boolean> flags = IntStream.range(0, 50_000)
                .mapToObj(row -> row % 7 == 0 ? null : row % 3 == 0)
                .toList();

        assertThat(DuckDb.lines("FROM " + write(Field.notNullable("v", TEXT), texts, 1000)))
                .isEqualTo(texts);
        assertThat(DuckDb.lines("FROM " + write(Field.nullable("v", new ArrowType.Bool()), flags, 999)))
                .isEqualTo(flags.stream().map(String::valueOf).toList());
    }

    private static Field nested(String name, ArrowType type, Field... children) {
        return new Field(name, FieldType.nullable(type), List.of(children));
    }

    private String write(Field field, List<?> rows, int rowsOfABatch) throws IOException {
        Path file = Files.createTempFile(folder, "", ".parquet");
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot vectors = VectorSchemaRoot.create(new Schema(List.of(field)), allocator);
                OutputStream out = Files.newOutputStream(file)) {
            ParquetBatchWriter writer = new ParquetBatchWriter(vectors.getSchema(), out);
            for (int first = 0; first < rows.size(); first += rowsOfABatch) {
                int count = Math.min(rowsOfABatch, rows.size() - first);
                vectors.allocateNew();
                for (int row = 0; row < count; row++) {
                    set(vectors.getVector(0), row, rows.get(first + row));
                }
                vectors.setRowCount(count);
                writer.write(Values.unpack(List.of(field), Values.pack(Values.of(vectors.getFieldVectors()))));
            }
            writer.endGroup();
            writer.finish();
        }
        return DuckDb.parquet(file);
    }

    /** A struct is the list of its fields' values, and a map is a list of structs. */
    private static void set(FieldVector vector, int at, Object value) {
        if (value == null) {
            vector.setNull(at);
        } else if (vector instanceof ListVector list) {
            int next = list.startNewValue(at);
            for (Object element : (List<?>) value) {
                set(list.getDataVector(), next++, element);
            }
            list.endValue(at, ((List<?>) value).size());
        } else if (vector instanceof StructVector struct) {
            struct.setIndexDefined(at);
            for (int field = 0; field < struct.size(); field++) {
                set(struct.getChildrenFromFields().get(field), at, part(value, field));
            }
        } else if (vector instanceof BaseVariableWidthVector bytes) {
            bytes.setSafe(at, value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
        } else if (vector instanceof BitVector bits) {
            bits.setSafe(at, (Boolean) value ? 1 : 0);
        } else if (vector instanceof BaseIntVector integers) {
            integers.setWithPossibleTruncate(at, (Long) value);
        } else if (vector instanceof FloatingPointVector reals) {
            reals.setSafeWithPossibleTruncate(at, (Double) value);
        } else if (vector instanceof DecimalVector decimals) {
            decimals.setSafe(at, (BigDecimal) value);
        } else if (vector instanceof Decimal256Vector decimals) {
            decimals.setSafe(at, (BigDecimal) value);
        } else {
            // Dates and times are counts, of which a narrow vector takes the first bytes.
            BaseFixedWidthVector times = (BaseFixedWidthVector) vector;
            times.setIndexDefined(at);
            times.getDataBuffer().setLong((long) at * times.getTypeWidth(), (Long) value);
        }
    }
}
