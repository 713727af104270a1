package io.changewire.jdbc;

import static io.changewire.jdbc.TargetType.DIGITS_OF_MICROS;
import static io.changewire.jdbc.TargetType.UNLIMITED;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.jdbc.TargetType.Family;
import java.time.ZoneOffset;

/** MySQL's types: the one to create for a source's column, and what an existing one takes. */
final class MySqlTypes {
    private static final int LONGEST_LABEL = 255;
    private static final int MOST_DIGITS = 65;
    private static final int MOST_FRACTION_DIGITS = 30;

    private MySqlTypes() {}

    /**
     * The type that holds the values of a column. A time whose digits are not declared starts without a fraction.
     *
     * @param fromMySql whether the source has MySQL's range of instants and its form of geometry
     * @param room the most characters or bytes of a type that is kept in the row
     * @param isKey whether the type must be kept in the row, as an index needs
     */
    static String holding(ColumnType type, boolean fromMySql, int room, boolean isKey) {
        int length = lengthOf(type);
        int scale = type.scale().orElse(0);
        boolean inRow = length > 0 && length <= room;
        String size = "(" + (inRow ? length : room) + ")";
        String text = inRow || isKey ? "varchar" + size : "longtext";
        if (type.kind() != Kind.DECIMAL && scale > DIGITS_OF_MICROS) {
            return text;
        }
        String fraction = scale == 0 ? "" : "(" + scale + ")";
        boolean isBit = fromMySql && length > 0;
        return switch (type.kind()) {
            case BOOLEAN -> "tinyint(1)";
            case INT -> isBit ? "bit(" + length + ")" : "int";
            case LONG -> isBit ? "bit(" + length + ")" : "bigint";
            case BIG_INTEGER ->
                isBit ? "bit(64)" : MySqlType.parse(type.declared()).isUnsigned() ? "bigint unsigned" : "decimal(20,0)";
            case YEAR -> "year";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case DECIMAL -> {
                int after = type.scale().orElse(MOST_FRACTION_DIGITS);
                int digits = Math.max(type.precision().orElse(MOST_DIGITS), after);
                yield digits <= MOST_DIGITS && after <= MOST_FRACTION_DIGITS
                        ? "decimal(" + digits + "," + after + ")"
                        : text;
            }
            case DATE -> "date";
            case DATETIME -> "datetime" + fraction;
            // A TIMESTAMP ends in 2038.
            case TIMESTAMP -> (fromMySql ? "timestamp" : "datetime") + fraction;
            case TIME -> "time" + fraction;
            case BINARY -> inRow || isKey ? "varbinary" + size : "longblob";
            case GEOMETRY -> fromMySql ? "geometry" : "longblob";
            // An ENUM would refuse a new label, and MySQL's JSON would respell its text.
            case ENUM, SET, TEXT, JSON, UNTYPED, ANY, ROW, ARRAY, MAP -> text;
        };
    }

    /** The most characters, bytes or bits of a value; 0 if that is not known. */
    static int lengthOf(ColumnType type) {
        return type.length().orElse(type.kind() == Kind.ENUM ? LONGEST_LABEL : 0);
    }

    /** Whether the column's values vary in length. */
    static boolean varies(ColumnType type) {
        return holding(type, false, 1, true).startsWith("var");
    }

    /** The type that {@code information_schema.columns} spells so. */
    static TargetType named(String declared) {
        MySqlType type = MySqlType.parseDescribed(declared);
        ColumnType column = type.columnType(ZoneOffset.UTC);
        int scale = column.scale().orElse(0);
        return switch (type.family()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, ANY_BIGINT, BIT, YEAR ->
                column.kind() == Kind.BIG_INTEGER
                        ? new TargetType(Family.DECIMAL, declared, UNLIMITED, 0)
                        : new TargetType(Family.INTEGER, declared, type.bits() + (type.isUnsigned() ? 1 : 0), 0);
            case DECIMAL ->
                new TargetType(Family.DECIMAL, declared, column.precision().orElse(UNLIMITED), scale);
            case FLOAT -> new TargetType(Family.FLOAT, declared, UNLIMITED, type.digitsAfterPoint());
            case DOUBLE -> new TargetType(Family.DOUBLE, declared, UNLIMITED, type.digitsAfterPoint());
            case DATE -> new TargetType(Family.DATE, declared, UNLIMITED, 0);
            case DATETIME -> new TargetType(Family.DATETIME, declared, UNLIMITED, scale);
            case TIMESTAMP -> new TargetType(Family.INSTANT, declared, UNLIMITED, scale);
            case TIME -> new TargetType(Family.TIME, declared, UNLIMITED, scale);
            case BINARY, BLOB, GEOMETRY -> new TargetType(Family.BINARY, declared, UNLIMITED, UNLIMITED);
            case CHAR, VARCHAR, TEXT, JSON ->
                new TargetType(Family.TEXT, declared, column.length().orElse(UNLIMITED), UNLIMITED);
            case ENUM, SET, UNKNOWN, UNDECLARED -> new TargetType(Family.OTHER, declared, UNLIMITED, UNLIMITED);
        };
    }
}
