package io.changewire.tables;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.ValueText;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Reads a row's value as the type that its table has, where the message declared another type or none. */
final class Spellings {
    private static final ColumnType TEXT = ColumnType.of(ColumnType.Kind.UNTYPED);

    private Spellings() {}

    /** The same value under the table's type, or null if the message's spelling is in doubt or the value does not fit. */
    static @Nullable Object read(Object value, ColumnType from, ColumnType to, String format) {
        boolean isUntyped = from.kind() == ColumnType.Kind.ANY || from.kind() == ColumnType.Kind.UNTYPED;
        boolean isMaxwell = isUntyped && format.equals("maxwell-json");
        try {
            return switch (to.kind()) {
                case INT, LONG, BIG_INTEGER, DECIMAL, YEAR -> exact(value, from, to);
                case FLOAT -> Conversions.toFloat(value, from);
                case DOUBLE -> Conversions.toDouble(value, from);
                case TEXT, UNTYPED ->
                    value instanceof String || value instanceof Number ? ValueText.of(value, from) : null;
                case JSON ->
                    value instanceof String text ? json(text, isMaxwell) : isUntyped ? ValueText.of(value) : null;
                case ENUM ->
                    to.labels().isEmpty() || to.labels().contains(value) || value.equals("")
                            ? Conversions.toKind(value, to)
                            : null;
                case BINARY ->
                    isMaxwell && value instanceof String text
                            ? Retyping.convert(Base64.getDecoder().decode(text), TEXT, to)
                            : null;
                case TIMESTAMP ->
                    isMaxwell && value instanceof String
                            ? inUtc(value, to)
                            : isUntyped ? Conversions.toInstant(value, from) : null;
                case DATE, DATETIME, TIME, SET -> isUntyped ? Retyping.convert(value, TEXT, to) : null;
                default -> Conversions.toKind(value, to);
            };
        } catch (DecodeException | IllegalArgumentException e) {
            return null;
        }
    }

    private static @Nullable Object exact(Object value, ColumnType from, ColumnType to) {
        if (value instanceof Double number && !Double.isFinite(number)) {
            return Conversions.toKind(value, to);
        }
        BigDecimal number = Conversions.toDecimal(value, from.kind() == ColumnType.Kind.TEXT ? TEXT : from);
        // Debezium and Maxwell let some large unsigned numbers overflow.
        return number.signum() < 0 && MySqlType.parse(to.declared()).isUnsigned()
                ? null
                : Conversions.toKind(number, to);
    }

    /** Maxwell embeds JSON, so without its type a JSON string has lost its quotes. */
    private static @Nullable String json(String text, boolean isMaxwell) {
        return !isMaxwell || text.startsWith("{") || text.startsWith("[") ? text : null;
    }

    private static @Nullable Object inUtc(Object text, ColumnType to) {
        Object time =
                Retyping.convert(text, TEXT, MySqlType.parse(to.declared()).columnType(null));
        return time instanceof LocalDateTime utc ? utc.toInstant(ZoneOffset.UTC) : time;
    }
}
