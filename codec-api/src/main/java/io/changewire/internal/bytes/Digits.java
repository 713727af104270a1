package io.changewire.internal.bytes;

import java.util.Arrays;

/** Runs of ASCII digits, read eight at a time: a loop over bytes would mispredict its end on nearly every value. */
public final class Digits {
    /** The most digits that always fit a long. */
    public static final int MAX = 18;

    private static final long ZEROS = '0' * Bytes.ONES;

    // Added to a byte's distance from '0', this carries into the top bit from ten up.
    private static final long OVER_NINE = (0x80 - 10) * Bytes.ONES;

    private static final long[] POWERS_OF_TEN = new long[MAX + 1];

    static {
        Arrays.setAll(POWERS_OF_TEN, power -> power == 0 ? 1 : POWERS_OF_TEN[power - 1] * 10);
    }

    private Digits() {}

    public static long powerOfTen(int power) {
        return POWERS_OF_TEN[power];
    }

    /** The value of one to {@link #MAX} digits; negative for anything else. */
    public static long parse(byte[] bytes, int offset, int length) {
        return length <= Long.BYTES ? parseWord(bytes, offset, length) : parseWords(bytes, offset, length);
    }

    private static long parseWord(byte[] bytes, int offset, int length) {
        return parse(Bytes.paddedWord(bytes, offset), length);
    }

    /** The value of a word's first one to eight bytes, if they are digits; otherwise negative. */
    public static long parse(long word, int length) {
        // The shift drops the bytes after the number, and puts zeros before it.
        long digits = (word ^ ZEROS) << (Long.SIZE - length * Byte.SIZE);
        if (length <= 0 || (((digits + OVER_NINE) | digits) & Bytes.HIGH_BITS) != 0) {
            return -1;
        }
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }

    private static long parseWords(byte[] bytes, int offset, int length) {
        if (length > MAX) {
            return -1;
        }
        int last = length - Long.BYTES;
        long high = last <= Long.BYTES ? parseWord(bytes, offset, last) : parseWords(bytes, offset, last);
        long low = parseWord(bytes, offset + last, Long.BYTES);
        return (high | low) < 0 ? -1 : high * 100_000_000 + low;
    }

    /** The top bit of each byte of the word that is no digit, and perhaps of the byte after one that is not ASCII. */
    public static long others(long word) {
        long distances = word ^ ZEROS;
        return ((distances + OVER_NINE) | distances) & Bytes.HIGH_BITS;
    }

    /** How many of the 16 bytes at {@code offset}, which must all be in the array, are digits before any other. */
    public static int count(byte[] bytes, int offset) {
        long others = others(Bytes.word(bytes, offset));
        return others != 0
                ? Bytes.firstSetByte(others)
                : Long.BYTES + Bytes.firstSetByte(others(Bytes.word(bytes, offset + 8)));
    }

    /** The index of the first byte that is no digit from {@code from} up to {@code to}, or else {@code to}. */
    public static int skip(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at += Long.BYTES) {
            long others = others(Bytes.paddedWord(bytes, at));
            if (others != 0) {
                return Math.min(at + Bytes.firstSetByte(others), to);
            }
        }
        return to;
    }
}
