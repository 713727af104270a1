package io.changewire.cli.export.parquet;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import java.util.List;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** The Parquet type of each type that the batcher gives, as the page LogicalTypes of Parquet's specification has it. */
final class ParquetTypes {
    private static final int DIGITS_OF_INT32 = 9;
    private static final int DIGITS_OF_INT64 = 18;
    private static final int DIGITS_OF_16_BYTES = 38;

    private ParquetTypes() {}

    static MessageType of(Schema schema) {
        return new MessageType("schema", List.of(all(schema.getFields())));
    }

    private static Type[] all(List<Field> fields) {
        return fields.stream().map(field -> of(field, field.getName())).toArray(Type[]::new);
    }

    private static Type of(Field field, String name) {
        Repetition repetition = field.isNullable() ? Repetition.OPTIONAL : Repetition.REQUIRED;
        List<Field> children = field.getChildren();
        return switch (field.getType().getTypeID()) {
            case Struct -> Types.buildGroup(repetition).addFields(all(children)).named(name);
            case List ->
                Types.buildGroup(repetition)
                        .as(LogicalTypeAnnotation.listType())
                        .addField(repeated("list", of(children.get(0), "element")))
                        .named(name);
            case Map -> {
                List<Field> entry = children.get(0).getChildren();
                yield Types.buildGroup(repetition)
                        .as(LogicalTypeAnnotation.mapType())
                        .addField(repeated("key_value", of(entry.get(0), "key"), of(entry.get(1), "value")))
                        .named(name);
            }
            default -> primitive(field, repetition).named(name);
        };
    }

    private static Type repeated(String name, Type... fields) {
        return Types.repeatedGroup().addFields(fields).named(name);
    }

    private static Types.PrimitiveBuilder<PrimitiveType> primitive(Field field, Repetition repetition) {
        ArrowType type = field.getType();
        String extension = field.getMetadata().get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME);
        if (type instanceof ArrowType.Bool) {
            return Types.primitive(BOOLEAN, repetition);
        }
        if (type instanceof ArrowType.Int integer) {
            return Types.primitive(integer.getBitWidth() == Long.SIZE ? INT64 : INT32, repetition)
                    .as(LogicalTypeAnnotation.intType(integer.getBitWidth(), integer.getIsSigned()));
        }
        if (type instanceof ArrowType.FloatingPoint real) {
            return Types.primitive(real.getPrecision() == FloatingPointPrecision.SINGLE ? FLOAT : DOUBLE, repetition);
        }
        if (type instanceof ArrowType.Decimal decimal) {
            return holding(decimal.getPrecision(), repetition)
                    .as(LogicalTypeAnnotation.decimalType(decimal.getScale(), decimal.getPrecision()));
        }
        if (type instanceof ArrowType.Utf8) {
            return Types.primitive(BINARY, repetition)
                    .as(
                            "arrow.json".equals(extension)
                                    ? LogicalTypeAnnotation.jsonType()
                                    : LogicalTypeAnnotation.stringType());
        }
        if (type instanceof ArrowType.Binary) {
            return Types.primitive(BINARY, repetition);
        }
        if (type instanceof ArrowType.Date) {
            return Types.primitive(INT32, repetition).as(LogicalTypeAnnotation.dateType());
        }
        if (type instanceof ArrowType.Timestamp stamp) {
            var unit = stamp.getUnit() == TimeUnit.NANOSECOND
                    ? LogicalTypeAnnotation.TimeUnit.NANOS
                    : LogicalTypeAnnotation.TimeUnit.MICROS;
            return Types.primitive(INT64, repetition)
                    .as(LogicalTypeAnnotation.timestampType(stamp.getTimezone() != null, unit));
        }
        // Parquet's TIME is within a day, and its INTERVAL is unsigned milliseconds. Arrow's own writers do as here.
        if (type instanceof ArrowType.Duration) {
            return Types.primitive(INT64, repetition);
        }
        throw new IllegalArgumentException("Parquet has no type for " + field);
    }

    /** The physical type for a decimal of so many digits. */
    private static Types.PrimitiveBuilder<PrimitiveType> holding(int digits, Repetition repetition) {
        if (digits <= DIGITS_OF_INT64) {
            return Types.primitive(digits <= DIGITS_OF_INT32 ? INT32 : INT64, repetition);
        }
        // Fewer bytes could do, but DuckDB misreads a decimal of over 38 digits unless its bytes are a multiple of 8.
        return Types.primitive(FIXED_LEN_BYTE_ARRAY, repetition).length(digits <= DIGITS_OF_16_BYTES ? 16 : 32);
    }
}
