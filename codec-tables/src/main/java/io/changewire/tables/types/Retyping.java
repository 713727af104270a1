package io.changewire.tables.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.InvalidDate;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.RepeatedTime;
import io.changewire.internal.value.Temporals;
import io.changewire.internal.value.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives a value another type, as MySQL does in an ALTER TABLE. Where the result is in doubt, it gives none. */
public final class Retyping {
    /** The type of a value that is read by its own class or spelling, as a constant in DDL is. */
    public static final ColumnType UNTYPED = ColumnType.of(ColumnType.Kind.UNTYPED);

    private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private Retyping() {}

    /** The value under its new type, or null if the database's result is not surely known. */
    public static @Nullable Object convert(Object value, ColumnType from, ColumnType to) {
        // A string from a message without types can be base64, and a number can count days.
        boolean isPlain = value instanceof String
                ? to.kind() == ColumnType.Kind.TEXT
                : Number.class.isAssignableFrom(to.kind().javaClass());
        if (from.kind() == ColumnType.Kind.ANY && to.kind() != ColumnType.Kind.ANY && !isPlain) {
            return null;
        }
        Rewrite rewrite = Rewrite.of(from, to);
        if (rewrite == Rewrite.UNKNOWN) {
            return null;
        }
        try {
            return switch (to.kind()) {
                case INT, LONG, BIG_INTEGER, DECIMAL -> toExact(value, from, to);
                case YEAR -> toYear(value, from, to);
                case FLOAT, DOUBLE -> toFloating(value, from, to);
                case TEXT -> toText(value, from, to, rewrite);
                case BINARY -> toBinary(value, from, to);
                case ENUM -> value instanceof String text ? label(text, to) : null;
                case SET -> toSet(value, to);
                case DATE, DATETIME -> toDate(value, to);
                case TIMESTAMP -> toTimestamp(value, to);
                case TIME -> toTime(value, to);
                default -> Conversions.toKind(value, to);
            };
        } catch (DecodeException e) {
            return null;
        }
    }

    private static @Nullable Object toExact(Object value, ColumnType from, ColumnType to) {
        MySqlType declared = MySqlType.parse(to.declared());
        // A label turns into its number, and text into a BIT by its bytes.
        if (from.kind() == ColumnType.Kind.ENUM
                || (value instanceof String && declared.family() == MySqlType.Family.BIT)) {
            return null;
        }
        if (value instanceof Double number && !Double.isFinite(number)) {
            return Conversions.toKind(value, to);
        }
        BigDecimal number = Conversions.toDecimal(value, UNTYPED);
        int scale = to.kind() == ColumnType.Kind.DECIMAL ? to.scale().orElse(number.scale()) : 0;
        if (Conversions.isFloating(value)
                && (value instanceof Float || number.stripTrailingZeros().scale() > scale)) {
            return number.stripTrailingZeros().scale() <= 0 && number.abs().doubleValue() < 1e6
                    ? Conversions.toKind(number, to)
                    : null;
        }
        number = number.setScale(scale, RoundingMode.HALF_UP);
        // Outside its strict mode, MySQL clips what does not fit.
        boolean fits = !(declared.isUnsigned() && number.signum() < 0)
                && (!declared.family().isInteger() || number.toBigInteger().bitLength() <= Widening.bits(to));
        return fits ? Conversions.toKind(number, to) : null;
    }

    private static @Nullable Object toYear(Object value, ColumnType from, ColumnType to) {
        // A year of two digits gains a century, and the text '0' is 2000.
        return toExact(value, from, to) instanceof Integer year
                        && ((year > 1900 && year < 2156)
                                || (year == 0 && (value instanceof Number || value.equals("0000"))))
                ? year
                : null;
    }

    private static @Nullable Object toFloating(Object value, ColumnType from, ColumnType to) {
        if (from.kind() == ColumnType.Kind.ENUM) {
            return null;
        }
        // FLOAT(7,2) rounds to its digits.
        int digits = MySqlType.parse(to.declared()).digitsAfterPoint();
        if (digits >= 0
                && Conversions.toDecimal(value, UNTYPED).stripTrailingZeros().scale() > digits) {
            return null;
        }
        return to.kind() == ColumnType.Kind.FLOAT
                ? (Object) Conversions.toFloat(value, UNTYPED)
                : (Object) Conversions.toDouble(value, UNTYPED);
    }

    private static @Nullable String toText(Object value, ColumnType from, ColumnType to, Rewrite rewrite) {
        String text = printed(value, from);
        if (text == null || (rewrite == Rewrite.UUID && !UUID.matcher(text).matches())) {
            return null;
        }
        if (MySqlType.parse(to.declared()).family() == MySqlType.Family.CHAR) {
            int end = text.length();
            while (end > 0 && text.charAt(end - 1) == ' ') {
                end--;
            }
            text = text.substring(0, end);
        }
        return text.codePointCount(0, text.length()) <= to.length().orElse(Integer.MAX_VALUE) ? text : null;
    }

    /** The text that the database makes of a value, unless that depends on a zone, a character set or its own style. */
    private static @Nullable String printed(Object value, ColumnType from) {
        if (value instanceof byte[] bytes) {
            String text = new String(bytes, UTF_8);
            return isAscii(text) ? text : null;
        }
        MySqlType.Family family = MySqlType.parse(from.declared()).family();
        boolean inDoubt = Conversions.isFloating(value)
                || family == MySqlType.Family.TIMESTAMP
                || family == MySqlType.Family.BIT
                || from.kind() == ColumnType.Kind.TIMESTAMP;
        return inDoubt ? null : ValueText.of(value, from);
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(letter -> letter < 0x80);
    }

    private static byte @Nullable [] toBinary(Object value, ColumnType from, ColumnType to) {
        byte[] bytes;
        if (value instanceof byte[] given) {
            bytes = given;
        } else {
            String text = printed(value, from);
            // The bytes of a column's text depend on its character set.
            if (text == null || (from.kind() != ColumnType.Kind.UNTYPED && !isAscii(text))) {
                return null;
            }
            bytes = text.getBytes(UTF_8);
        }
        return bytes.length <= to.length().orElse(Integer.MAX_VALUE)
                ? MySqlType.parse(to.declared()).pad(bytes)
                : null;
    }

    private static @Nullable String label(String text, ColumnType type) {
        return type.labels().isEmpty() || type.labels().contains(text)
                ? text
                : type.labels().stream()
                        .filter(text::equalsIgnoreCase)
                        .findFirst()
                        .orElse(null);
    }

    private static @Nullable List<String> toSet(Object value, ColumnType to) {
        if (!(value instanceof String || value instanceof List)) {
            return null;
        }
        String text = ValueText.of(value, to);
        Set<@Nullable String> chosen = new HashSet<>();
        for (String part : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            chosen.add(label(part, to));
        }
        return chosen.contains(null)
                ? null
                : to.labels().stream().filter(chosen::contains).toList();
    }

    private static @Nullable Object toDate(Object value, ColumnType to) {
        if (!(value instanceof String
                || value instanceof InvalidDate
                || value instanceof LocalDate
                || value instanceof LocalDateTime)) {
            return null;
        }
        String text = ValueText.of(value);
        boolean hasTime = text.length() > Temporals.DATE_LENGTH;
        if (to.kind() == ColumnType.Kind.DATE) {
            return Temporals.parseDate(text.getBytes(UTF_8), 0, hasTime ? Temporals.DATE_LENGTH : text.length());
        }
        byte[] bytes = (hasTime ? text : text + " 00:00:00").getBytes(UTF_8);
        Object time = Temporals.parseDateTime(bytes, 0, bytes.length);
        return time instanceof LocalDateTime valid && !fitsFraction(valid.get(NANO_OF_SECOND), to) ? null : time;
    }

    /** A wall-clock time names an instant only in the zone of the session, which no event tells. */
    private static @Nullable Object toTimestamp(Object value, ColumnType to) {
        if (value instanceof Instant instant) {
            return fitsFraction(instant.get(NANO_OF_SECOND), to) ? instant : null;
        }
        return value instanceof RepeatedTime ? value : toDate(value, to) instanceof InvalidDate zero ? zero : null;
    }

    private static @Nullable Duration toTime(Object value, ColumnType to) {
        Duration time = Conversions.toDuration(value, UNTYPED);
        return fitsFraction(time.toNanosPart(), to) ? time : null;
    }

    /** MySQL rounds a fraction that is too long, and MariaDB cuts it. */
    private static boolean fitsFraction(int nanos, ColumnType type) {
        return BigDecimal.valueOf(nanos, 9).stripTrailingZeros().scale() <= Widening.fraction(type);
    }
}
