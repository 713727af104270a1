package io.changewire.tables.types;

import static io.changewire.tables.types.Retyping.UNTYPED;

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
public final class Spellings {
    private Spellings() {}

    public static boolean isUntyped(ColumnType type) {
        return type.kind() == ColumnType.Kind.ANY || type.kind() == ColumnType.Kind.UNTYPED;
    }

    /** The same value under the table's type, or null if the message's spelling is in doubt or the value does not fit. */
    public static @Nullable Object read(Object value, ColumnType from, ColumnType to, String format) {
        boolean isUntyped = isUntyped(from);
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
                            ? Retyping.convert(Base64.getDecoder().decode(text), UNTYPED, to)
                            : null;
                case TIMESTAMP ->
                    isMaxwell && value instanceof String
                            ? inUtc(value, to)
                            : isUntyped ? Conversions.toInstant(value, from) : null;
                case DATE, DATETIME, TIME, SET -> isUntyped ? Retyping.convert(value, UNTYPED, to) : null;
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
        BigDecimal number = Conversions.toDecimal(value, from.kind() == ColumnType.Kind.TEXT ? UNTYPED : from);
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
                Retyping.convert(text, UNTYPED, MySqlType.parse(to.declared()).columnType(null));
        return time instanceof LocalDateTime utc ? utc.toInstant(ZoneOffset.UTC) : time;
    }
}
