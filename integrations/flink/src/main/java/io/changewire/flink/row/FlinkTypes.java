package io.changewire.flink.row;

import io.changewire.ColumnType;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;

/** Flink's types as errors name them. */
public final class FlinkTypes {
    private static final int USUAL_FRACTION = 6;

    private FlinkTypes() {}

    /** The type to declare so that every value of a column fits. */
    static String fitting(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case INT, YEAR -> "INT";
            case LONG -> "BIGINT";
            case BIG_INTEGER -> "DECIMAL(20, 0)";
            case FLOAT -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case DECIMAL ->
                type.scale().isPresent() && type.precision().orElse(Integer.MAX_VALUE) <= DecimalType.MAX_PRECISION
                        ? "DECIMAL(" + type.precision().getAsInt() + ", "
                                + type.scale().getAsInt() + ")"
                        : "STRING";
            case DATE -> "DATE";
            case DATETIME -> "TIMESTAMP(" + type.scale().orElse(USUAL_FRACTION) + ")";
            case TIMESTAMP -> "TIMESTAMP_LTZ(" + type.scale().orElse(USUAL_FRACTION) + ")";
            case BINARY, GEOMETRY -> "BYTES";
            case SET -> "ARRAY<STRING>";
            case ARRAY -> "ARRAY<" + element(type) + ">";
            case MAP -> "MAP<STRING, " + element(type) + ">";
            case ROW -> "a ROW of its fields";
            // MySQL's TIME can be negative or longer than a day.
            case TIME, ENUM, TEXT, JSON, UNTYPED, ANY -> "STRING";
        };
    }

    private static String element(ColumnType collection) {
        return collection.element().map(FlinkTypes::fitting).orElse("STRING");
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
