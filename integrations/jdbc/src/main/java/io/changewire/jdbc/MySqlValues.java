package io.changewire.jdbc;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.InvalidDate;
import io.changewire.internal.value.TemporalText;
import io.changewire.internal.value.Temporals;
import io.changewire.internal.value.ValueText;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * Values as the parameters that MySQL's and MariaDB's drivers pass on unchanged. A driver would move a time to the JVM's
 * zone, so times are text, and an instant is on the clocks of UTC.
 */
final class MySqlValues {
    /** MariaDB takes no offset in a literal, so only the session's zone can give the text of an instant its meaning. */
    static final String SET_UTC = "SET time_zone = '+00:00'";

    private static final int LAST_YEAR = 9999;
    private static final int FIRST_OF_YEAR = 1901;
    private static final int LAST_OF_YEAR = 2155;
    /** In 2106, where the newest MariaDB ends. The others end in 2038. */
    private static final long LAST_SECOND_OF_TIMESTAMP = 0xFFFF_FFFFL;

    private MySqlValues() {}

    /** @throws DecodeException if MySQL has no such value */
    static Object parameter(Object value, ColumnType type) {
        if (value instanceof String
                || value instanceof Long
                || value instanceof BigDecimal
                || value instanceof Integer
                || value instanceof byte[]) {
            return value;
        }
        if (value instanceof LocalDateTime time) {
            requireYear(time.getYear());
            return TemporalText.of(time, 0);
        }
        if (value instanceof Instant instant) {
            return parameter(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), type);
        }
        if (value instanceof Number floating) {
            if (!Double.isFinite(floating.doubleValue())) {
                throw new DecodeException("MySQL has no NaN and no infinite number");
            }
            // The server reads every float as a double, and a float's shortest digits are another double.
            return floating.doubleValue();
        }
        if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        if (value instanceof LocalDate date) {
            requireYear(date.getYear());
        }
        if (value instanceof InvalidDate date && date.text().endsWith("infinity")) {
            throw new DecodeException("MySQL has no infinite dates")
                    .advise("set the decoder's option invalid-dates=null to store NULL for them");
        }
        return ValueText.of(value, type);
    }

    /** The server would refuse such a value too, but its error quotes the value, and so cannot be shown. */
    static void requireRange(Object value, TargetType target) {
        boolean isOutside;
        if (value instanceof Number number && target.family() != TargetType.Family.OTHER) {
            long whole = number.longValue();
            isOutside = target.name().startsWith("year")
                    ? whole != 0 && (whole < FIRST_OF_YEAR || whole > LAST_OF_YEAR)
                    : number.doubleValue() < 0
                            && (target.name().contains("unsigned")
                                    || target.name().startsWith("bit"));
        } else if (value instanceof Instant instant) {
            isOutside = instant.getEpochSecond() < 0 || instant.getEpochSecond() > LAST_SECOND_OF_TIMESTAMP;
        } else {
            isOutside = value instanceof Duration span && !Temporals.isTime(span);
        }
        if (isOutside) {
            throw new DecodeException("the value is outside the type's range");
        }
    }

    private static void requireYear(int year) {
        if (year < 0 || year > LAST_YEAR) {
            throw new DecodeException("MySQL has no year outside 0 to " + LAST_YEAR);
        }
    }
}
