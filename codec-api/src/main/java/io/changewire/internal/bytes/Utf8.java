package io.changewire.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.DecodeException;

/** Strict UTF-8. No producer writes anything else, so a bad sequence is damage, and must not become U+FFFD. */
public final class Utf8 {

    private Utf8() {}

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

    private static boolean isTwoBytes(int word) {
        return (word & 0xC0E0) == 0x80C0 && (word & 0x1E) != 0;
    }

    /** The two ranges left out are the overlong forms (E0 80..9F) and the surrogates (ED A0..BF). */
    private static boolean isThreeBytes(int word) {
        int range = word & 0x200F;
        return (word & 0xC0C0F0) == 0x8080E0 && range != 0 && range != 0x200D;
    }

    /** The text of a range that is known to be ASCII. */
    @SuppressWarnings("deprecation") // The one constructor that only copies; the others are slower on short text.
    public static String ascii(byte[] bytes, int offset, int length) {
        return new String(bytes, 0, offset, length);
    }

    public static boolean isValid(byte[] bytes, int offset, int length) {
        return isShortAscii(bytes, offset, length)
                || isPlainlyValid(bytes, offset, length)
                || skipValid(bytes, offset, offset + length) == offset + length;
    }

    /** Most values fit two words, which are checked without a loop whose end would be mispredicted. */
    private static boolean isShortAscii(byte[] bytes, int offset, int length) {
        if (length > 2 * Long.BYTES || offset > bytes.length - 2 * Long.BYTES) {
            return false;
        }
        long first = Bytes.word(bytes, offset) & Bytes.HIGH_BITS;
        int ascii = first != 0
                ? Bytes.firstSetByte(first)
                : Long.BYTES + Bytes.firstSetByte(Bytes.word(bytes, offset + Long.BYTES) & Bytes.HIGH_BITS);
        return ascii >= length;
    }

    /** Appends a range if it is valid, and returns whether it is. */
    public static boolean copyIfValid(byte[] bytes, int offset, int length, ByteSink target) {
        if (!isValid(bytes, offset, length)) {
            return false;
        }
        target.put(bytes, offset, length);
        return true;
    }

    /**
     * Checks a word at a time, without the branch for each character that mixed text would mispredict. False also for
     * the lead bytes that restrict the byte after them: C0, C1, E0, ED, and those of four-byte characters.
     */
    private static boolean isPlainlyValid(byte[] bytes, int offset, int length) {
        // In each of these, only the top bit of each byte counts.
        long doubts = 0;
        long owed = 0;
        int end = offset + length;
        for (int at = skipAscii(bytes, offset, end); at < end; at += Long.BYTES) {
            long word = at <= end - Long.BYTES
                    ? Bytes.word(bytes, at)
                    : Bytes.paddedWord(bytes, at) & Bytes.firstBytes(end - at);
            long leads = word & word << 1;
            long leadsOfThree = leads & word << 2;
            long continuations = word ^ leads;
            doubts |= continuations ^ (leads << 8 | leadsOfThree << 16 | owed);
            doubts |= leadsOfThree & (word << 3 | ~(nonZero(word, 0x0F) & nonZero(word ^ 0x0D * Bytes.ONES, 0x0F)));
            doubts |= leads & ~nonZero(word, 0x3E);
            owed = leads >>> 56 | leadsOfThree >>> 48;
        }
        return ((doubts | owed) & Bytes.HIGH_BITS) == 0;
    }

    /** Steps over ASCII two words at a time, and so may stop short of its end. */
    private static int skipAscii(byte[] bytes, int from, int end) {
        int at = from;
        while (at <= end - 2 * Long.BYTES
                && ((Bytes.word(bytes, at) | Bytes.word(bytes, at + Long.BYTES)) & Bytes.HIGH_BITS) == 0) {
            at += 2 * Long.BYTES;
        }
        return at;
    }

    /** Sets the top bit of each byte that has any of these lower bits. */
    private static long nonZero(long word, int bits) {
        return (word & bits * Bytes.ONES) + ~Bytes.HIGH_BITS;
    }

    /** The start of the first run of multi-byte characters that is invalid, or else {@code end}. */
    public static int skipValid(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end) {
            at = skipAscii(bytes, at, end);
            long high = Bytes.paddedWord(bytes, at) & Bytes.HIGH_BITS;
            at += Bytes.firstSetByte(high);
            if (high != 0 && at < end) {
                int next = skipNonAscii(bytes, at, end);
                if (next < 0) {
                    return at;
                }
                at = next;
            }
        }
        return end;
    }

    /** The index after the multi-byte characters that start at {@code from}, or -1 if one is invalid or cut by {@code end}. */
    private static int skipNonAscii(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end && bytes[at] < 0) {
            long two = Bytes.paddedWord(bytes, at);
            // Two characters from U+4000 to U+BFFF, where Chinese lies. Their lead bytes are E4 to EB.
            if (((two - 0x04000004L) & 0xC0C0F8C0C0F8L) == 0x8080E08080E0L && at + 6 <= end) {
                at += 6;
                continue;
            }
            int word = (int) two;
            if (isThreeBytes(word)) {
                at += 3;
            } else if (isTwoBytes(word)) {
                at += 2;
            } else if ((word & 0xC0C0C0F8) == 0x808080F0) {
                int plane = (word & 0x07) << 2 | (word >> 12 & 0x03);
                if (plane == 0 || plane > 16) {
                    return -1;
                }
                at += 4;
            } else {
                return -1;
            }
        }
        return at <= end ? at : -1;
    }
}
