package io.changewire.json.scan;

import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.cell.Cells;
import java.util.HexFormat;

/**
 * The escapes of JSON strings, from bytes to bytes. JSON columns and blobs are full of them, and Jackson could only
 * turn them into characters, at the cost of a parser for each value.
 */
final class Escapes {
    private static final String LETTERS = "\"\\/bfnrt";
    private static final String MEANINGS = "\"\\/\b\f\n\r\t";
    private static final int UNICODE_LENGTH = 6;

    private static final byte[] BY_LETTER = new byte[256];

    static {
        for (int i = 0; i < LETTERS.length(); i++) {
            BY_LETTER[LETTERS.charAt(i)] = (byte) MEANINGS.charAt(i);
        }
    }

    private Escapes() {}

    /** The index after the escape at {@code at}, or -1 if it is not one. */
    static int skip(byte[] bytes, int at, int end) {
        if (at + 1 < end && BY_LETTER[bytes[at + 1] & 0xFF] != 0) {
            return at + 2;
        }
        return codeUnit(bytes, at, end) >= 0 ? at + UNICODE_LENGTH : -1;
    }

    /**
     * Finds the end of a string, checks its escapes and undoes them where it lies, all in one pass. The bytes must be
     * laid out as in a {@link MessageBuffer}.
     *
     * @param start the index after the opening quote
     * @param from an index before which the string has no escape
     * @return the span of the text, which still ends at the closing quote; or {@link Tokens#MISS} at a bad escape. Half
     *     of a surrogate pair becomes bytes that are not UTF-8, and the span is then tagged {@link Tokens#BROKEN}.
     */
    static long undo(byte[] bytes, int start, int from) {
        int at = from;
        int to = from;
        int tag = Tokens.STRING;
        while (true) {
            long word = Bytes.word(bytes, at);
            long stops = TokenMatcher.quotesAndBackslashes(word);
            if (stops == 0) {
                Bytes.putWord(bytes, to, word);
                at += Long.BYTES;
                to += Long.BYTES;
                continue;
            }
            // Bytes from the stop on have yet to be read, and must not be written over.
            long plain = (Long.lowestOneBit(stops) >>> 7) - 1;
            int count = Bytes.firstSetByte(stops);
            int letter = bytes[at + count + 1] & 0xFF;
            // Far enough behind the stop a whole word does no harm, and saves loading what was just stored.
            Bytes.putWord(bytes, to, at - to >= Long.BYTES ? word : (word & plain) | (Bytes.word(bytes, to) & ~plain));
            at += count;
            to += count;
            if ((byte) (word >>> (count * Byte.SIZE)) == '"') {
                break;
            }
            if (BY_LETTER[letter] != 0) {
                bytes[to++] = BY_LETTER[letter];
                at += 2;
                continue;
            }
            int codePoint = codePoint(bytes, at);
            if (codePoint < 0) {
                return Tokens.MISS;
            }
            at += UNICODE_LENGTH * Character.charCount(codePoint);
            tag = Character.isBmpCodePoint(codePoint) && Character.isSurrogate((char) codePoint) ? Tokens.BROKEN : tag;
            to = putUtf8(bytes, to, codePoint);
        }
        int length = to - start;
        System.arraycopy(bytes, start, bytes, at - length, length);
        return Cells.tagged(Cells.span(at - length, length), tag);
    }

    /** The value of the escape of four hex digits at {@code at}, or of two that are a pair; negative if there is none. */
    private static int codePoint(byte[] bytes, int at) {
        int first = codeUnit(bytes, at, bytes.length);
        int second = Character.isHighSurrogate((char) first) ? codeUnit(bytes, at + UNICODE_LENGTH, bytes.length) : -1;
        return first >= 0 && second >= 0 && Character.isLowSurrogate((char) second)
                ? Character.toCodePoint((char) first, (char) second)
                : first;
    }

    /** The value of the escape of four hex digits at {@code at}; negative if there is none. */
    private static int codeUnit(byte[] bytes, int at, int end) {
        if (at > end - UNICODE_LENGTH || bytes[at] != '\\' || bytes[at + 1] != 'u') {
            return -1;
        }
        return hex(bytes[at + 2]) << 12 | hex(bytes[at + 3]) << 8 | hex(bytes[at + 4]) << 4 | hex(bytes[at + 5]);
    }

    private static int hex(byte digit) {
        return HexFormat.isHexDigit(digit) ? HexFormat.fromHexDigit(digit) : -1;
    }

    private static int putUtf8(byte[] bytes, int at, int codePoint) {
        if (codePoint < 0x80) {
            bytes[at] = (byte) codePoint;
            return at + 1;
        }
        int trailing = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        bytes[at] = (byte) (0xFF80 >> trailing | codePoint >> (6 * trailing));
        for (int i = 1; i <= trailing; i++) {
            bytes[at + i] = (byte) (0x80 | (codePoint >> (6 * (trailing - i)) & 0x3F));
        }
        return at + trailing + 1;
    }
}
