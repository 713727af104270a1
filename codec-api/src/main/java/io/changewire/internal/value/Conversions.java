package io.changewire.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.InvalidDate;
import io.changewire.RowImage;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the typed getters do to a value of another class: convert it if nothing is lost, and otherwise throw. */
public final class Conversions {
    private Conversions() {}

    public static Boolean toBoolean(Object value, ColumnType type) {
        if (value instanceof Boolean truth) {
            return truth;
        }
        if (isUntyped(value, type) && (value.equals("true") || value.equals("false"))) {
            return value.equals("true");
        }
        return value instanceof Integer number
                ? number != 0
                : toDecimal(value, type).signum() != 0;
    }

    public static Long toLong(Object value, ColumnType type) {
        if (value instanceof Integer || value instanceof Long) {
            return ((Number) value).longValue();
        }
        // The printed digits of a large float are not its value, so take the exact one.
        BigDecimal exact = isFloating(value) ? new BigDecimal(finite(value)) : toDecimal(value, type);
        try {
            return exact.longValueExact();
        } catch (ArithmeticException e) {
            throw new DecodeException("the value has a fraction or does not fit a long");
        }
    }

    public static Integer toInt(Object value, ColumnType type) {
        return (int) Fit.toInteger(value, type, Integer.SIZE, "an int");
    }

    public static Float toFloat(Object value, ColumnType type) {
        Number number = toNumber(value, type);
        if (Float.isInfinite(number.floatValue()) && !(isFloating(number) && Double.isInfinite(number.doubleValue()))) {
            throw new DecodeException("the value does not fit a float");
        }
        return number.floatValue();
    }

    public static Double toDouble(Object value, ColumnType type) {
        Number number = toNumber(value, type);
        if (Double.isInfinite(number.doubleValue()) && !isFloating(number)) {
            throw new DecodeException("the value does not fit a double");
        }
        return number.doubleValue();
    }

    public static BigDecimal toDecimal(Object value, ColumnType type) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        if (value instanceof Integer || value instanceof Long) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        if (isFloating(value)) {
            finite(value);
            return new BigDecimal(ValueText.of(value));
        }
        // Where numbers are numbers, a string of digits can be base64, which is how Debezium spells a DECIMAL.
        if (type.kind() == Kind.ANY && value instanceof String digits && digits.indexOf('.') < 0) {
            throw new DecodeException("the value is a string, not a number");
        }
        byte[] text = untypedText(value, type, "a number");
        return Decimals.parse(text, 0, text.length);
    }

    public static byte[] toBytes(Object value, ColumnType type) {
        if (isUntyped(value, type)) {
            throw new DecodeException("the message declares no type, so its spelling of binary values is unknown")
                    .advise("read it as text, and decode that as its producer encoded it");
        }
        return value instanceof String text ? text.getBytes(UTF_8) : cast(value, byte[].class, type);
    }

    public static LocalDate toDate(Object value, ColumnType type) {
        if (isUntyped(value, type)) {
            byte[] text = untypedText(value, type, "a date");
            return cast(Temporals.parseDate(text, 0, text.length), LocalDate.class, type);
        }
        return cast(value, LocalDate.class, type);
    }

    public static LocalDateTime toDateTime(Object value, ColumnType type) {
        if (value instanceof Instant instant) {
            return LocalDateTime.ofInstant(instant, type.zone());
        }
        if (value instanceof RepeatedTime time) {
            return time.wallClock();
        }
        if (isUntyped(value, type)) {
            byte[] text = untypedText(value, type, "a date and time");
            return cast(Temporals.parseDateTime(text, 0, text.length), LocalDateTime.class, type);
        }
        return cast(value, LocalDateTime.class, type);
    }

    public static Instant toInstant(Object value, ColumnType type) {
        if (value instanceof LocalDateTime) {
            boolean timestamp = type.declared().regionMatches(true, 0, "timestamp", 0, 9);
            throw timestamp
                    ? new DecodeException("the producer printed this TIMESTAMP in its own time zone, without naming it")
                            .advise("set the option time-zone to the zone of the producer's JVM")
                    : new DecodeException("a DATETIME is a wall-clock time, not an instant, whatever the time-zone");
        }
        if (isUntyped(value, type)) {
            try {
                return OffsetDateTime.parse(((String) value).replace(' ', 'T')).toInstant();
            } catch (DateTimeException e) {
                throw new DecodeException("the text is not a date and time with an offset from UTC");
            }
        }
        return cast(value, Instant.class, type);
    }

    public static Duration toDuration(Object value, ColumnType type) {
        if (value instanceof Duration duration) {
            return duration;
        }
        byte[] text = untypedText(value, type, "a Duration");
        return Temporals.parseTime(text, 0, text.length);
    }

    public static List<?> toList(Object value, ColumnType type) {
        return cast(value, List.class, type);
    }

    public static RowImage toRow(Object value, ColumnType type) {
        return cast(value, RowImage.class, type);
    }

    /** The value as the class that the JDBC standard names for it, or as text if it names none. */
    public static Object toJdbc(Object value, ColumnType type) {
        if (value instanceof Duration span && !span.isNegative() && span.toDays() == 0) {
            return LocalTime.ofNanoOfDay(span.toNanos());
        }
        if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        boolean noJdbcClass = value instanceof Duration
                || value instanceof InvalidDate
                || value instanceof List
                || value instanceof Map
                || value instanceof RowImage;
        return noJdbcClass ? ValueText.of(value, type) : value;
    }

    /** A builder's value, as the class that its column's kind promises. */
    public static Object toKind(Object value, ColumnType type) {
        Kind kind = type.kind();
        if ((value instanceof InvalidDate && kind.hasDate())
                || (value instanceof RepeatedTime && kind == Kind.TIMESTAMP)
                || (value instanceof Double number && !Double.isFinite(number) && kind == Kind.DECIMAL)) {
            return value;
        }
        if (value instanceof Integer || value instanceof Long || value instanceof BigDecimal) {
            if (kind == Kind.DECIMAL || kind == Kind.BIG_INTEGER) {
                int scale = kind == Kind.DECIMAL ? type.scale().orElse(-1) : 0;
                return Fit.toDecimal(value, type, type.precision().orElse(-1), scale);
            }
            if (kind == Kind.LONG) {
                return toLong(value, type);
            }
            if (kind.javaClass() == Integer.class) {
                return toInt(value, type);
            }
        }
        if (!kind.javaClass().isInstance(value)) {
            throw new DecodeException(
                    "a column of type " + type + " takes a " + kind.javaClass().getSimpleName() + ", not a "
                            + value.getClass().getSimpleName());
        }
        return value;
    }

    /** The getters that do read a value. The errors here name none, since engines and the binder show them too. */
    public static String gettersOf(@Nullable Object value) {
        if (value instanceof Number) {
            return isFloating(value) ? "getDouble" : value instanceof Long ? "getLong" : "getDecimal";
        }
        return value instanceof LocalDateTime ? "getDateTime" : "get or getString";
    }

    private static Number toNumber(Object value, ColumnType type) {
        return value instanceof Number number ? number : toDecimal(value, type);
    }

    public static boolean isFloating(Object value) {
        return value instanceof Double || value instanceof Float;
    }

    private static double finite(Object floating) {
        double value = ((Number) floating).doubleValue();
        if (!Double.isFinite(value)) {
            throw new DecodeException("the value is NaN or infinite");
        }
        return value;
    }

    private static boolean isUntyped(Object value, ColumnType type) {
        return value instanceof String && (type.kind() == Kind.UNTYPED || type.kind() == Kind.ANY);
    }

    private static byte[] untypedText(Object value, ColumnType type, String wanted) {
        if (!isUntyped(value, type)) {
            throw mismatch(type, wanted);
        }
        return ((String) value).getBytes(UTF_8);
    }

    private static <T> T cast(Object value, Class<T> wanted, ColumnType type) {
        if (wanted.isInstance(value)) {
            return wanted.cast(value);
        }
        if (value instanceof InvalidDate) {
            DecodeException invalid = new DecodeException("the value is a zero or impossible date");
            throw type.kind().hasDate() ? invalid.advise("set invalid-dates=null to read such dates as NULL") : invalid;
        }
        throw mismatch(type, "a " + wanted.getSimpleName());
    }

    private static DecodeException mismatch(ColumnType type, String wanted) {
        return new DecodeException("a value of type " + type + " cannot be read as " + wanted);
    }
}
