package io.changewire.tables;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.ValueText;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Reads a row's value as the type that its table has, where the message declared another type or none. */
final class Spellings {
    private Spellings() {}

    /** The same value under the table's type, or null if the message's spelling is in doubt or the value does not fit. */
    static @Nullable Object read(Object value, ColumnType from, ColumnType to, String format) {
        boolean isUntyped = from.kind() == ColumnType.Kind.ANY || from.kind() == ColumnType.Kind.UNTYPED;
        boolean isMaxwell = isUntyped && format.equals("maxwell-json");
        try {
            return switch (to.kind()) {
                case INT, LONG, BIG_INTEGER, DECIMAL, YEAR ->
                    Conversions.toKind(
                            Conversions.isFloating(value) && !Double.isFinite(((Number) value).doubleValue())
                                    ? value
                                    : Conversions.toDecimal(
                                            value,
                                            from.kind() == ColumnType.Kind.TEXT
                                                    ? ColumnType.of(ColumnType.Kind.UNTYPED)
                                                    : from),
                            to);
                case FLOAT -> Conversions.toFloat(value, from);
                case DOUBLE -> Conversions.toDouble(value, from);
                case TEXT, UNTYPED ->
                    value instanceof String || value instanceof Number ? ValueText.of(value, from) : null;
                case JSON -> value instanceof String && !isMaxwell ? value : null;
                case ENUM -> value instanceof String ? value : null;
                case BINARY ->
                    isMaxwell && value instanceof String text
                            ? Retyping.convert(Base64.getDecoder().decode(text), from, to)
                            : null;
                case TIMESTAMP ->
                    isMaxwell && value instanceof String
                            ? inUtc(value, from, to)
                            : isUntyped ? Conversions.toInstant(value, from) : null;
                case DATE, DATETIME, TIME, SET -> isUntyped ? Retyping.convert(value, from, to) : null;
                default -> Conversions.toKind(value, to);
            };
        } catch (DecodeException | IllegalArgumentException e) {
            return null;
        }
    }

    private static @Nullable Object inUtc(Object text, ColumnType from, ColumnType to) {
        Object time =
                Retyping.convert(text, from, MySqlType.parse(to.declared()).columnType(null));
        return time instanceof LocalDateTime utc ? utc.toInstant(ZoneOffset.UTC) : time;
    }
}
