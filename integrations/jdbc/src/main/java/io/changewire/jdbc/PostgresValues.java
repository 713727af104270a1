package io.changewire.jdbc;

import static java.util.Objects.requireNonNull;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.InvalidDate;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.TemporalText;
import io.changewire.internal.value.ValueText;
import io.changewire.jdbc.TargetType.Family;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.StringJoiner;

/** Values as the text that PostgreSQL parses. Its meaning depends on no setting of the driver, the session or the JVM. */
final class PostgresValues {
    private static final ColumnType ANY = ColumnType.of(ColumnType.Kind.ANY);
    private static final int SRID_BYTES = 4;
    private static final int POINT_BYTES = SRID_BYTES + 1 + Integer.BYTES + 2 * Double.BYTES;

    private PostgresValues() {}

    /** @throws DecodeException if the target's type cannot hold the value */
    static String text(Object given, ColumnType type, TargetType target) {
        Object value = target.fit(given, type);
        if (value instanceof String text) {
            return withoutNul(text);
        }
        if (value instanceof Long number) {
            return number.toString();
        }
        if (target.family() == Family.BITS) {
            return bits(value, target.size() > 0 ? target.size() : type.length().orElse(1));
        }
        if (target.family() == Family.ARRAY) {
            return array(value, type, requireNonNull(target.element()));
        }
        if (value instanceof LocalDateTime time) {
            return dateTime(time, "");
        }
        if (value instanceof Instant instant) {
            return dateTime(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), "+00");
        }
        if (value instanceof LocalDate date) {
            return dateTime(date.atStartOfDay(), "");
        }
        if (value instanceof Duration span) {
            return TemporalText.of(span, 0);
        }
        if (value instanceof byte[] bytes) {
            return target.name().equals("point")
                    ? point(bytes)
                    : "\\x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof InvalidDate date && !date.text().endsWith("infinity")) {
            throw new DecodeException("PostgreSQL has no zero or impossible dates")
                    .advise("set the decoder's option invalid-dates=null to store NULL for them");
        }
        return Conversions.isFloating(value) ? value.toString() : withoutNul(ValueText.of(value, type));
    }

    private static String withoutNul(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new DecodeException("PostgreSQL's text cannot hold the character U+0000")
                    .advise("a column of type bytea takes the text as UTF-8");
        }
        return text;
    }

    /** Java's year 0 is 1 BC, and Java writes a sign before a year of five digits. */
    private static String dateTime(LocalDateTime time, String offset) {
        int year = time.getYear();
        String text = TemporalText.of(time, 0);
        if (year >= 1 && year <= 9999) {
            return offset.isEmpty() ? text : text + offset;
        }
        String digits = Integer.toString(year < 1 ? 1 - year : year);
        return "0".repeat(Math.max(4 - digits.length(), 0))
                + digits
                + text.substring(text.indexOf('-', 1))
                + offset
                + (year < 1 ? " BC" : "");
    }

    /** A bit string that is too long for a number comes as bytes in little-endian order. */
    private static String bits(Object value, int width) {
        BigInteger number = BigInteger.ZERO;
        if (value instanceof byte[] bytes) {
            for (int bit : BitSet.valueOf(bytes).stream().toArray()) {
                number = number.setBit(bit);
            }
        } else {
            number = ((BigDecimal) value).toBigInteger();
        }
        String digits = number.toString(2);
        return "0".repeat(Math.max(width - digits.length(), 0)) + digits;
    }

    private static String array(Object value, ColumnType type, TargetType element) {
        StringJoiner text = new StringJoiner(",", "{", "}");
        for (Object item : Conversions.toList(value, type)) {
            text.add(item == null ? "NULL" : quote(text(item, type.element().orElse(ANY), element)));
        }
        return text.toString();
    }

    private static String quote(String item) {
        return '"' + item.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private static String point(byte[] geometry) {
        if (geometry.length != POINT_BYTES) {
            throw new DecodeException("the value is not a point of two dimensions");
        }
        ByteBuffer wkb = ByteBuffer.wrap(geometry)
                .order(geometry[SRID_BYTES] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        return "(" + wkb.getDouble(POINT_BYTES - 2 * Double.BYTES) + "," + wkb.getDouble(POINT_BYTES - Double.BYTES)
                + ")";
    }
}
