package io.changewire.internal.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.changewire.DecodeException;
import io.changewire.InvalidDate;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.bytes.Digits;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellReader;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Dates and times in MySQL's spelling. {@code DateTimeFormatter} is twenty times slower, and rejects zero dates. */
public final class Temporals {
    public static final int DATE_LENGTH = "2024-02-29".length();
    public static final int DATETIME_LENGTH = "2024-02-29 12:34:56".length();
    public static final long MICROS_PER_DAY = 86_400_000_000L;

    private static final long DAYS_FROM_MARCH_OF_YEAR_MINUS_400 = 719_469 + 146_097;
    private static final int MAX_FRACTION_DIGITS = 9;
    private static final Duration LONGEST_TIME = Duration.ofHours(839);

    private static final long YEAR_AND_MONTH = pattern("0000-00-");
    private static final long YEAR_AND_MONTH_LIMITS = limits("0000-00-");
    private static final long MONTH_AND_DAY = pattern("00-00-00");
    private static final long CLOCK = pattern("00:00:00");
    private static final long THREE_PAIRS_LIMITS = limits("00:00:00");

    private Temporals() {}

    private static long pattern(String text) {
        return Bytes.word(text.getBytes(US_ASCII), 0);
    }

    /** What, added to a word's distances from the pattern, sets the top bit of each byte that does not match it. */
    private static long limits(String pattern) {
        return pattern(pattern.replaceAll("[^0]", "\u007F").replace('0', (char) (0x80 - 10)));
    }

    private static long mismatches(byte[] bytes, int offset, long pattern, long limits) {
        long distances = Bytes.word(bytes, offset) ^ pattern;
        return ((distances + limits) | distances) & Bytes.HIGH_BITS;
    }

    private static long dateMismatches(byte[] bytes, int offset) {
        return mismatches(bytes, offset, YEAR_AND_MONTH, YEAR_AND_MONTH_LIMITS)
                | mismatches(bytes, offset + 2, MONTH_AND_DAY, THREE_PAIRS_LIMITS);
    }

    /** Whether the text has the form of a date. It need not be one that exists. */
    public static boolean isDate(byte[] bytes, int offset, int length) {
        return length == DATE_LENGTH && dateMismatches(bytes, offset) == 0;
    }

    /** Whether the text has the form of a date and time, with a space or a T between them and any fraction. */
    public static boolean isDateTime(byte[] bytes, int offset, int length) {
        return length >= DATETIME_LENGTH
                && startsWithDateTime(bytes, offset)
                && nanos(bytes, offset + DATETIME_LENGTH, length - DATETIME_LENGTH) >= 0;
    }

    private static boolean startsWithDateTime(byte[] bytes, int offset) {
        return (dateMismatches(bytes, offset) | mismatches(bytes, offset + 11, CLOCK, THREE_PAIRS_LIMITS)) == 0
                && (bytes[offset + DATE_LENGTH] == ' ' || bytes[offset + DATE_LENGTH] == 'T');
    }

    /** The year of text that has the form of a date. */
    public static int year(byte[] bytes, int offset) {
        return pair(bytes, offset) * 100 + pair(bytes, offset + 2);
    }

    /** A {@link LocalDate}, or an {@link InvalidDate}. */
    public static Object parseDate(byte[] bytes, int offset, int length) {
        if (!isDate(bytes, offset, length)) {
            throw new DecodeException("the value is not a date of the form YYYY-MM-DD");
        }
        LocalDate date = date(bytes, offset);
        return date != null ? date : new InvalidDate(Utf8.ascii(bytes, offset, length));
    }

    /** A {@link LocalDateTime}, or an {@link InvalidDate}. */
    public static Object parseDateTime(byte[] bytes, int offset, int length) {
        if (!isDateTime(bytes, offset, length)) {
            throw new DecodeException("the value is not a date and time of the form YYYY-MM-DD hh:mm:ss");
        }
        LocalDate date = date(bytes, offset);
        int hour = pair(bytes, offset + 11);
        int minute = pair(bytes, offset + 14);
        int second = pair(bytes, offset + 17);
        if (date == null || hour > 23 || minute > 59 || second > 59) {
            return new InvalidDate(Utf8.ascii(bytes, offset, length));
        }
        int nanos = nanos(bytes, offset + DATETIME_LENGTH, length - DATETIME_LENGTH);
        return LocalDateTime.of(date, LocalTime.of(hour, minute, second, nanos));
    }

    /** The instant of a date and time in UTC; null if the text has another form, or the time does not exist. */
    public static @Nullable Instant parseUtc(byte[] bytes, int offset, int length) {
        long seconds = epochSecond(bytes, offset, length);
        int nanos =
                seconds == CellReader.NO_LONG ? -1 : nanos(bytes, offset + DATETIME_LENGTH, length - DATETIME_LENGTH);
        return nanos < 0 ? null : Instant.ofEpochSecond(seconds, nanos);
    }

    /** The microseconds from 1970 to a date and time; {@link CellReader#NO_LONG} if it is none, or is finer. */
    public static long localMicros(byte[] bytes, int offset, int length) {
        long seconds = epochSecond(bytes, offset, length);
        int nanos =
                seconds == CellReader.NO_LONG ? -1 : nanos(bytes, offset + DATETIME_LENGTH, length - DATETIME_LENGTH);
        return nanos % 1000 != 0 ? CellReader.NO_LONG : seconds * 1_000_000 + nanos / 1000;
    }

    /** The microseconds from 1970 to a date; {@link CellReader#NO_LONG} if it is none. */
    public static long dateMicros(byte[] bytes, int offset, int length) {
        long day = isDate(bytes, offset, length) ? epochDay(bytes, offset) : CellReader.NO_LONG;
        return day == CellReader.NO_LONG ? day : day * MICROS_PER_DAY;
    }

    private static long epochSecond(byte[] bytes, int offset, int length) {
        if (length < DATETIME_LENGTH || !startsWithDateTime(bytes, offset)) {
            return CellReader.NO_LONG;
        }
        long day = epochDay(bytes, offset);
        long clock = pairs(bytes, offset + 11, CLOCK);
        int hour = (byte) clock;
        int minute = (byte) (clock >>> 24);
        int second = (byte) (clock >>> 48);
        return day == CellReader.NO_LONG || hour > 23 || minute > 59 || second > 59
                ? CellReader.NO_LONG
                : day * 86_400 + hour * 3600L + minute * 60L + second;
    }

    /** The three pairs of digits in a word that matches the pattern, as its bytes 0, 3 and 6. */
    private static long pairs(byte[] bytes, int offset, long pattern) {
        long digits = Bytes.word(bytes, offset) ^ pattern;
        return digits * 10 + (digits >>> 8);
    }

    /** Years start in March, so that the leap day comes last, and five months from then on always have 153 days. */
    private static long epochDay(byte[] bytes, int offset) {
        long date = pairs(bytes, offset + 2, MONTH_AND_DAY);
        int year = pair(bytes, offset) * 100 + (byte) date;
        int month = (byte) (date >>> 24);
        int day = (byte) (date >>> 48);
        if (!exists(year, month, day)) {
            return CellReader.NO_LONG;
        }
        int isEarly = (month - 3) >>> 31;
        // Counted from the year -400, so that no division has a negative dividend.
        int years = year + 400 - isEarly;
        int days = years * 365 + (years >> 2) - years / 100 + years / 400 + (153 * (month - 3 + 12 * isEarly) + 2) / 5;
        return days + day - DAYS_FROM_MARCH_OF_YEAR_MINUS_400;
    }

    /** A TIME, such as {@code -838:59:59} or {@code 00:00:00.010}. */
    public static Duration parseTime(byte[] bytes, int offset, int length) {
        long nanos = timeNanos(bytes, offset, length);
        if (nanos == CellReader.NO_LONG) {
            throw new DecodeException("the value is not a time from -838:59:59 to 838:59:59");
        }
        return Duration.ofNanos(nanos);
    }

    /** The nanoseconds of a TIME; {@link CellReader#NO_LONG} if it is none. */
    public static long timeNanos(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int first = offset + Decimals.signLength(bytes, offset, length);
        int colon = Digits.skip(bytes, first, end);
        if (colon > first && colon - first <= 3 && end - colon >= 6 && bytes[colon] == ':' && bytes[colon + 3] == ':') {
            long minutes = Digits.parse(bytes, colon + 1, 2);
            long seconds = Digits.parse(bytes, colon + 4, 2);
            int nanos = nanos(bytes, colon + 6, end - colon - 6);
            long hours = Digits.parse(bytes, first, colon - first);
            if ((minutes | seconds | nanos) >= 0 && minutes < 60 && seconds < 60 && hours < LONGEST_TIME.toHours()) {
                long time = (hours * 3600 + minutes * 60 + seconds) * 1_000_000_000 + nanos;
                return first > offset ? -time : time;
            }
        }
        return CellReader.NO_LONG;
    }

    /**
     * The days from 1970 to a {@link LocalDate}; or the units of a {@link Duration}, or from 1970 to an {@link Instant}
     * or to a {@link LocalDateTime} in UTC.
     *
     * @throws ArithmeticException if the value is finer than the unit, or the count does not fit a long
     */
    public static long count(Object value, ChronoUnit unit) {
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        }
        Duration span = value instanceof Duration given
                ? given
                : sinceEpoch(value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : (Instant) value);
        long nanosPerUnit = unit.getDuration().toNanos();
        if (span.getNano() % nanosPerUnit != 0) {
            throw new ArithmeticException("The value is finer than its unit");
        }
        // Rounded towards zero, the seconds overflow only if the count does.
        long borrowed = span.isNegative() ? 1 : 0;
        long unitsPerSecond = 1_000_000_000 / nanosPerUnit;
        return Math.addExact(
                Math.multiplyExact(span.getSeconds() + borrowed, unitsPerSecond),
                span.getNano() / nanosPerUnit - borrowed * unitsPerSecond);
    }

    private static Duration sinceEpoch(Instant instant) {
        return Duration.ofSeconds(instant.getEpochSecond(), instant.getNano());
    }

    /** Whether MySQL's TIME can hold the span. */
    public static boolean isTime(Duration span) {
        return span.abs().compareTo(LONGEST_TIME) < 0;
    }

    private static @Nullable LocalDate date(byte[] bytes, int offset) {
        int year = year(bytes, offset);
        int month = pair(bytes, offset + 5);
        int day = pair(bytes, offset + 8);
        return exists(year, month, day) ? LocalDate.of(year, month, day) : null;
    }

    private static boolean exists(int year, int month, int day) {
        return month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    }

    private static int pair(byte[] bytes, int offset) {
        return (bytes[offset] - '0') * 10 + bytes[offset + 1] - '0';
    }

    /** The value of nothing, or of a point and its digits; -1 for anything else. */
    private static int nanos(byte[] bytes, int offset, int length) {
        if (length == 0) {
            return 0;
        }
        long digits = bytes[offset] == '.' && length <= 1 + MAX_FRACTION_DIGITS
                ? Digits.parse(bytes, offset + 1, length - 1)
                : -1;
        return digits < 0 ? -1 : (int) (digits * Digits.powerOfTen(1 + MAX_FRACTION_DIGITS - length));
    }
}
