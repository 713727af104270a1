package io.changewire.jdbc;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.tables.TableColumn;
import java.util.EnumSet;
import java.util.Set;

/** The changes of type after which the target surely holds what the source does. No event tells the converted values. */
final class TargetConversions {
    private static final Set<Kind> EXACT_NUMBERS = EnumSet.of(Kind.INT, Kind.LONG, Kind.BIG_INTEGER, Kind.DECIMAL);
    private static final Set<Kind> TEXTS = EnumSet.of(Kind.TEXT, Kind.JSON, Kind.UNTYPED);

    private TargetConversions() {}

    static boolean isSure(TableColumn before, TableColumn after) {
        ColumnType from = before.type();
        ColumnType to = after.type();
        // A BIT becomes text as bytes, and not as digits.
        boolean fromNumber =
                EXACT_NUMBERS.contains(from.kind()) && from.length().isEmpty();
        return after.holdsAllOf(before)
                || switch (to.kind()) {
                    case INT, LONG, BIG_INTEGER, DECIMAL ->
                        EXACT_NUMBERS.contains(from.kind()) || from.kind() == Kind.BOOLEAN || from.kind() == Kind.TEXT;
                    case FLOAT, DOUBLE ->
                        !to.declared().contains(",")
                                && (fromNumber || from.kind() == Kind.FLOAT || from.kind() == Kind.DOUBLE);
                    // A CHAR drops the spaces at a text's end.
                    case TEXT ->
                        fromNumber
                                || (TEXTS.contains(from.kind()) && (isChar(from) || !isChar(to)))
                                || from.kind() == Kind.ENUM
                                || from.kind() == Kind.SET
                                || from.kind() == Kind.DATE;
                    case JSON -> TEXTS.contains(from.kind());
                    case ENUM -> from.kind() == Kind.ENUM;
                    case DATE -> from.kind() == Kind.DATE || from.kind() == Kind.DATETIME;
                    // MySQL rounds the digits of a second that it drops, and MariaDB cuts them.
                    case DATETIME, TIMESTAMP, TIME ->
                        (from.kind() == to.kind()
                                        && from.scale().orElse(0) <= to.scale().orElse(0))
                                || (from.kind() == Kind.DATE && to.kind() == Kind.DATETIME);
                    case BINARY -> from.kind() == Kind.BINARY && !to.declared().regionMatches(true, 0, "binary", 0, 6);
                    default -> false;
                };
    }

    private static boolean isChar(ColumnType type) {
        return MySqlType.parse(type.declared()).family() == MySqlType.Family.CHAR;
    }
}
