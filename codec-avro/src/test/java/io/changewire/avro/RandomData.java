package io.changewire.avro;

import static io.changewire.avro.Avro.record;
import static io.changewire.avro.Avro.schema;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.RowImage;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;

/** Random schemas and values, and the Java value that the manual promises for what Avro's own reader gives. */
final class RandomData {
    private static final List<String> LEAVES = Stream.of(
                    "'null'",
                    "'boolean'",
                    "'int'",
                    "'long'",
                    "'float'",
                    "'double'",
                    "'string'",
                    "'bytes'",
                    "{'type':'int','logicalType':'date'}",
                    "{'type':'int','logicalType':'time-millis'}",
                    "{'type':'long','logicalType':'time-micros'}",
                    "{'type':'long','logicalType':'timestamp-millis'}",
                    "{'type':'long','logicalType':'timestamp-micros'}",
                    "{'type':'long','logicalType':'timestamp-nanos'}",
                    "{'type':'long','logicalType':'local-timestamp-millis'}",
                    "{'type':'long','logicalType':'local-timestamp-micros'}",
                    "{'type':'long','logicalType':'local-timestamp-nanos'}",
                    "{'type':'bytes','logicalType':'decimal','precision':60,'scale':7}",
                    "{'type':'long','logicalType':'unheard-of'}")
            .toList();

    private final Random random;
    private final List<Schema> named = new ArrayList<>();
    private int names;

    RandomData(Random random) {
        this.random = random;
    }

    Schema newRecord(int depth) {
        Schema record = Schema.createRecord("R" + names++, null, "test", false);
        List<Schema.Field> members = new ArrayList<>();
        for (int field = random.nextInt(8); field >= 0; field--) {
            Schema type = random.nextInt(30) == 0
                    ? Schema.createUnion(Schema.create(Schema.Type.NULL), record)
                    : random.nextInt(3) == 0 ? union(depth) : type(depth);
            members.add(new Schema.Field("f" + field, type));
        }
        record.setFields(members);
        named.add(record);
        return record;
    }

    private Schema union(int depth) {
        Map<String, Schema> branches = new LinkedHashMap<>();
        if (random.nextInt(4) > 0) {
            branches.put("null", Schema.create(Schema.Type.NULL));
        }
        for (int more = random.nextBoolean() ? 1 : 1 + random.nextInt(4); more > 0; more--) {
            Schema branch = type(depth);
            branches.putIfAbsent(branch.getFullName(), branch);
        }
        List<Schema> shuffled = new ArrayList<>(branches.values());
        Collections.shuffle(shuffled, random);
        return Schema.createUnion(shuffled);
    }

    private Schema type(int depth) {
        return switch (depth == 0 ? 99 : random.nextInt(16)) {
            case 0 -> newRecord(depth - 1);
            case 1 -> Schema.createArray(random.nextBoolean() ? type(depth - 1) : union(depth - 1));
            case 2 -> Schema.createMap(random.nextBoolean() ? type(depth - 1) : union(depth - 1));
            case 3 ->
                Schema.createEnum(
                        "E" + names++,
                        null,
                        "test",
                        IntStream.rangeClosed(0, random.nextInt(100))
                                .mapToObj(i -> "S" + i)
                                .toList());
            case 4 -> Schema.createFixed("F" + names++, null, "test", random.nextInt(20));
            case 5 ->
                schema("{'type':'fixed','name':'D" + names++ + "','size':" + (2 + random.nextInt(12))
                        + ",'logicalType':'decimal','precision':4,'scale':2}");
            case 6 -> named.isEmpty() ? type(0) : named.get(random.nextInt(named.size()));
            default -> schema(LEAVES.get(random.nextInt(LEAVES.size())));
        };
    }

    Object value(Schema schema, int depth) {
        return switch (schema.getType()) {
            case NULL -> null;
            case BOOLEAN -> random.nextBoolean();
            case INT -> random.nextInt() >> random.nextInt(32);
            case LONG -> random.nextLong() >> (random.nextInt(4) == 0 ? random.nextInt(8) : random.nextInt(64));
            case FLOAT -> Float.intBitsToFloat(random.nextInt());
            case DOUBLE -> Double.longBitsToDouble(random.nextLong());
            case STRING -> text();
            case BYTES ->
                ByteBuffer.wrap(isDecimal(schema) ? bytes(1 + random.nextInt(20)) : bytes(random.nextInt(90)));
            case FIXED ->
                new GenericData.Fixed(
                        schema, isDecimal(schema) ? small(schema.getFixedSize()) : bytes(schema.getFixedSize()));
            case ENUM ->
                new GenericData.EnumSymbol(
                        schema, "S" + random.nextInt(schema.getEnumSymbols().size()));
            case UNION -> {
                List<Schema> branches = schema.getTypes();
                yield depth > 6 && schema.isNullable()
                        ? null
                        : value(branches.get(random.nextInt(branches.size())), depth);
            }
            case ARRAY ->
                Stream.generate(() -> value(schema.getElementType(), depth + 1))
                        .limit(random.nextInt(4))
                        .toList();
            case MAP -> {
                Map<String, Object> map = new HashMap<>();
                IntStream.range(0, random.nextInt(4))
                        .forEach(i -> map.put(text(), value(schema.getValueType(), depth + 1)));
                yield map;
            }
            case RECORD ->
                record(
                        schema,
                        schema.getFields().stream()
                                .map(field -> value(field.schema(), depth + 1))
                                .toArray());
        };
    }

    private String text() {
        int[] alphabet = "ab z\0\"é中\uFFFD😀".codePoints().toArray();
        return random.ints(random.nextInt(random.nextBoolean() ? 8 : 80), 0, alphabet.length)
                .mapToObj(index -> Character.toString(alphabet[index]))
                .collect(Collectors.joining());
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** A number of at most four digits, with its sign extended. */
    private byte[] small(int size) {
        int number = random.nextInt(-9999, 10_000);
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, (byte) (number >> 31));
        ByteBuffer.wrap(bytes).putShort(size - 2, (short) number);
        return bytes;
    }

    private static boolean isDecimal(Schema schema) {
        return "decimal".equals(schema.getProp("logicalType"));
    }

    /** A value of Avro's generic reader, in the form of {@link #comparable}. */
    static Object expected(Schema schema, Object value) {
        return switch (schema.getType()) {
            case UNION -> expected(schema.getTypes().get(GenericData.get().resolveUnion(schema, value)), value);
            case RECORD ->
                schema.getFields().stream()
                        .map(field -> Arrays.asList(
                                field.name(), expected(field.schema(), ((GenericRecord) value).get(field.pos()))))
                        .toList();
            case ARRAY ->
                ((Collection<?>) value)
                        .stream()
                                .map(item -> expected(schema.getElementType(), item))
                                .toList();
            case MAP -> {
                Map<String, Object> map = new TreeMap<>();
                ((Map<?, ?>) value)
                        .forEach((key, item) -> map.put(key.toString(), expected(schema.getValueType(), item)));
                yield map;
            }
            case STRING, ENUM -> value.toString();
            case BYTES, FIXED -> {
                ByteBuffer buffer =
                        value instanceof GenericFixed fixed ? ByteBuffer.wrap(fixed.bytes()) : (ByteBuffer) value;
                yield isDecimal(schema)
                        ? new Conversions.DecimalConversion()
                                .fromBytes(buffer.duplicate(), schema, schema.getLogicalType())
                        : buffer;
            }
            case INT, LONG -> temporal(String.valueOf(schema.getProp("logicalType")), (Number) value);
            default -> value;
        };
    }

    private static Object temporal(String logicalType, Number number) {
        if (logicalType.equals("date")) {
            return LocalDate.EPOCH.plusDays(number.longValue());
        }
        if (!logicalType.contains("time")) {
            return number;
        }
        ChronoUnit unit = logicalType.endsWith("millis")
                ? ChronoUnit.MILLIS
                : logicalType.endsWith("micros") ? ChronoUnit.MICROS : ChronoUnit.NANOS;
        Duration span = unit.getDuration().multipliedBy(number.longValue());
        if (logicalType.startsWith("time-")) {
            return span;
        }
        Instant instant = Instant.EPOCH.plus(span);
        return logicalType.startsWith("local") ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : instant;
    }

    /** One of our values, in a form whose {@code equals} looks at contents and at the order of fields. */
    static Object comparable(Object value) {
        if (value instanceof RowImage row) {
            return IntStream.range(0, row.size())
                    .peek(column -> assertThat(row.isNull(column)).isEqualTo(row.get(column) == null))
                    .mapToObj(
                            column -> Arrays.asList(row.schema().column(column).name(), comparable(row.get(column))))
                    .toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> copy = new TreeMap<>();
            map.forEach((key, item) -> copy.put(key, comparable(item)));
            return copy;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(RandomData::comparable).toList();
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }
}
