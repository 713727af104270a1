package io.changewire.tables.types;

import static java.util.Locale.ROOT;

import io.changewire.ColumnType;
import io.changewire.internal.mysql.MySqlType;
import java.math.BigInteger;
import java.util.HashSet;

/** Whether one type holds every value of another. A bound that a type does not declare is taken to be no bound. */
public final class Widening {
    private static final int NO_BOUND = Integer.MAX_VALUE;

    private Widening() {}

    public static boolean holds(ColumnType wide, ColumnType narrow) {
        if (wide.equals(narrow)) {
            return true;
        }
        ColumnType.Kind from = narrow.kind();
        boolean isSameKind = wide.kind() == from;
        boolean isInteger = isInteger(narrow);
        return switch (wide.kind()) {
            case INT, LONG, BIG_INTEGER ->
                isInteger && bits(wide) >= bits(narrow) && (isUnsigned(narrow) || !isUnsigned(wide));
            case DECIMAL ->
                (isInteger || isSameKind)
                        && wholeDigits(wide) >= wholeDigits(narrow)
                        && wide.scale().orElse(NO_BOUND)
                                >= (isInteger ? 0 : narrow.scale().orElse(NO_BOUND));
            case DOUBLE -> isSameKind || from == ColumnType.Kind.FLOAT || from == ColumnType.Kind.INT;
            case TEXT, BINARY ->
                (isSameKind || (wide.kind() == ColumnType.Kind.TEXT && from == ColumnType.Kind.ENUM))
                        && length(wide) >= length(narrow);
            case DATETIME, TIMESTAMP, TIME -> isSameKind && fraction(wide) >= fraction(narrow);
            case ENUM, SET -> isSameKind && new HashSet<>(wide.labels()).containsAll(narrow.labels());
            case ARRAY, MAP ->
                isSameKind
                        && (wide.element().isEmpty()
                                || narrow.element()
                                        .filter(element -> holds(wide.element().get(), element))
                                        .isPresent());
            case ANY -> true;
            default -> isSameKind;
        };
    }

    /** Whether the database rounds values to narrow a column so. In other cases it refuses a value that does not fit. */
    public static boolean rounds(ColumnType from, ColumnType to) {
        return switch (from.kind()) {
            case DECIMAL ->
                isInteger(to)
                        ? from.scale().orElse(0) > 0
                        : isExact(to)
                                && to.scale().orElse(NO_BOUND) < from.scale().orElse(NO_BOUND);
            case DOUBLE -> to.kind() == ColumnType.Kind.FLOAT || isInteger(to);
            case DATETIME, TIMESTAMP, TIME ->
                to.kind() == from.kind()
                        && (from.scale().isPresent() || !from.declared().isEmpty())
                        && fraction(to) < fraction(from);
            default -> false;
        };
    }

    public static boolean isInteger(ColumnType type) {
        return isExact(type) && type.kind() != ColumnType.Kind.DECIMAL;
    }

    public static boolean isExact(ColumnType type) {
        return switch (type.kind()) {
            case INT, LONG, BIG_INTEGER, DECIMAL -> true;
            default -> false;
        };
    }

    /** The digits of a second. MySQL's types have none unless they say so. */
    public static int fraction(ColumnType type) {
        return type.scale().orElse(type.declared().isEmpty() ? 9 : 0);
    }

    /** The bits of an integer, without that of its sign. */
    public static int bits(ColumnType type) {
        MySqlType declared = MySqlType.parse(type.declared());
        if (declared.family().isInteger() || declared.family() == MySqlType.Family.BIT) {
            return declared.bits() - (declared.isUnsigned() ? 0 : 1);
        }
        return type.kind() == ColumnType.Kind.INT ? 31 : type.kind() == ColumnType.Kind.LONG ? 63 : 64;
    }

    private static boolean isUnsigned(ColumnType type) {
        return MySqlType.parse(type.declared()).isUnsigned();
    }

    public static int wholeDigits(ColumnType type) {
        if (type.kind() != ColumnType.Kind.DECIMAL) {
            return BigInteger.ONE.shiftLeft(bits(type)).toString().length();
        }
        return type.precision().isEmpty()
                ? NO_BOUND
                : type.precision().getAsInt() - type.scale().orElse(0);
    }

    private static long length(ColumnType type) {
        if (type.kind() == ColumnType.Kind.ENUM) {
            return type.labels().stream().mapToInt(String::length).max().orElse(NO_BOUND);
        }
        return type.length()
                .orElse(
                        switch (type.declared().toLowerCase(ROOT)) {
                            case "tinytext", "tinyblob" -> 0xFF;
                            case "text", "blob" -> 0xFFFF;
                            case "mediumtext", "mediumblob" -> 0xFFFFFF;
                            default -> NO_BOUND;
                        });
    }
}
