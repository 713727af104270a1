package io.changewire.json.bind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.util.ClassUtil;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a cell becomes each scalar class: without loss, or not at all. */
final class Scalars {
    /** Reads a cell that is not NULL. */
    @FunctionalInterface
    interface Reader {
        @Nullable
        Object read(RowImage row, int column, Times times);
    }

    static final Map<Class<?>, Reader> READERS = readers();

    private Scalars() {}

    static boolean isTime(Class<?> type) {
        return Stream.of(TemporalAccessor.class, TemporalAmount.class, Date.class, Calendar.class)
                .anyMatch(family -> family.isAssignableFrom(type));
    }

    private static Map<Class<?>, Reader> readers() {
        Map<Class<?>, Reader> readers = new HashMap<>();
        readers.put(Boolean.class, (row, column, times) -> row.getBoolean(column));
        readers.put(Character.class, (row, column, times) -> character(requireNonNull(row.getString(column))));
        readers.put(Byte.class, (row, column, times) -> (byte) whole(row, column, Byte.SIZE, "a byte"));
        readers.put(Short.class, (row, column, times) -> (short) whole(row, column, Short.SIZE, "a short"));
        readers.put(Integer.class, (row, column, times) -> (int) whole(row, column, Integer.SIZE, "an int"));
        readers.put(Long.class, (row, column, times) -> row.getLong(column));
        readers.put(Float.class, (row, column, times) -> keepingDigits(row.getFloat(column), row, column));
        readers.put(Double.class, (row, column, times) -> keepingDigits(row.getDouble(column), row, column));
        Map.copyOf(readers).forEach((boxed, reader) -> readers.put(ClassUtil.primitiveType(boxed), reader));

        readers.put(String.class, (row, column, times) -> row.getString(column));
        readers.put(BigDecimal.class, (row, column, times) -> row.getDecimal(column));
        readers.put(BigInteger.class, (row, column, times) -> bigInteger(requireNonNull(row.getDecimal(column))));

        readers.put(Year.class, (row, column, times) -> Year.of((int) whole(row, column, 30, "a Year")));
        readers.put(Duration.class, (row, column, times) -> times.duration(row, column));
        readers.put(LocalTime.class, (row, column, times) -> times.timeOfDay(row, column));
        readers.put(LocalDate.class, (row, column, times) -> times.date(row, column));
        readers.put(LocalDateTime.class, (row, column, times) -> times.dateTime(row, column));
        readers.put(ZonedDateTime.class, (row, column, times) -> times.zoned(row, column));
        readers.put(
                OffsetDateTime.class,
                (row, column, times) -> times.zoned(row, column).toOffsetDateTime());
        readers.put(
                Instant.class, (row, column, times) -> times.zoned(row, column).toInstant());

        readers.put(
                Date.class,
                (row, column, times) ->
                        Date.from(inMillis(times.zoned(row, column)).toInstant()));
        readers.put(Calendar.class, (row, column, times) -> GregorianCalendar.from(inMillis(times.zoned(row, column))));
        readers.put(GregorianCalendar.class, requireNonNull(readers.get(Calendar.class)));
        readers.put(
                Timestamp.class,
                (row, column, times) -> Timestamp.from(times.zoned(row, column).toInstant()));
        readers.put(
                java.sql.Date.class,
                (row, column, times) ->
                        readingBack(times.date(row, column), java.sql.Date::valueOf, java.sql.Date::toLocalDate));
        readers.put(
                Time.class,
                (row, column, times) -> readingBack(times.timeOfDay(row, column), Time::valueOf, Time::toLocalTime));
        return Map.copyOf(readers);
    }

    private static char character(String text) {
        if (text.length() != 1) {
            throw new DecodeException("the text is not one char long");
        }
        return text.charAt(0);
    }

    private static long whole(RowImage row, int column, int bits, String wanted) {
        long value = row.getLong(column);
        if (value << -bits >> -bits != value) {
            throw new DecodeException("the value does not fit " + wanted);
        }
        return value;
    }

    private static BigInteger bigInteger(BigDecimal value) {
        try {
            return value.toBigIntegerExact();
        } catch (ArithmeticException e) {
            throw new DecodeException("the value has a fraction").advise("use BigDecimal");
        }
    }

    /** The nearest float or double, if it gives the value back when rounded to as many digits. */
    private static Number keepingDigits(Number nearest, RowImage row, int column) {
        Object value = row.get(column);
        if ((value instanceof Float || value instanceof Double)
                && Double.compare(((Number) value).doubleValue(), nearest.doubleValue()) == 0) {
            return nearest;
        }
        BigDecimal digits = requireNonNull(row.getDecimal(column)).stripTrailingZeros();
        if (new BigDecimal(nearest.doubleValue())
                        .round(new MathContext(digits.precision()))
                        .compareTo(digits)
                != 0) {
            throw new DecodeException("the value has more digits than a "
                            + nearest.getClass().getSimpleName() + " holds")
                    .advise("use BigDecimal");
        }
        return nearest;
    }

    private static ZonedDateTime inMillis(ZonedDateTime time) {
        if (time.getNano() % 1_000_000 != 0) {
            throw new DecodeException(
                            "the value has a fraction of a millisecond, which a Date or a Calendar would lose")
                    .advise("use Instant, LocalDateTime or java.sql.Timestamp");
        }
        return time;
    }

    private static <V, J> J readingBack(V value, Function<V, J> toJdbc, Function<J, V> back) {
        J converted = toJdbc.apply(value);
        if (!back.apply(converted).equals(value)) {
            throw new DecodeException("JDBC's class cannot hold the value")
                    .advise("use " + value.getClass().getSimpleName());
        }
        return converted;
    }
}
