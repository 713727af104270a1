package io.changewire.internal.value;

import io.changewire.DecodeException;
import io.changewire.Limits;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.bytes.Digits;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellReader;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Exact decimal numbers from text. */
public final class Decimals {
    /** What {@link #plainScale} returns for text of another form. */
    public static final int NOT_PLAIN = -1;

    private Decimals() {}

    /** The number of digits after the point if the text is {@code -?(0|[1-9][0-9]*)(\.[0-9]+)?}. */
    public static int plainScale(byte[] bytes, int offset, int length) {
        if (length > 0 && length <= Long.BYTES) {
            // Most amounts fit a word, in which the only byte that is no digit is a point between digits.
            long word = Bytes.paddedWord(bytes, offset);
            long others = Digits.others(word) << (Long.SIZE - length * Byte.SIZE);
            int scale = Long.numberOfLeadingZeros(others) >>> 3;
            int point = length - 1 - scale;
            if (Long.lowestOneBit(others) == others
                    && scale > 0
                    && point > 0
                    && (byte) (word >>> (point * Byte.SIZE)) == '.'
                    && (point == 1 || (byte) word != '0')) {
                return scale;
            }
        }
        return scanPlainScale(bytes, offset, length);
    }

    private static int scanPlainScale(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int first = offset + signLength(bytes, offset, length);
        int point = Digits.skip(bytes, first, end);
        if (point == first || (bytes[first] == '0' && point > first + 1)) {
            return NOT_PLAIN;
        }
        if (point == end) {
            return 0;
        }
        boolean fraction = bytes[point] == '.' && point + 1 < end && Digits.skip(bytes, point + 1, end) == end;
        return fraction ? end - point - 1 : NOT_PLAIN;
    }

    /** 1 if the text starts with a minus sign, else 0. */
    public static int signLength(byte[] bytes, int offset, int length) {
        return length > 0 && bytes[offset] == '-' ? 1 : 0;
    }

    /** The number of digits before the point in plain text of the given scale. */
    public static int wholeDigits(byte[] bytes, int offset, int length, int scale) {
        return length - signLength(bytes, offset, length) - (scale == 0 ? 0 : scale + 1);
    }

    /** The digits of plain text of the given scale as one number, without the sign; -1 if they are too many. */
    public static long magnitude(byte[] bytes, int offset, int length, int scale) {
        if (length <= Long.BYTES && scale > 0 && bytes[offset] != '-') {
            // Most amounts fit a word, in which the fraction can move over the point.
            long word = Bytes.paddedWord(bytes, offset);
            long wholePart = (1L << ((length - 1 - scale) * Byte.SIZE)) - 1;
            return Digits.parse((word & wholePart) | ((word >>> Byte.SIZE) & ~wholePart), length - 1);
        }
        return longMagnitude(bytes, offset, length, scale);
    }

    private static long longMagnitude(byte[] bytes, int offset, int length, int scale) {
        int whole = wholeDigits(bytes, offset, length, scale);
        if (whole + scale > Digits.MAX) {
            return -1;
        }
        long value = Digits.parse(bytes, offset + signLength(bytes, offset, length), whole);
        return scale == 0
                ? value
                : value * Digits.powerOfTen(scale) + Digits.parse(bytes, offset + length - scale, scale);
    }

    /** An integer in its usual spelling: no plus, no leading zero, within a long's range. Else {@code NO_LONG}. */
    public static long plainLong(byte[] bytes, int offset, int length) {
        long value = Digits.parse(bytes, offset, length);
        if (value >= 0) {
            return length == 1 || bytes[offset] != '0' ? value : CellReader.NO_LONG;
        }
        return length > Digits.MAX || signLength(bytes, offset, length) > 0
                ? signedOrLong(bytes, offset, length)
                : CellReader.NO_LONG;
    }

    private static long signedOrLong(byte[] bytes, int offset, int length) {
        int sign = signLength(bytes, offset, length);
        int digits = length - sign;
        long magnitude = Digits.parse(bytes, offset + sign, Math.min(digits, Digits.MAX));
        if (magnitude <= 0 || digits > Digits.MAX + 1 || bytes[offset + sign] == '0') {
            return CellReader.NO_LONG;
        }
        if (digits > Digits.MAX) {
            // Snowflake ids have 19 digits. One past a long's range comes out negative here.
            long last = Digits.parse(bytes, offset + length - 1, 1);
            magnitude = last < 0 ? -1 : magnitude * 10 + last;
        }
        return magnitude < 0 ? CellReader.NO_LONG : sign == 0 ? magnitude : -magnitude;
    }

    /** Plain text that {@link #fit} surely takes, times ten to the power of {@code wanted}. Else {@code NO_LONG}. */
    public static long plainUnscaled(byte[] bytes, int offset, int length, int precision, int scale, int wanted) {
        int given = plainScale(bytes, offset, length);
        if (given == NOT_PLAIN || given > wanted || given > scale) {
            return CellReader.NO_LONG;
        }
        int whole = wholeDigits(bytes, offset, length, given);
        if (whole > precision - scale || whole > Digits.MAX - wanted) {
            return CellReader.NO_LONG;
        }
        long magnitude = magnitude(bytes, offset, length, given) * Digits.powerOfTen(wanted - given);
        return bytes[offset] == '-' ? -magnitude : magnitude;
    }

    /**
     * Any decimal number, with or without an exponent, at its own scale or at 0 if that is negative.
     *
     * @throws DecodeException if it is no number, or has more than {@link Limits#MAX_DIGITS} digits
     */
    public static BigDecimal parse(byte[] bytes, int offset, int length) {
        int scale = plainScale(bytes, offset, length);
        long magnitude = scale == NOT_PLAIN ? -1 : magnitude(bytes, offset, length, scale);
        if (magnitude >= 0) {
            return BigDecimal.valueOf(bytes[offset] == '-' ? -magnitude : magnitude, scale);
        }
        BigDecimal value;
        try {
            value = new BigDecimal(numberText(bytes, offset, length));
        } catch (NumberFormatException e) {
            throw notANumber();
        }
        // Rescaling or printing 1E+20000000 would take seconds.
        if (Math.max(value.precision(), Math.max(value.scale(), (long) value.precision() - value.scale()))
                > Limits.MAX_DIGITS) {
            throw tooManyDigits();
        }
        return value.scale() < 0 ? value.setScale(0) : value;
    }

    /**
     * The value at a declared scale. A negative precision or scale is undeclared.
     *
     * @throws DecodeException if that would drop a digit, or the value has more digits than declared
     */
    public static BigDecimal fit(BigDecimal value, int precision, int scale) {
        if (scale < 0) {
            return value;
        }
        if (Math.abs((long) value.scale()) > Limits.MAX_DIGITS) {
            throw tooManyDigits();
        }
        if (value.scale() > scale && value.stripTrailingZeros().scale() > scale) {
            throw doesNotFit("after");
        }
        BigDecimal scaled = value.setScale(scale, RoundingMode.UNNECESSARY);
        if (precision > 0 && scaled.precision() > precision) {
            throw doesNotFit("before");
        }
        return scaled;
    }

    /** The text, if it is short enough and made only of what numbers are made of. The JDK's parsers accept more. */
    static String numberText(byte[] bytes, int offset, int length) {
        for (int at = offset; at < offset + length; at++) {
            if ((bytes[at] < '0' || bytes[at] > '9') && "+-.eE".indexOf(bytes[at]) < 0) {
                throw notANumber();
            }
        }
        if (length > 2 * Limits.MAX_DIGITS) {
            throw tooManyDigits();
        }
        return Utf8.ascii(bytes, offset, length);
    }

    static DecodeException notANumber() {
        return new DecodeException("the value is not a number");
    }

    private static DecodeException tooManyDigits() {
        return new DecodeException("the number has more than the limit of " + Limits.MAX_DIGITS + " digits");
    }

    private static DecodeException doesNotFit(String side) {
        return new DecodeException("the value has more digits " + side + " the point than its type declares");
    }
}
