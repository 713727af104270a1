package io.changewire.internal.value;

import io.changewire.DecodeException;
import io.changewire.internal.bytes.Digits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.Function;

/** FLOAT and DOUBLE values, from text and to the text that MySQL prints. */
public final class Floats {
    /** MySQL writes an exponent once the point is more than this many digits away. */
    public static final int PLAIN_DIGITS = 15;

    private Floats() {}

    public static double parseDouble(byte[] bytes, int offset, int length) {
        double plain = plain(bytes, offset, length, false);
        return Double.isNaN(plain)
                ? parse(bytes, offset, length, Double::valueOf).doubleValue()
                : plain;
    }

    public static float parseFloat(byte[] bytes, int offset, int length) {
        double plain = plain(bytes, offset, length, true);
        return Double.isNaN(plain)
                ? parse(bytes, offset, length, Float::valueOf).floatValue()
                : (float) plain;
    }

    /** The nearest float or double to a few digits without an exponent. NaN for any other text. */
    public static double plain(byte[] bytes, int offset, int length, boolean single) {
        int scale = Decimals.plainScale(bytes, offset, length);
        long digits = scale == Decimals.NOT_PLAIN ? -1 : Decimals.magnitude(bytes, offset, length, scale);
        if (digits < 0 || (single ? digits >= 1 << 24 || scale > 10 : digits >= 1L << 53)) {
            return Double.NaN;
        }
        // Both operands are exact, so the one division rounds correctly.
        double value = single
                ? (float) digits / (float) Digits.powerOfTen(scale)
                : (double) digits / (double) Digits.powerOfTen(scale);
        return bytes[offset] == '-' ? -value : value;
    }

    private static Number parse(byte[] bytes, int offset, int length, Function<String, Number> parser) {
        Number value;
        try {
            value = parser.apply(Decimals.numberText(bytes, offset, length));
        } catch (NumberFormatException e) {
            throw Decimals.notANumber();
        }
        if (Double.isInfinite(value.doubleValue())) {
            throw new DecodeException("the value is outside the range of its type");
        }
        return value;
    }

    /** A Float or a Double in digits that read back exactly: {@code 80}, {@code 0.0001}, {@code 1e23}. */
    public static String print(Number value) {
        String java = value.toString();
        if (java.indexOf('E') < 0) {
            return java.endsWith(".0") ? java.substring(0, java.length() - 2) : java;
        }
        BigDecimal number = shorten(new BigDecimal(java), value).stripTrailingZeros();
        int wholeDigits = number.precision() - number.scale();
        if (wholeDigits > -PLAIN_DIGITS && (wholeDigits <= PLAIN_DIGITS || number.scale() > 0)) {
            return number.toPlainString();
        }
        return number.movePointLeft(wholeDigits - 1).stripTrailingZeros().toPlainString() + "e" + (wholeDigits - 1);
    }

    // Before JDK 19, toString gives more digits than needed for some large values: 1e23 is 9.999999999999999E22.
    private static BigDecimal shorten(BigDecimal digits, Number value) {
        boolean single = value instanceof Float;
        for (int precision = single ? 6 : 15; precision < digits.precision(); precision++) {
            String shorter = digits.round(new MathContext(precision)).toString();
            if (value.equals(single ? (Number) Float.valueOf(shorter) : (Number) Double.valueOf(shorter))) {
                return new BigDecimal(shorter);
            }
        }
        return digits;
    }
}
