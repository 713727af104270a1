package io.changewire.internal.value;

import io.changewire.internal.bytes.Digits;
import io.changewire.internal.bytes.Utf8;
import java.time.Duration;
import java.time.LocalDateTime;

/** Prints dates and times as MySQL does. It writes bytes, since a {@code StringBuilder} takes three times as long. */
public final class TemporalText {
    private static final int NANO_DIGITS = 9;
    private static final int LONGEST = Temporals.DATETIME_LENGTH + 1 + NANO_DIGITS;
    private static final int MINUTES_AT = "2024-02-29 12".length();

    private TemporalText() {}

    /** The text of a date and time, with {@code scale} digits of fraction, or as many more as the value needs. */
    public static String of(LocalDateTime time, int scale) {
        byte[] text = new byte[LONGEST];
        int end = putFromMinutes(text, time.getMinute(), time.getSecond(), time.getNano(), scale);
        putPair(text, 10, ' ', time.getHour());
        int year = time.getYear();
        if (year < 0 || year > 9999) {
            return time.toLocalDate() + Utf8.ascii(text, Temporals.DATE_LENGTH, end - Temporals.DATE_LENGTH);
        }
        putDigits(text, 0, 4, year);
        putPair(text, 4, '-', time.getMonthValue());
        putPair(text, 7, '-', time.getDayOfMonth());
        return Utf8.ascii(text, 0, end);
    }

    /** The text of a TIME, with {@code scale} digits of fraction, or as many more as the value needs. */
    public static String of(Duration time, int scale) {
        Duration size = time.abs();
        byte[] text = new byte[LONGEST];
        int end = putFromMinutes(text, size.toMinutesPart(), size.toSecondsPart(), size.toNanosPart(), scale);
        long hours = size.toHours();
        return (time.isNegative() ? "-" : "")
                + (hours < 10 ? "0" : "")
                + hours
                + Utf8.ascii(text, MINUTES_AT, end - MINUTES_AT);
    }

    /** Writes what follows the hour, at its place in a date and time, and returns where that ends. */
    private static int putFromMinutes(byte[] text, int minute, int second, int nanos, int scale) {
        putPair(text, MINUTES_AT, ':', minute);
        putPair(text, MINUTES_AT + 3, ':', second);
        int digits = Math.min(scale, NANO_DIGITS);
        while (nanos != 0 && nanos % Digits.powerOfTen(NANO_DIGITS - digits) != 0) {
            digits++;
        }
        if (digits == 0) {
            return Temporals.DATETIME_LENGTH;
        }
        text[Temporals.DATETIME_LENGTH] = '.';
        putDigits(text, Temporals.DATETIME_LENGTH + 1, NANO_DIGITS, nanos);
        return Temporals.DATETIME_LENGTH + 1 + digits;
    }

    private static void putPair(byte[] text, int at, char separator, int value) {
        text[at] = (byte) separator;
        putDigits(text, at + 1, 2, value);
    }

    private static void putDigits(byte[] text, int at, int count, int value) {
        for (int place = at + count - 1, rest = value; place >= at; place--, rest /= 10) {
            text[place] = (byte) ('0' + rest % 10);
        }
    }
}
