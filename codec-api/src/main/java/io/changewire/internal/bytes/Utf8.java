package io.changewire.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.DecodeException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/** Strict UTF-8. No producer writes anything else, so a bad sequence is damage, and must not become U+FFFD. */
public final class Utf8 {
    private static final int TWO_WORDS = 2 * Long.BYTES;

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

    /** The text of a range that is known to be ASCII. */
    @SuppressWarnings("deprecation") // The one constructor that only copies; the others are slower on short text.
    public static String ascii(byte[] bytes, int offset, int length) {
        return new String(bytes, 0, offset, length);
    }

    public static boolean isValid(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int at = offset;
        while (at <= end - TWO_WORDS && isAscii(Bytes.word(bytes, at) | Bytes.word(bytes, at + Long.BYTES))) {
            at += TWO_WORDS;
        }
        return (end - at < TWO_WORDS && isAscii(lastWord(bytes, at, end) | lastWord(bytes, at + Long.BYTES, end)))
                || isValidMixed(bytes, at, end);
    }

    private static boolean isAscii(long word) {
        return (word & Bytes.HIGH_BITS) == 0;
    }

    /** A word with zeros from {@code end} on. */
    private static long lastWord(byte[] bytes, int at, int end) {
        return Bytes.paddedWord(bytes, at) & Bytes.firstBytes(end - at);
    }

    /**
     * Checks a word at a time, without the branch for each character that mixed text would mispredict. Each mask marks a
     * byte with its top bit, and its other bits mean nothing.
     */
    private static boolean isValidMixed(byte[] bytes, int from, int end) {
        long faults = 0;
        // The bytes of the next word that must continue a character.
        long owed = 0;
        for (int at = from; at < end; at += Long.BYTES) {
            long word = at <= end - Long.BYTES ? Bytes.word(bytes, at) : lastWord(bytes, at, end);
            long leads = word & word << 1;
            long ofThreeOrMore = leads & word << 2;
            long ofFour = ofThreeOrMore & word << 3;
            long continuations = word ^ leads;
            faults |= continuations ^ (leads << 8 | ofThreeOrMore << 16 | ofFour << 24 | owed);
            owed = leads >>> 56 | ofThreeOrMore >>> 48 | ofFour >>> 40;
            // C0 and C1 start only overlong forms.
            faults |= leads & ~hasAny(word, 0x3E);
            long e0OrEd = ofThreeOrMore & ~ofFour & ~(hasAny(word, 0x0F) & hasAny(word ^ 0x0D * Bytes.ONES, 0x0F));
            if (!isAscii(e0OrEd | ofFour)) {
                faults |= outOfRange(word, Bytes.paddedWord(bytes, at + 1), e0OrEd, ofFour);
            }
        }
        return isAscii(faults | owed);
    }

    /** Marks the leads whose second byte makes an overlong form, a surrogate, or a character past U+10FFFF. */
    private static long outOfRange(long word, long seconds, long e0OrEd, long ofFour) {
        long endsInZero = ~hasAny(word, 0x0F);
        long secondFromA0 = seconds << 2;
        long secondFrom90 = hasAny(seconds, 0x30) & Bytes.HIGH_BITS;
        // F4 with a second byte from 90 on is as far out as F5.
        long pastLast = (word & 0x0F * Bytes.ONES) + (secondFrom90 >>> 7) + (0x80 - 5) * Bytes.ONES;
        return (e0OrEd & (endsInZero ^ secondFromA0)) | (ofFour & ((endsInZero & ~secondFrom90) | pastLast));
    }

    /** Marks each byte that has any of these lower bits. */
    private static long hasAny(long word, int bits) {
        return (word & bits * Bytes.ONES) + ~Bytes.HIGH_BITS;
    }

    /** The start of the first character that is invalid, or else {@code end}. */
    public static int skipValid(byte[] bytes, int from, int end) {
        if (isValid(bytes, from, end - from)) {
            return end;
        }
        ByteBuffer text = ByteBuffer.wrap(bytes, from, end - from);
        CharsetDecoder decoder = UTF_8.newDecoder();
        CharBuffer scratch = CharBuffer.allocate(1 << 10);
        while (decoder.decode(text, scratch, true).isOverflow()) {
            scratch.clear();
        }
        return text.position();
    }
}
