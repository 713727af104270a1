package io.changewire.canal;

import io.changewire.spi.ByteRun;
import io.changewire.spi.Bytes;
import io.changewire.spi.CellBuffer;
import io.changewire.spi.Cells;
import org.jspecify.annotations.Nullable;

/**
 * The constant bytes of a {@code Column}: the whole fields before, and those after, its {@code updated}, {@code isNull}
 * and {@code value}. A column that is these bytes around those three fields means to the library just what the one
 * that taught the shape did, apart from its value. Anything else is left to the library.
 *
 * <p>Shapes are of columns, not of rows, so a minimal image or one odd value costs the other columns nothing.
 *
 * @param columnId the {@link KnownColumn} that the bytes describe
 * @param cellTag the tag for the value's span
 */
record ColumnShape(ByteRun head, ByteRun tail, int columnId, int cellTag) {
    /** The shapes that a table keeps for each column: an unsigned column's {@code sqlType} flips between two. */
    static final int VARIANTS = 2;

    // As the low bytes of a word: a flag's tag, then 0 or 1.
    private static final int FLAG_MASK = 0xFEFF;
    private static final int FLAG_VALUE = 0x0100;

    /**
     * Reads columns with the tag at {@code from} for as long as a shape matches, and returns where it stopped.
     *
     * @param shapes {@link #VARIANTS} slots for each column index
     */
    static int matchAll(
            @Nullable ColumnShape[] shapes, byte[] bytes, int from, int end, ColumnList columns, CellBuffer values) {
        int tag = bytes[from];
        int at = from;
        while (at < end) {
            long word = Bytes.paddedWord(bytes, at);
            int length = shortVarint(word >>> 8);
            int lengthSize = shortVarintSize(word >>> 8);
            int start = at + 1 + lengthSize;
            if ((byte) word != tag || length < 0 || length > end - start) {
                break;
            }
            // The index only picks the shape to try; the head holds it too.
            long fields = word >>> (8 + 8 * lengthSize);
            int slot = (byte) fields == Tags.COLUMN_INDEX ? VARIANTS * shortVarint(fields >>> 8) : 0;
            ColumnShape shape =
                    slot >= 0 && slot < shapes.length ? find(shapes, slot, bytes, start, start + length) : null;
            if (shape == null) {
                break;
            }
            long cell =
                    shape.readValue(bytes, start + shape.head.length(), start + length - shape.tail.length(), values);
            if (cell == Cells.ABSENT) {
                break;
            }
            columns.add(shape.columnId, cell);
            at = start + length;
        }
        return at;
    }

    private static @Nullable ColumnShape find(
            @Nullable ColumnShape[] shapes, int slot, byte[] bytes, int start, int end) {
        ColumnShape shape = shapes[slot];
        if (shape != null && shape.surrounds(bytes, start, end)) {
            return shape;
        }
        shape = shapes[slot + 1];
        return shape != null && shape.surrounds(bytes, start, end) ? shape : null;
    }

    private boolean surrounds(byte[] bytes, int start, int end) {
        int tailStart = end - tail.length();
        return head.isAt(bytes, start, tailStart) && tail.isAt(bytes, tailStart, end);
    }

    /** The cell of the bytes between head and tail, or {@link Cells#ABSENT} if they are not just the three fields. */
    private long readValue(byte[] bytes, int from, int to, CellBuffer values) {
        long word = Bytes.paddedWord(bytes, from);
        int at = from;
        if ((word & FLAG_MASK) == Tags.COLUMN_UPDATED && at < to) {
            word >>>= 16;
            at += 2;
        }
        if ((word & FLAG_MASK) == Tags.COLUMN_IS_NULL && at < to) {
            at += 2;
            if ((word & FLAG_VALUE) != 0) {
                return at == to ? Cells.NULL : Cells.ABSENT;
            }
            word >>>= 16;
        }
        int length = 0;
        if (at < to && (byte) word == Tags.COLUMN_VALUE) {
            length = shortVarint(word >>> 8);
            at += 1 + shortVarintSize(word >>> 8);
        }
        return length >= 0 && at + length == to ? Cells.tagged(values.add(bytes, at, length), cellTag) : Cells.ABSENT;
    }

    /** The varint of one or two bytes at the start of a word; -1 if it is longer. */
    private static int shortVarint(long word) {
        if ((word & 0x80) == 0) {
            return (int) word & 0x7F;
        }
        return (word & 0x8000) == 0 ? ((int) word & 0x7F) | ((int) word & 0x7F00) >>> 1 : -1;
    }

    private static int shortVarintSize(long word) {
        return (word & 0x80) == 0 ? 1 : 2;
    }

    int weight() {
        return 96 + head.weight() + tail.weight();
    }
}
