package io.changewire.jdbc;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.InvalidDate;
import io.changewire.internal.bytes.Digits;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.Decimals;
import io.changewire.internal.value.Fit;
import io.changewire.internal.value.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column in the target. Both databases round a number or a time that has too many digits, and say nothing,
 * so each value is fitted here first.
 *
 * @param name the type in the database's words, without a size
 * @param size the characters of text, the bits of an integer or a bit string, or the digits of a decimal
 * @param scale the digits after the point of a decimal or of a time's seconds
 * @param element the type of an array's elements
 */
record TargetType(
        Family family,
        String name,
        int size,
        int scale,
        @Nullable TargetType element) {
    static final int UNLIMITED = -1;
    static final int DIGITS_OF_MICROS = 6;
    private static final int DIGITS_OF_NANOS = 9;

    TargetType(Family family, String name, int size, int scale) {
        this(family, name, size, scale, null);
    }

    /**
     * The value as the class that suits this type.
     *
     * @throws DecodeException if this type cannot hold all of it
     */
    Object fit(Object value, ColumnType type) {
        if (value instanceof InvalidDate && family.hasDate()) {
            return value;
        }
        return switch (family) {
            case BOOLEAN -> value instanceof Boolean ? value : toBoolean(Conversions.toLong(value, type));
            case INTEGER -> Fit.toInteger(value, type, size, name);
            case DECIMAL -> isSpecial(value) ? value : toDecimal(value, type);
            case BITS -> value instanceof byte[] ? value : Fit.toDecimal(value, type, UNLIMITED, 0);
            case FLOAT -> keepingDigits(Fit.toFloat(value, type));
            case DOUBLE -> keepingDigits(Fit.toDouble(value, type));
            case DATE -> Conversions.toDate(value, type);
            case DATETIME -> toDateTime(value, type);
            case INSTANT -> {
                Instant instant = Conversions.toInstant(value, type);
                yield keepingFraction(instant, instant.get(NANO_OF_SECOND));
            }
            case TIME -> {
                Duration span = Conversions.toDuration(value, type);
                yield keepingFraction(span, span.toNanosPart());
            }
            case BINARY -> Conversions.toBytes(value, type);
            case TEXT -> toText(value, type);
            case ARRAY, OTHER -> value;
        };
    }

    private static Boolean toBoolean(long number) {
        if (number != 0 && number != 1) {
            throw new DecodeException("the value is neither 0 nor 1");
        }
        return number == 1;
    }

    /** PostgreSQL's numeric(5,-2) rounds to hundreds. */
    private BigDecimal toDecimal(Object value, ColumnType type) {
        if (size == UNLIMITED || scale >= 0) {
            return Fit.toDecimal(value, type, size, scale);
        }
        BigDecimal number = Conversions.toDecimal(value, type);
        Decimals.fit(number.scaleByPowerOfTen(scale), size, 0);
        return number;
    }

    /** MySQL's DOUBLE(8,2) rounds to two digits after the point. */
    private Number keepingDigits(Number value) {
        if (scale != UNLIMITED && Double.isFinite(value.doubleValue())) {
            BigDecimal rounded = new BigDecimal(value.doubleValue()).setScale(scale, RoundingMode.HALF_EVEN);
            if ((value instanceof Float ? rounded.floatValue() : rounded.doubleValue()) != value.doubleValue()) {
                throw new DecodeException("the value has more than " + scale + " digits after the point");
            }
        }
        return value;
    }

    /** NaN and the infinities, which PostgreSQL's numeric can hold. */
    private static boolean isSpecial(Object value) {
        return value instanceof Double number && !Double.isFinite(number);
    }

    /** An instant is written on the clocks of UTC, which repeat no hour. */
    private LocalDateTime toDateTime(Object value, ColumnType type) {
        LocalDateTime time = value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : value instanceof LocalDate date ? date.atStartOfDay() : Conversions.toDateTime(value, type);
        return keepingFraction(time, time.get(NANO_OF_SECOND));
    }

    private <T> T keepingFraction(T time, int nanos) {
        if (nanos % Digits.powerOfTen(DIGITS_OF_NANOS - scale) != 0) {
            throw new DecodeException("the value has more than " + scale + " digits after the point of its seconds");
        }
        return time;
    }

    private String toText(Object value, ColumnType type) {
        String text = value instanceof Instant instant ? instant.toString() : ValueText.of(value, type);
        if (size != UNLIMITED && text.length() > size && text.codePointCount(0, text.length()) > size) {
            throw new DecodeException("the value is longer than " + size + " characters");
        }
        return text;
    }

    /** The types that take their values alike. {@link BigDecimal} is the class of DECIMAL and of BITS. */
    enum Family {
        BOOLEAN,
        INTEGER,
        DECIMAL,
        BITS,
        FLOAT,
        DOUBLE,
        DATE,
        DATETIME,
        INSTANT,
        TIME,
        BINARY,
        TEXT,
        ARRAY,
        /** The database parses the value's text. */
        OTHER;

        boolean hasDate() {
            return this == DATE || this == DATETIME || this == INSTANT;
        }
    }
}
