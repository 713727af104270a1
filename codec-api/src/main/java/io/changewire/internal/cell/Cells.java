package io.changewire.internal.cell;

import io.changewire.RowImage;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.Bytes;
import java.util.Arrays;

/**
 * The {@code long} that a {@link RowImage} holds for each column.
 *
 * <p>A cell is {@link #ABSENT}, {@link #NULL}, {@link #OBJECT}, or <em>encoded</em>: a span of the row's bytes or a
 * small number, which the column's {@link CellReader} turns into a value. A span has a tag from 0 to 7 that means
 * whatever the decoder and its reader agree on.
 */
public final class Cells {
    /** The column was not logged. It is zero, so a new array is all absent. */
    public static final long ABSENT = 0;

    public static final long NULL = 1;

    /** The finished value is in the row's array of objects. */
    public static final long OBJECT = 2;

    /** The greatest offset, and the greatest length, of a span. */
    public static final int MAX_BYTES = ByteSink.MAX_BYTES;

    // From the top: 30 bits of offset, 30 of length, the span bit, the tag. A number fills the upper 60 bits.
    private static final long NUMBER = 4;
    private static final long SPAN = 8;
    private static final int KIND_BITS = 4;
    private static final int OFFSET_SHIFT = 34;
    private static final int SHORT_VALUE = 3 * Long.BYTES;

    private Cells() {}

    public static long span(int offset, int length) {
        return (long) offset << OFFSET_SHIFT | (long) length << KIND_BITS | SPAN;
    }

    /** The span with a tag, which must have been 0. */
    public static long tagged(long span, int tag) {
        return span | tag;
    }

    /** The span, starting {@code distance} bytes later. */
    public static long moved(long span, int distance) {
        return span + ((long) distance << OFFSET_SHIFT);
    }

    /** Whether {@link #number(long)} can hold the value. */
    public static boolean fitsNumber(long value) {
        return value << KIND_BITS >> KIND_BITS == value;
    }

    public static long number(long value) {
        return value << KIND_BITS | NUMBER;
    }

    public static boolean isEncoded(long cell) {
        return (cell & (SPAN | NUMBER)) != 0;
    }

    public static boolean isSpan(long cell) {
        return (cell & SPAN) != 0;
    }

    public static int offset(long span) {
        return (int) (span >>> OFFSET_SHIFT);
    }

    public static int length(long span) {
        return (int) (span >>> KIND_BITS) & MAX_BYTES;
    }

    /** The index just past the span. */
    public static int end(long span) {
        return offset(span) + length(span);
    }

    public static int tag(long span) {
        return (int) (span & (SPAN - 1));
    }

    /** The value of a cell that {@link #number(long)} made. */
    public static long value(long number) {
        return number >> KIND_BITS;
    }

    /** The sum of the lengths of the first {@code count} cells, none of which is a number. */
    public static int totalLength(long[] cells, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += cells[i] & ((long) MAX_BYTES << KIND_BITS);
        }
        return (int) (sum >>> KIND_BITS);
    }

    /** An array for {@link #pack} to copy values of this total length into. */
    public static byte[] allocate(int totalLength) {
        return new byte[totalLength + SHORT_VALUE];
    }

    /**
     * Copies the bytes of the first {@code count} cells, none of which is a number, from a message to an array from
     * {@link #allocate}, and points the cells at the copies.
     *
     * @return the index in {@code target} after the last value
     */
    public static int pack(byte[] source, long[] cells, int count, byte[] target, int from) {
        int at = from;
        for (int i = 0; i < count; i++) {
            long cell = cells[i];
            int offset = offset(cell);
            int length = length(cell);
            if (length <= SHORT_VALUE && offset <= source.length - SHORT_VALUE) {
                // Three words cost less than a call. The next value overwrites the excess.
                Bytes.copyWord(source, offset, target, at);
                Bytes.copyWord(source, offset + 8, target, at + 8);
                Bytes.copyWord(source, offset + 16, target, at + 16);
            } else {
                System.arraycopy(source, offset, target, at, length);
            }
            cells[i] = isSpan(cell) ? moved(cell, at - offset) : cell;
            at += length;
        }
        return at;
    }

    /** Whether both cells are spans with the same tag and the same bytes. */
    public static boolean isSameSpan(byte[] bytes, long cell, byte[] otherBytes, long other) {
        int length = length(cell);
        // Everything but the offset.
        if (!isSpan(cell) || (cell ^ other) << (Long.SIZE - OFFSET_SHIFT) != 0) {
            return false;
        }
        return length <= Long.BYTES
                ? ((Bytes.paddedWord(bytes, offset(cell)) ^ Bytes.paddedWord(otherBytes, offset(other)))
                                & Bytes.firstBytes(length))
                        == 0
                : Arrays.equals(bytes, offset(cell), end(cell), otherBytes, offset(other), end(other));
    }
}
