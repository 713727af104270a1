package io.changewire.internal.mysql;

import io.changewire.ColumnType;
import io.changewire.Limits;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Decimals;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** DECIMAL. Canal drops some trailing zeros, so that 250.00 arrives as {@code 250.0}; the declared scale restores them. */
final class DecimalReader extends CellReader {
    private final int precision;
    private final int scale;

    DecimalReader(ColumnType type) {
        precision = type.precision().orElse(-1);
        scale = type.scale().orElse(-1);
    }

    @Override
    public Object read(byte[] bytes, long cell) {
        return Decimals.fit(Decimals.parse(bytes, Cells.offset(cell), Cells.length(cell)), precision, scale);
    }

    @Override
    public long readUnscaled(byte[] bytes, long cell, int wanted) {
        return Decimals.plainUnscaled(bytes, Cells.offset(cell), Cells.length(cell), precision, scale, wanted);
    }

    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        int offset = Cells.offset(cell);
        int length = Cells.length(cell);
        int missing = missingZeros(bytes, offset, length);
        if (missing <= 0) {
            return missing == 0 ? Utf8.ascii(bytes, offset, length) : null;
        }
        byte[] padded = new byte[length + missing];
        Arrays.fill(padded, (byte) '0');
        System.arraycopy(bytes, offset, padded, 0, length);
        return Utf8.ascii(padded, 0, padded.length);
    }

    @Override
    public boolean isSurelyGood(byte[] bytes, long cell) {
        return missingZeros(bytes, Cells.offset(cell), Cells.length(cell)) >= 0;
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return missingZeros(bytes, Cells.offset(cell), Cells.length(cell)) == 0;
    }

    /** How many zeros at its end would make the text the printed value; negative if that is not all it takes. */
    private int missingZeros(byte[] bytes, int offset, int length) {
        int given = Decimals.plainScale(bytes, offset, length);
        if (given == Decimals.NOT_PLAIN || length > Limits.MAX_DIGITS) {
            return -1;
        }
        if (bytes[offset] == '-' && bytes[offset + 1] == '0' && Decimals.magnitude(bytes, offset, length, given) <= 0) {
            return -1; // Perhaps a negative zero, which prints without its sign.
        }
        if (scale < 0) {
            return 0;
        }
        boolean fits = Decimals.wholeDigits(bytes, offset, length, given) <= precision - scale;
        return fits && (given > 0 || scale == 0) ? scale - given : -1;
    }
}
