package io.changewire.spark;

import io.changewire.ColumnType;
import io.changewire.RowSchema;
import io.changewire.internal.cache.BoundedCache;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.tables.TableStructure;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Spark's types for Changewire's columns. */
final class SparkTypes {
    /** The plain word TIMESTAMP means whichever type {@code spark.sql.timestampType} names. */
    private static final String INSTANT = "TIMESTAMP_LTZ";

    // Spark's parser takes longer for a table's types than a fold does for a small batch of its rows.
    private static final BoundedCache<String, DataType> PARSED =
            BoundedCache.byValue(1 << 20, (name, type) -> 256 + 16L * name.length());

    private SparkTypes() {}

    /** A declared type, spelled as {@link #holding} would spell it. */
    static String name(DataType type) {
        return type.equals(DataTypes.TimestampType) ? INSTANT : type.sql();
    }

    /** The type of a query's result for a declared type: Spark allows CHAR and VARCHAR only in a table's definition. */
    static DataType resultOf(StructType declared) {
        return CharVarcharUtils.replaceCharVarcharWithString(declared).asNullable();
    }

    /** A table's columns as Spark's DDL, with which {@code from_cdc} reads every value. */
    static String ddl(RowSchema schema) {
        return fields(schema, " ");
    }

    /** A table's columns, all nullable. */
    static StructType of(TableStructure table) {
        return new StructType(table.columns().stream()
                .map(column -> DataTypes.createStructField(column.name(), of(column.type()), true))
                .toArray(StructField[]::new));
    }

    /** The type that {@link #holding} names. */
    static DataType of(ColumnType type) {
        return PARSED.get(holding(type), DataType::fromDDL);
    }

    /** The type that holds every value of a column. Where Spark or its table formats have none, that is STRING. */
    static String holding(ColumnType type) {
        if (type.kind().hasDate() && type.scale().orElse(0) > ValueReaders.MICROS_DIGITS) {
            return "STRING";
        }
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case INT, YEAR -> "INT";
            case LONG -> "BIGINT";
            case BIG_INTEGER -> "DECIMAL(20,0)";
            case FLOAT -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case DECIMAL -> decimal(type);
            case DATE -> "DATE";
            case DATETIME -> "TIMESTAMP_NTZ";
            case TIMESTAMP -> INSTANT;
            case BINARY, GEOMETRY -> "BINARY";
            case SET, ARRAY -> "ARRAY<" + element(type) + ">";
            case MAP -> "MAP<STRING, " + element(type) + ">";
            case ROW ->
                type.fields().map(row -> "STRUCT<" + fields(row, ": ") + ">").orElse("STRING");
            case TIME, ENUM, TEXT, JSON, UNTYPED, ANY -> "STRING";
        };
    }

    private static String decimal(ColumnType type) {
        if (type.precision().isEmpty() || type.scale().isEmpty()) {
            return "STRING";
        }
        int scale = type.scale().getAsInt();
        int precision = Math.max(type.precision().getAsInt(), scale);
        return precision > DecimalType.MAX_PRECISION() ? "STRING" : "DECIMAL(" + precision + "," + scale + ")";
    }

    private static String element(ColumnType type) {
        return type.element().map(SparkTypes::holding).orElse("STRING");
    }

    /** Every name is quoted, since it can be a keyword or hold any character. */
    private static String fields(RowSchema schema, String separator) {
        return schema.columns().stream()
                .map(column -> SqlWords.quote(column.name()) + separator + holding(column.type()))
                .collect(Collectors.joining(", "));
    }
}
