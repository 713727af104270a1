package io.changewire.internal.bytes;

import io.changewire.DecodeException;
import java.util.Arrays;

/** An array of bytes that grows at its end. Numbers are little-endian. */
public class ByteSink {
    /** The most bytes that it holds. */
    public static final int MAX_BYTES = (1 << 30) - 1;

    private static final int SHORT_VALUE = 3 * Long.BYTES;

    private byte[] bytes;
    private int size;

    public ByteSink(int capacity) {
        bytes = new byte[capacity];
    }

    /** The array whose first {@link #size()} bytes have been written. Growing replaces it. */
    public final byte[] array() {
        return bytes;
    }

    public final int size() {
        return size;
    }

    /** Cuts the end off, or takes in what the caller has written after {@link #reserve}. */
    public final void resize(int newSize) {
        size = newSize;
    }

    /** Empties it, and starts again with an array of this length. */
    public final void reset(int capacity) {
        bytes = new byte[capacity];
        size = 0;
    }

    /** The array, with room for this many more bytes. */
    public final byte[] reserve(int length) {
        if (length > bytes.length - size) {
            grow(length);
        }
        return bytes;
    }

    private void grow(int length) {
        if (length > MAX_BYTES - size) {
            throw new DecodeException("the values are longer than " + MAX_BYTES + " bytes in all");
        }
        int capacity = Math.max(size + length, Math.min(2 * size, MAX_BYTES)) + SHORT_VALUE;
        growing(capacity - bytes.length);
        bytes = Arrays.copyOf(bytes, capacity);
    }

    /** Tells a subclass that the array is about to take this many more bytes. */
    protected void growing(int extra) {}

    public final void putInt(int value) {
        Bytes.putInt(reserve(Integer.BYTES), size, value);
        size += Integer.BYTES;
    }

    public final void putLong(long value) {
        Bytes.putWord(reserve(Long.BYTES), size, value);
        size += Long.BYTES;
    }

    public final void put(byte[] source) {
        put(source, 0, source.length);
    }

    public final void put(byte[] source, int offset, int length) {
        byte[] target = bytes;
        int at = size;
        if (length <= SHORT_VALUE && offset <= source.length - SHORT_VALUE && at <= target.length - SHORT_VALUE) {
            // Most values are short, and three words cost less than a call. The next value overwrites the excess.
            Bytes.copyWord(source, offset, target, at);
            Bytes.copyWord(source, offset + Long.BYTES, target, at + Long.BYTES);
            Bytes.copyWord(source, offset + 2 * Long.BYTES, target, at + 2 * Long.BYTES);
        } else {
            System.arraycopy(source, offset, reserve(length), at, length);
        }
        size = at + length;
    }

    @Override
    public String toString() {
        return size + " bytes";
    }
}
