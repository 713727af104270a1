package io.changewire.arrow;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.arrow.Shortcut.Way;
import io.changewire.internal.bytes.Digits;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.Fit;
import io.changewire.internal.value.Temporals;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Chooses the Arrow type of each of a table's columns, and makes its buffer. What has no exact type there is text. */
final class ColumnTypes {
    /** The key, in a field's metadata, of the type as the database declared it. */
    private static final String DECLARED = "changewire.type";

    private static final ColumnType TEXT = ColumnType.of(Kind.TEXT);
    private static final ColumnType ANY = ColumnType.of(Kind.ANY);
    private static final int DIGITS_OF_64_BITS = 20;
    private static final int DIGITS_OF_128_BITS = 38;
    private static final int DIGITS_OF_256_BITS = 76;
    private static final int DIGITS_OF_MICROS = 6;

    // A schema that names each record twice in the next has a number of fields that doubles with each level.
    private static final int MOST_NESTED_FIELDS = 10_000;

    private final TableId table;
    private final Layout layout;
    private final Heap heap;
    private int nestedFields;

    ColumnTypes(TableId table, Layout layout, Heap heap) {
        this.table = table;
        this.layout = layout;
        this.heap = heap;
    }

    /** Buffers for columns of the table. */
    List<ColumnBuffer> of(List<Column> columns) {
        nestedFields = 0;
        return columns.stream()
                .map(column -> layout.asText().test(table, column)
                        ? text(column.name(), withoutJson(column.type()), true)
                        : of(column.name(), column.type(), true))
                .toList();
    }

    /** Readers refuse a whole column that is marked as JSON if one of its values is not. */
    private static ColumnType withoutJson(ColumnType type) {
        return type.kind() == Kind.JSON
                ? ColumnType.builder(Kind.TEXT).declared(type.declared()).build()
                : type;
    }

    ColumnBuffer of(String name, ColumnType type, boolean nullable) {
        Namer named = (arrow, children) -> field(name, arrow, type, nullable, children);
        return switch (type.kind()) {
            case BOOLEAN -> new BooleanColumn(named.as(ArrowType.Bool.INSTANCE), type);
            case INT, YEAR -> integers(named, type, Integer.SIZE);
            case LONG -> integers(named, type, Long.SIZE);
            case FLOAT ->
                new FixedColumn(
                        named.as(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE)),
                        Float.BYTES,
                        new Shortcut(Way.FLOAT),
                        value -> Float.floatToRawIntBits(Fit.toFloat(value, type)),
                        heap);
            case DOUBLE ->
                new FixedColumn(
                        named.as(new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE)),
                        Double.BYTES,
                        new Shortcut(Way.DOUBLE),
                        value -> Double.doubleToRawLongBits(Fit.toDouble(value, type)),
                        heap);
            case BIG_INTEGER -> decimals(named, type, DIGITS_OF_64_BITS, 0);
            case DECIMAL -> {
                int scale = type.scale().orElse(Integer.MAX_VALUE);
                int precision = Math.max(scale, type.precision().orElse(DIGITS_OF_128_BITS));
                yield precision > DIGITS_OF_256_BITS
                        ? text(name, type, nullable)
                        : decimals(named, type, Math.max(precision, 1), scale);
            }
            case DATE ->
                new FixedColumn(
                        named.as(new ArrowType.Date(DateUnit.DAY)),
                        Integer.BYTES,
                        new Shortcut(Way.DAYS),
                        value -> count(Conversions.toDate(value, type), ChronoUnit.DAYS, Integer.SIZE),
                        heap);
            case DATETIME, TIMESTAMP, TIME -> counts(named, type);
            case BINARY, GEOMETRY -> new BytesColumn(named.as(ArrowType.Binary.INSTANCE), type, heap);
            case SET -> lists(named, type, TEXT);
            case ARRAY -> lists(named, type, type.element().orElse(ANY));
            case MAP -> maps(named, type);
            case ROW ->
                type.fields()
                        .filter(fields -> fields.size() > 0 && (nestedFields += fields.size()) <= MOST_NESTED_FIELDS)
                        .<ColumnBuffer>map(fields -> records(named, fields))
                        .orElseGet(() -> text(name, type, nullable));
            case ENUM, TEXT, JSON, UNTYPED, ANY -> text(name, type, nullable);
        };
    }

    /** Makes the field of the column at hand. */
    private interface Namer {
        Field as(ArrowType type, ColumnBuffer... children);
    }

    private BytesColumn text(String name, ColumnType type, boolean nullable) {
        return new BytesColumn(field(name, ArrowType.Utf8.INSTANCE, type, nullable), type, heap);
    }

    private ColumnBuffer integers(Namer named, ColumnType type, int bits) {
        return new FixedColumn(
                named.as(new ArrowType.Int(bits, true)),
                bits / Byte.SIZE,
                new Shortcut(Way.INTEGER, 0, -1L >>> (Long.SIZE + 1 - bits)),
                value -> Fit.toInteger(value, type, bits, bits + " bits"),
                heap);
    }

    private ColumnBuffer decimals(Namer named, ColumnType type, int precision, int scale) {
        int bits = precision > DIGITS_OF_128_BITS ? 256 : 128;
        Shortcut shortcut = new Shortcut(
                type.kind() == Kind.DECIMAL ? Way.UNSCALED : Way.INTEGER,
                scale,
                precision > Digits.MAX ? Long.MAX_VALUE : Digits.powerOfTen(precision) - 1);
        return new FixedColumn(
                named.as(new ArrowType.Decimal(precision, scale, bits)),
                bits / Byte.SIZE,
                shortcut,
                value -> Fit.toDecimal(value, type, precision, scale).unscaledValue(),
                heap);
    }

    /** Microseconds unless the type declares more digits, since nanoseconds end in the year 2262. */
    private ColumnBuffer counts(Namer named, ColumnType type) {
        boolean nanos = type.scale().orElse(0) > DIGITS_OF_MICROS;
        TimeUnit unit = nanos ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
        ArrowType arrow = type.kind() == Kind.TIME
                ? new ArrowType.Duration(unit)
                : new ArrowType.Timestamp(unit, type.kind() == Kind.TIMESTAMP ? "UTC" : null);
        Shortcut shortcut =
                nanos ? Shortcut.NONE : new Shortcut(type.kind() == Kind.DATETIME ? Way.LOCAL_MICROS : Way.MICROS);
        return new FixedColumn(
                named.as(arrow),
                Long.BYTES,
                shortcut,
                value -> count(time(value, type), nanos ? ChronoUnit.NANOS : ChronoUnit.MICROS, Long.SIZE),
                heap);
    }

    private static Object time(Object value, ColumnType type) {
        return switch (type.kind()) {
            case DATETIME -> Conversions.toDateTime(value, type);
            case TIMESTAMP -> Conversions.toInstant(value, type);
            default -> Conversions.toDuration(value, type);
        };
    }

    private static long count(Object time, ChronoUnit unit, int bits) {
        try {
            long count = Temporals.count(time, unit);
            return bits == Integer.SIZE ? Math.toIntExact(count) : count;
        } catch (ArithmeticException e) {
            throw new DecodeException("the time is out of range, or has more digits of a second than its type");
        }
    }

    private ColumnBuffer lists(Namer named, ColumnType type, ColumnType elementType) {
        ColumnBuffer elements = of("item", elementType, true);
        return new NestedColumns.Lists(named.as(ArrowType.List.INSTANCE, elements), type, elements, heap);
    }

    private ColumnBuffer maps(Namer named, ColumnType type) {
        ColumnBuffer keys = text(MapVector.KEY_NAME, ANY, false);
        ColumnBuffer values = of(MapVector.VALUE_NAME, type.element().orElse(ANY), true);
        ColumnBuffer entries = new NestedColumns.Entries(
                field(MapVector.DATA_VECTOR_NAME, ArrowType.Struct.INSTANCE, ANY, false, keys, values), keys, values);
        return new NestedColumns.Lists(named.as(new ArrowType.Map(false), entries), type, entries, heap);
    }

    private NestedColumns.Records records(Namer named, RowSchema fields) {
        List<ColumnBuffer> children = fields.columns().stream()
                .map(column -> of(column.name(), column.type(), true))
                .toList();
        return new NestedColumns.Records(
                named.as(ArrowType.Struct.INSTANCE, children.toArray(new ColumnBuffer[0])), fields, children);
    }

    /** A struct of some of the table's own columns. */
    NestedColumns.Records part(String name, RowSchema schema, List<Column> columns) {
        List<ColumnBuffer> children = of(columns);
        return new NestedColumns.Records(
                field(name, ArrowType.Struct.INSTANCE, ANY, true, children.toArray(new ColumnBuffer[0])),
                schema,
                children);
    }

    private static Field field(
            String name, ArrowType arrow, ColumnType type, boolean nullable, ColumnBuffer... children) {
        Map<String, String> metadata = new HashMap<>();
        if (!type.declared().isEmpty()) {
            metadata.put(DECLARED, type.declared());
        }
        if (type.kind() == Kind.JSON) {
            metadata.put(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME, "arrow.json");
            metadata.put(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA, "");
        }
        return new Field(
                name,
                new FieldType(nullable, arrow, null, metadata),
                Stream.of(children).map(child -> child.field).toList());
    }
}
