package io.changewire.internal.mysql;

import io.changewire.ColumnType;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Decimals;
import io.changewire.internal.value.Floats;
import org.jspecify.annotations.Nullable;

/** FLOAT and DOUBLE, which Canal writes with Java's {@code toString}. */
final class FloatReader extends CellReader {
    private final boolean single;
    private final int longestText;

    FloatReader(ColumnType.Kind kind) {
        single = kind == ColumnType.Kind.FLOAT;
        // The digits that toString can need, and a point.
        longestText = single ? 9 : 18;
    }

    @Override
    public Object read(byte[] bytes, long cell) {
        if (single) {
            return Floats.parseFloat(bytes, Cells.offset(cell), Cells.length(cell));
        }
        return Floats.parseDouble(bytes, Cells.offset(cell), Cells.length(cell));
    }

    @Override
    public double readDouble(byte[] bytes, long cell) {
        return Floats.plain(bytes, Cells.offset(cell), Cells.length(cell), single);
    }

    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        int printed = printedLength(bytes, Cells.offset(cell), Cells.length(cell));
        return printed < 0 ? null : Utf8.ascii(bytes, Cells.offset(cell), printed);
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return printedLength(bytes, Cells.offset(cell), Cells.length(cell)) == Cells.length(cell);
    }

    /** How much of the text MySQL would print: all, or all but Java's ".0". -1 if it would print something else. */
    private int printedLength(byte[] bytes, int offset, int length) {
        int scale = Decimals.plainScale(bytes, offset, length);
        if (scale == Decimals.NOT_PLAIN) {
            return -1;
        }
        int sign = Decimals.signLength(bytes, offset, length);
        int leadingZeros = bytes[offset + sign] == '0' ? "0.00".length() - 1 : 0;
        if (length - sign > longestText + leadingZeros
                || Decimals.wholeDigits(bytes, offset, length, scale) > Floats.PLAIN_DIGITS) {
            return -1;
        }
        if (scale == 0 || bytes[offset + length - 1] != '0') {
            return length;
        }
        return scale == 1 ? length - 2 : -1;
    }
}
