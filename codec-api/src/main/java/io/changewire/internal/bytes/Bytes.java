package io.changewire.internal.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads byte arrays eight bytes at a time. A <em>word</em> is a long whose lowest byte comes first in the array. */
public final class Bytes {
    /** The word whose every byte is 1. */
    public static final long ONES = 0x0101010101010101L;

    /** The top bit of every byte. */
    public static final long HIGH_BITS = ONES << 7;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    /** The eight bytes at {@code offset}, which must all be in the array. */
    public static long word(byte[] bytes, int offset) {
        return (long) WORDS.get(bytes, offset);
    }

    /** The eight bytes at {@code offset}, with zeros for those past the array's end. */
    public static long paddedWord(byte[] bytes, int offset) {
        int last = bytes.length - Long.BYTES;
        if (offset <= last) {
            return word(bytes, offset);
        }
        // No loop or call for an array of a word or more: the JIT would copy it into every caller's inner loop.
        return offset >= bytes.length
                ? 0
                : last >= 0
                        ? word(bytes, last) >>> ((offset - last) * Byte.SIZE)
                        : word(Arrays.copyOf(bytes, 2 * Long.BYTES), offset);
    }

    /** Copies eight bytes, which must all be in both arrays. The ranges may overlap. */
    public static void copyWord(byte[] source, int from, byte[] target, int to) {
        WORDS.set(target, to, word(source, from));
    }

    public static void putWord(byte[] bytes, int offset, long word) {
        WORDS.set(bytes, offset, word);
    }

    /** The four bytes at {@code offset}, the lowest first. */
    public static int getInt(byte[] bytes, int offset) {
        return (int) INTS.get(bytes, offset);
    }

    public static void putInt(byte[] bytes, int offset, int value) {
        INTS.set(bytes, offset, value);
    }

    /** The mask of a word's first {@code count} bytes: all of them from 8 up, none from 0 down. */
    public static long firstBytes(int count) {
        return count >= Long.BYTES ? -1L : (1L << (Math.max(count, 0) * Byte.SIZE)) - 1;
    }

    /** A word whose lowest set bit is the top bit of the first byte equal to {@code value}; 0 if there is none. */
    public static long find(long word, int value) {
        long differences = word ^ (value * ONES);
        return (differences - ONES) & ~differences & HIGH_BITS;
    }

    /** The index of the byte that holds a word's lowest set bit; 8 if there is none. */
    public static int firstSetByte(long word) {
        return Long.numberOfTrailingZeros(word) >>> 3;
    }

    /** The index of the first byte equal to {@code value} from {@code from} up to {@code to}, or else {@code to}. */
    public static int indexOf(byte[] bytes, int from, int to, int value) {
        for (int at = from; at < to; at += Long.BYTES) {
            long found = find(paddedWord(bytes, at), value);
            if (found != 0) {
                return Math.min(at + firstSetByte(found), to);
            }
        }
        return to;
    }

    /** A well-mixed hash of a range, continuing from {@code seed}. It may differ between releases. */
    public static long hash(long seed, byte[] bytes, int offset, int length) {
        long hash = seed + length;
        for (int done = 0; done < length; done += Long.BYTES) {
            hash = (hash ^ (paddedWord(bytes, offset + done) & firstBytes(length - done))) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return hash;
    }
}
