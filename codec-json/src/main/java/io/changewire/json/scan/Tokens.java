package io.changewire.json.scan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.spi.Bytes;
import io.changewire.spi.Cells;
import io.changewire.spi.Digits;
import io.changewire.spi.Utf8;
import java.util.Arrays;
import java.util.Base64;

/**
 * Measures JSON scalars. A <em>token</em> is {@link Cells#NULL} or a span whose tag says what it is; a string's span is
 * the inside of its quotes. Whatever is measured here Jackson also accepts, and reads the same way.
 */
public final class Tokens {
    /** A string without escapes. */
    public static final int STRING = 0;

    /** A number, true or false. */
    public static final int BARE = 6;

    /** An object or an array, as its JSON text. */
    public static final int CONTAINER = 7;

    /** The whole tag of a string after {@link Row#markString}. */
    public static final int MARKED = 1;

    /** A {@link #STRING} that happens to be known as ASCII. */
    static final int ASCII = 4;

    /** A string with escapes, to which {@link #MARKED} can be added. In a {@link RowImage} it has lost them. */
    static final int ESCAPED = 2;

    /** The reader of any token as its text. */
    public static final TokenText TEXT = new TokenText();

    /** No token: the bytes are for Jackson to judge. */
    static final long MISS = Cells.ABSENT;

    static final int NULL_WORD = word("null");
    private static final int TRUE_WORD = word("true");
    private static final int FALSE_WORD = word("alse");

    private Tokens() {}

    private static int word(String text) {
        return (int) Bytes.paddedWord(text.getBytes(US_ASCII), 0);
    }

    public static boolean isString(long span) {
        return Cells.tag(span) < BARE;
    }

    /** The bytes that a string spells in base64. */
    public static byte[] base64(byte[] bytes, long span) {
        try {
            if (isString(span)) {
                return Base64.getDecoder().decode(Arrays.copyOfRange(bytes, Cells.offset(span), Cells.end(span)));
            }
        } catch (IllegalArgumentException e) {
            // Its message quotes the value.
        }
        throw new DecodeException("the value is not base64");
    }

    /** The scalar that starts at {@code at} and ends before {@code end}, or a miss. */
    static long measure(byte[] bytes, int at, int end) {
        if (at >= end) {
            return MISS;
        }
        if (bytes[at] != '"') {
            return measureBare(bytes, at, end);
        }
        int length = Bytes.firstSetByte(stops(Bytes.paddedWord(bytes, at + 1)));
        if (length == Long.BYTES) {
            length += Bytes.firstSetByte(stops(Bytes.paddedWord(bytes, at + 9)));
        }
        int stop = at + 1 + length;
        return stop < end && bytes[stop] == '"' ? Cells.span(at + 1, length) : measureString(bytes, at + 1, stop, end);
    }

    /** Where the token that started at {@code at} ends, its closing quote included. */
    static int endOf(long token, int at) {
        return token == Cells.NULL ? at + 4 : Cells.end(token) + (Cells.tag(token) < BARE ? 1 : 0);
    }

    /** A word whose lowest set bit is in the first byte that is a quote, a backslash or not ASCII. */
    static long stops(long word) {
        long quotes = word ^ ('"' * Bytes.ONES);
        long backslashes = word ^ ('\\' * Bytes.ONES);
        return ((quotes - Bytes.ONES) | (backslashes - Bytes.ONES) | word) & Bytes.HIGH_BITS;
    }

    // Control characters pass, as they do in Jackson: Canal 1.1.6 does not escape them.
    private static long measureString(byte[] bytes, int from, int plainUpTo, int end) {
        int tag = STRING;
        int at = plainUpTo;
        while (at < end) {
            at = skipPlain(bytes, at, end);
            if (at >= end) {
                break;
            }
            if (bytes[at] == '"') {
                return Cells.tagged(Cells.span(from, at - from), tag);
            }
            if (bytes[at] == '\\') {
                tag = ESCAPED;
                at = Escapes.skip(bytes, at, end);
            } else {
                at = Utf8.skipNonAscii(bytes, at, end);
            }
            if (at < 0) {
                break;
            }
        }
        return MISS;
    }

    /** The index of the next stop, or one at or past {@code end}. */
    private static int skipPlain(byte[] bytes, int from, int end) {
        int at = from;
        long stops = stops(Bytes.paddedWord(bytes, at));
        while (stops == 0 && at < end - 3 * Long.BYTES) {
            stops = stops(Bytes.word(bytes, at + 8));
            long further = stops(Bytes.word(bytes, at + 16));
            at += stops != 0 ? 8 : 16;
            stops = stops != 0 ? stops : further;
        }
        while (stops == 0 && at < end) {
            at += Long.BYTES;
            stops = stops(Bytes.paddedWord(bytes, at));
        }
        return at + Bytes.firstSetByte(stops);
    }

    /** The caller's next check is for a delimiter, which refuses {@code nullx} and {@code 01}. */
    private static long measureBare(byte[] bytes, int start, int end) {
        long word = Bytes.paddedWord(bytes, start);
        if ((int) word == NULL_WORD) {
            return start + 4 <= end ? Cells.NULL : MISS;
        }
        int at;
        if ((int) word == TRUE_WORD) {
            at = start + 4;
        } else if ((byte) word == 'f' && (int) (word >>> 8) == FALSE_WORD) {
            at = start + 5;
        } else {
            at = numberEnd(bytes, start, end);
        }
        return at > start && at <= end ? Cells.tagged(Cells.span(start, at - start), BARE) : MISS;
    }

    private static int numberEnd(byte[] bytes, int start, int end) {
        int at = bytes[start] == '-' ? start + 1 : start;
        at = at < end && bytes[at] == '0' ? at + 1 : digitsEnd(bytes, at, end);
        if (at < end && bytes[at] == '.') {
            at = digitsEnd(bytes, at + 1, end);
        }
        if (at < end && (bytes[at] | 0x20) == 'e') {
            at = digitsEnd(
                    bytes, at + 1 < end && (bytes[at + 1] == '-' || bytes[at + 1] == '+') ? at + 2 : at + 1, end);
        }
        return at;
    }

    /** The end of at least one digit, or else a place past {@code end}. */
    private static int digitsEnd(byte[] bytes, int from, int end) {
        int at = Digits.skip(bytes, from, end);
        return at > from ? at : end + 1;
    }

    /** The string that Jackson has found at {@code from} and will check, which saves it building the text. */
    static long stringFoundAt(byte[] bytes, int from, int end) {
        int tag = STRING;
        int at = from;
        while (at < end) {
            long word = Bytes.paddedWord(bytes, at);
            long found = Bytes.find(word, '"') | Bytes.find(word, '\\');
            at += Bytes.firstSetByte(found);
            if (found != 0 && at < end) {
                if (bytes[at] == '"') {
                    break;
                }
                tag = ESCAPED;
                at += 2;
            }
        }
        return Cells.tagged(Cells.span(from, Math.min(at, end) - from), tag);
    }

    /** Where the value starts whose key, which Jackson has accepted, opens at {@code quote}. */
    static int valueAfterKey(byte[] bytes, int quote, int end) {
        int colon = Bytes.indexOf(bytes, Cells.end(stringFoundAt(bytes, quote + 1, end)), end, ':');
        return skipSpace(bytes, colon + 1, end);
    }

    /** The text of a token that is a span. */
    static String text(byte[] bytes, long token) {
        if (Cells.tag(token) != ESCAPED) {
            return Utf8.decode(bytes, Cells.offset(token), Cells.length(token));
        }
        byte[] copy = Arrays.copyOfRange(bytes, Cells.offset(token), Cells.end(token));
        return Utf8.decode(copy, 0, Cells.length(Escapes.undo(copy, Cells.span(0, copy.length))));
    }

    /** The index after any white space. */
    static int skipSpace(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end
                && bytes[at] <= ' '
                && (bytes[at] == ' ' || bytes[at] == '\n' || bytes[at] == '\r' || bytes[at] == '\t')) {
            at++;
        }
        return at;
    }
}
