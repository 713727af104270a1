package io.changewire.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.DecodeException;

/** Strict UTF-8. No producer writes anything else, so a bad sequence is damage, and must not become U+FFFD. */
public final class Utf8 {
    // The states of a check, each as the shift that finds its next state in a byte's row of the table.
    private static final int STATE_BITS = 6;
    private static final int STATE = (1 << STATE_BITS) - 1;
    private static final int FAILED = 0;
    private static final int WHOLE = STATE_BITS;
    private static final int NEEDS_ONE = 2 * STATE_BITS;
    private static final int NEEDS_TWO = 3 * STATE_BITS;
    private static final int NEEDS_THREE = 4 * STATE_BITS;
    private static final long[] NEXT_STATES = new long[256];

    static {
        allow(WHOLE, 0x00, 0x7F, WHOLE);
        allow(WHOLE, 0xC2, 0xDF, NEEDS_ONE);
        allow(WHOLE, 0xE1, 0xEC, NEEDS_TWO);
        allow(WHOLE, 0xEE, 0xEF, NEEDS_TWO);
        allow(WHOLE, 0xF1, 0xF3, NEEDS_THREE);
        allow(NEEDS_ONE, 0x80, 0xBF, WHOLE);
        allow(NEEDS_TWO, 0x80, 0xBF, NEEDS_ONE);
        allow(NEEDS_THREE, 0x80, 0xBF, NEEDS_TWO);
        // These four restrict the byte after them, against overlong forms, surrogates and what lies past U+10FFFF.
        allowPair(0xE0, 5 * STATE_BITS, 0xA0, 0xBF, NEEDS_ONE);
        allowPair(0xED, 6 * STATE_BITS, 0x80, 0x9F, NEEDS_ONE);
        allowPair(0xF0, 7 * STATE_BITS, 0x90, 0xBF, NEEDS_TWO);
        allowPair(0xF4, 8 * STATE_BITS, 0x80, 0x8F, NEEDS_TWO);
    }

    private Utf8() {}

    private static void allow(int state, int first, int last, int next) {
        for (int value = first; value <= last; value++) {
            NEXT_STATES[value] |= (long) next << state;
        }
    }

    private static void allowPair(int lead, int between, int first, int last, int next) {
        allow(WHOLE, lead, lead, between);
        allow(between, first, last, next);
    }

    /**
     * The text of a range.
     *
     * @throws DecodeException if it is not UTF-8
     */
    public static String decode(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, UTF_8);
        if (text.indexOf('\uFFFD') >= 0 && !isValid(bytes, offset, length)) {
            throw new DecodeException("the text is not valid UTF-8");
        }
        return text;
    }

    /** The text of a range that is known to be ASCII. */
    @SuppressWarnings("deprecation") // The one constructor that only copies; the others are slower on short text.
    public static String ascii(byte[] bytes, int offset, int length) {
        return new String(bytes, 0, offset, length);
    }

    /** Checks a word at a time, without the branch for each character that mixed text would mispredict. */
    public static boolean isValid(byte[] bytes, int offset, int length) {
        int end = offset + length;
        long state = WHOLE;
        int at = offset;
        for (; at < end - Long.BYTES; at += Long.BYTES) {
            state = afterWord(state, Bytes.word(bytes, at));
        }
        // The zeros after the last byte are ASCII, and so fail a character that is cut.
        long last = Bytes.paddedWord(bytes, at) & Bytes.firstBytes(end - at);
        return (afterWord(state, last) & STATE) == WHOLE;
    }

    private static long afterWord(long state, long word) {
        if ((word & Bytes.HIGH_BITS) == 0) {
            return after(state, 0);
        }
        long half = after(after(after(after(state, word), word >>> 8), word >>> 16), word >>> 24);
        return after(after(after(after(half, word >>> 32), word >>> 40), word >>> 48), word >>> 56);
    }

    /** A shift takes only the lowest six bits of its distance, so the bits above a state need no clearing. */
    private static long after(long state, long lowestByte) {
        return NEXT_STATES[(int) lowestByte & 0xFF] >>> state;
    }

    /** The start of the first character that is invalid, or else {@code end}. */
    public static int skipValid(byte[] bytes, int from, int end) {
        if (isValid(bytes, from, end - from)) {
            return end;
        }
        int whole = from;
        long state = WHOLE;
        for (int at = from; at < end && (state & STATE) != FAILED; at++) {
            state = after(state, bytes[at]);
            whole = (state & STATE) == WHOLE ? at + 1 : whole;
        }
        return whole;
    }
}
