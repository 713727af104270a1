package io.changewire.jdbc;

import static io.changewire.jdbc.TargetType.DIGITS_OF_MICROS;
import static io.changewire.jdbc.TargetType.UNLIMITED;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.jdbc.TargetType.Family;

/** PostgreSQL's types: the one to create for a source's column, and what an existing one takes. */
final class PostgresTypes {
    private static final int MOST_DECLARED_DIGITS = 1000;
    /** What PostgreSQL adds to the modifier of a type whose values vary in length. */
    private static final int HEADER = 4;

    private PostgresTypes() {}

    /** The type that holds every value of a column. */
    static String holding(ColumnType type) {
        // PostgreSQL's times end at microseconds.
        if (type.kind() != Kind.DECIMAL && type.scale().orElse(0) > DIGITS_OF_MICROS) {
            return "text";
        }
        return switch (type.kind()) {
            case BOOLEAN -> "boolean";
            case INT, YEAR -> "integer";
            case LONG -> "bigint";
            case BIG_INTEGER -> "numeric(20,0)";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case DECIMAL -> {
                int precision = type.precision().orElse(0);
                int scale = type.scale().orElse(UNLIMITED);
                boolean bounded =
                        precision > 0 && precision <= MOST_DECLARED_DIGITS && scale >= 0 && scale <= precision;
                yield bounded ? "numeric(" + precision + "," + scale + ")" : "numeric";
            }
            case DATE -> "date";
            case DATETIME -> "timestamp";
            case TIMESTAMP -> "timestamptz";
            // MySQL's TIME has a sign and can exceed a day, and Debezium's intervals are of this kind too.
            case TIME -> "interval";
            case BINARY, GEOMETRY -> "bytea";
            case ENUM, SET, TEXT, UNTYPED, ANY -> "text";
            // Not jsonb, which would reorder members and respell numbers.
            case JSON, ROW, MAP -> "json";
            case ARRAY ->
                type.element()
                        .filter(element -> element.kind() != Kind.ARRAY && element.kind() != Kind.ANY)
                        .map(element -> holding(element) + "[]")
                        .orElse("json");
        };
    }

    /** The type with this name in {@code pg_type}, and this {@code atttypmod}. */
    static TargetType named(String name, int modifier) {
        if (name.startsWith("_")) {
            return new TargetType(Family.ARRAY, name, UNLIMITED, UNLIMITED, named(name.substring(1), modifier));
        }
        int fraction = modifier < 0 ? DIGITS_OF_MICROS : Math.min(modifier & 0xFFFF, DIGITS_OF_MICROS);
        return switch (name) {
            case "bool" -> plain(Family.BOOLEAN, name);
            case "int2" -> new TargetType(Family.INTEGER, name, Short.SIZE, 0);
            case "int4" -> new TargetType(Family.INTEGER, name, Integer.SIZE, 0);
            case "int8", "oid" -> new TargetType(Family.INTEGER, name, Long.SIZE, 0);
            case "numeric" -> numeric(modifier);
            case "bit" -> new TargetType(Family.BITS, name, modifier, 0);
            case "varbit" -> plain(Family.BITS, name);
            case "float4" -> plain(Family.FLOAT, name);
            case "float8" -> plain(Family.DOUBLE, name);
            case "date" -> plain(Family.DATE, name);
            case "timestamp" -> new TargetType(Family.DATETIME, name, UNLIMITED, fraction);
            case "timestamptz" -> new TargetType(Family.INSTANT, name, UNLIMITED, fraction);
            case "time", "interval" -> new TargetType(Family.TIME, name, UNLIMITED, fraction);
            case "bytea" -> plain(Family.BINARY, name);
            case "text", "varchar", "bpchar" ->
                new TargetType(Family.TEXT, name, modifier < 0 ? UNLIMITED : modifier - HEADER, UNLIMITED);
            default -> plain(Family.OTHER, name);
        };
    }

    /** The modifier holds the precision, and below it the scale in 11 bits with a sign. */
    private static TargetType numeric(int modifier) {
        if (modifier < 0) {
            return plain(Family.DECIMAL, "numeric");
        }
        int scale = (modifier - HEADER) << 21 >> 21;
        int precision = (modifier - HEADER) >>> 16;
        return new TargetType(Family.DECIMAL, "numeric", precision, scale);
    }

    private static TargetType plain(Family family, String name) {
        return new TargetType(family, name, UNLIMITED, UNLIMITED);
    }
}
