package io.changewire.internal.connect;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.Limits;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.cell.Cells;
import java.math.BigDecimal;
import java.math.BigInteger;

/** DECIMAL as its unscaled value in big-endian two's complement. The scale is only in the schema. */
final class DecimalReader extends ValueReader {
    // A byte holds more than two digits. Refusing by length first spares counting the digits of megabytes.
    private static final int MAX_BYTES = Limits.MAX_DIGITS / 2;

    // Debezium takes PostgreSQL's scale -2, which has 11 bits, for 2046, and sends that many zeros after the point.
    private static final int SCALE_WRAP = 2048;

    // Fewer bytes than those zeros take at the least, and more than the digits of any decimal with a negative scale.
    private static final int PADDED_BYTES = 430;

    private final int scale;

    DecimalReader(ColumnType type, int scale) {
        super(type);
        this.scale = scale;
    }

    /** The scale that a schema means by the one that it tells. */
    static int unwrap(int scale) {
        return scale >= SCALE_WRAP - Limits.MAX_DIGITS && scale < SCALE_WRAP ? scale - SCALE_WRAP : scale;
    }

    /** Oracle and PostgreSQL allow a negative scale, and one above the precision; SQL engines allow neither. */
    static ColumnType.Builder type(int precision, int scale) {
        ColumnType.Builder type = ColumnType.builder(ColumnType.Kind.DECIMAL);
        long digits = Math.max((long) precision - Math.min(scale, 0), scale);
        if (precision > 0 && digits <= Limits.MAX_DIGITS) {
            type.precision((int) digits);
        }
        return scale <= Limits.MAX_DIGITS ? type.scale(Math.max(scale, 0)) : type;
    }

    @Override
    public Object read(byte[] bytes, long cell) {
        return of(bytes, Cells.offset(cell), Cells.length(cell), scale);
    }

    @Override
    public boolean isSurelyGood(byte[] bytes, long cell) {
        return fitsLong(Cells.length(cell), scale);
    }

    @Override
    public long readUnscaled(byte[] bytes, long cell, int wanted) {
        return wanted == scale && fitsLong(Cells.length(cell), scale)
                ? unscaled(bytes, Cells.offset(cell), Cells.length(cell))
                : NO_LONG;
    }

    private static boolean fitsLong(int length, int scale) {
        return length > 0 && length <= Long.BYTES && scale >= 0 && scale <= Limits.MAX_DIGITS;
    }

    private static long unscaled(byte[] bytes, int offset, int length) {
        return Long.reverseBytes(Bytes.paddedWord(bytes, offset)) >> (Long.SIZE - length * Byte.SIZE);
    }

    static BigDecimal of(byte[] bytes, int offset, int length, int scale) {
        if (fitsLong(length, scale)) {
            return BigDecimal.valueOf(unscaled(bytes, offset, length), scale);
        }
        if (length == 0) {
            throw new DecodeException("the decimal has no bytes");
        }
        if (scale < 0 && scale >= -Limits.MAX_DIGITS && length > PADDED_BYTES && length <= SCALE_WRAP) {
            BigInteger[] parts =
                    new BigInteger(bytes, offset, length).divideAndRemainder(BigInteger.TEN.pow(SCALE_WRAP));
            byte[] unpadded = parts[0].toByteArray();
            if (parts[1].signum() == 0 && unpadded.length <= PADDED_BYTES) {
                return of(unpadded, 0, unpadded.length, scale);
            }
        }
        if (length <= MAX_BYTES && Math.abs((long) scale) <= Limits.MAX_DIGITS) {
            BigDecimal value =
                    new BigDecimal(new BigInteger(bytes, offset, length), scale).setScale(Math.max(scale, 0));
            if (value.precision() <= Limits.MAX_DIGITS) {
                return value;
            }
        }
        throw new DecodeException("the number has more than the limit of " + Limits.MAX_DIGITS + " digits");
    }
}
