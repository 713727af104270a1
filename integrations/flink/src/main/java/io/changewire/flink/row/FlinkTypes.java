package io.changewire.flink.row;

import io.changewire.ColumnType;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.FloatType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;

/** Flink's types for the types of columns. */
public final class FlinkTypes {
    private static final int USUAL_FRACTION = 6;
    private static final int DIGITS_OF_64_BITS = 20;

    private FlinkTypes() {}

    /** The type to declare so that every value of a column fits. */
    public static String fitting(ColumnType type) {
        return type.kind() == ColumnType.Kind.ROW
                ? "a ROW of its fields"
                : holding(type).asSummaryString();
    }

    /** The nullable type that holds every value of a column. A record is held as the text of its JSON. */
    public static LogicalType holding(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> new BooleanType();
            case INT, YEAR -> new IntType();
            case LONG -> new BigIntType();
            case BIG_INTEGER -> new DecimalType(DIGITS_OF_64_BITS, 0);
            case FLOAT -> new FloatType();
            case DOUBLE -> new DoubleType();
            case DECIMAL -> {
                // PostgreSQL allows a scale above the precision.
                int scale = type.scale().orElse(-1);
                int precision = Math.max(type.precision().orElse(Integer.MAX_VALUE), Math.max(scale, 1));
                yield scale >= 0 && precision <= DecimalType.MAX_PRECISION
                        ? new DecimalType(precision, scale)
                        : VarCharType.STRING_TYPE;
            }
            case DATE -> new DateType();
            case DATETIME -> new TimestampType(fraction(type));
            case TIMESTAMP -> new LocalZonedTimestampType(fraction(type));
            case BINARY, GEOMETRY -> new VarBinaryType(VarBinaryType.MAX_LENGTH);
            case SET -> new ArrayType(VarCharType.STRING_TYPE);
            case ARRAY -> new ArrayType(element(type));
            case MAP -> new MapType(VarCharType.STRING_TYPE, element(type));
            // MySQL's TIME can be negative or longer than a day.
            case TIME, ENUM, TEXT, JSON, ROW, UNTYPED, ANY -> VarCharType.STRING_TYPE;
        };
    }

    private static int fraction(ColumnType time) {
        return Math.min(time.scale().orElse(USUAL_FRACTION), TimestampType.MAX_PRECISION);
    }

    private static LogicalType element(ColumnType collection) {
        return collection.element().map(FlinkTypes::holding).orElse(VarCharType.STRING_TYPE);
    }

    /** Refuses a type that no column can have, at any depth. */
    public static void checkSupported(LogicalType type) {
        FieldWriter.of(type, "checked");
    }

    static ValidationException unsupported(LogicalType type) {
        return new ValidationException(
                "Format changewire does not support the type " + type.asSummaryString() + "; declare it as STRING");
    }
}
