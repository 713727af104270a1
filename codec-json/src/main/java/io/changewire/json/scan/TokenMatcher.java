package io.changewire.json.scan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.bytes.Digits;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.Cells;
import org.jspecify.annotations.Nullable;

/**
 * Measures JSON scalars for the shapes. Whatever is measured here Jackson also accepts, and reads the same way. The
 * bytes come from a {@link MessageBuffer}, so nothing here asks where the message ends.
 */
final class TokenMatcher {
    private static final int NULL_WORD = word("null");
    private static final int TRUE_WORD = word("true");
    private static final int FALSE_WORD = word("alse");
    private static final int NO_NUMBER = -1;

    private TokenMatcher() {}

    private static int word(String text) {
        return (int) Bytes.word(text.repeat(2).getBytes(US_ASCII), 0);
    }

    static boolean isNull(byte[] bytes, int at) {
        return (int) Bytes.word(bytes, at) == NULL_WORD;
    }

    /** The token (see {@link Tokens}) that starts at an index, or {@link Tokens#MISS}. */
    static long measure(byte[] bytes, int at) {
        return bytes[at] == '"' ? measureString(bytes, at + 1, null) : measureBare(bytes, at);
    }

    /** As {@link #measure}, for a column's value. A string loses its escapes where it lies. */
    static long take(Scan<?> scan, int at) {
        return scan.bytes[at] == '"' ? measureString(scan.bytes, at + 1, scan) : measureBare(scan.bytes, at);
    }

    /** A word whose lowest set bit is in the first byte that is a quote, a backslash or not ASCII. */
    static long stops(long word) {
        return (differences(word) | word) & Bytes.HIGH_BITS;
    }

    /** A word whose lowest set bit is the top bit of the first byte that is a quote or a backslash. */
    static long quotesAndBackslashes(long word) {
        return differences(word) & ~word & Bytes.HIGH_BITS;
    }

    /** Up to the first quote or backslash, the top bit of an ASCII byte is set only if it is one of the two. */
    private static long differences(long word) {
        return ((word ^ ('"' * Bytes.ONES)) - Bytes.ONES) | ((word ^ ('\\' * Bytes.ONES)) - Bytes.ONES);
    }

    // Control characters pass, as they do in Jackson: Canal 1.1.6 does not escape them.
    private static long measureString(byte[] bytes, int from, @Nullable Scan<?> toRewrite) {
        int tag = Tokens.STRING;
        long seen = 0;
        int at = from;
        while (true) {
            long word = Bytes.word(bytes, at);
            long stops = quotesAndBackslashes(word);
            if (stops == 0) {
                seen |= word;
                at += Long.BYTES;
                continue;
            }
            seen |= word & (stops ^ (stops - 1));
            at += Bytes.firstSetByte(stops);
            if (bytes[at] == '"') {
                break;
            }
            if (toRewrite != null) {
                toRewrite.isRewritten = true;
                long text = Escapes.undo(bytes, from, at);
                // Escapes make whole characters, so the text is valid only if the string was.
                return Utf8.isValid(bytes, Cells.offset(text), Cells.length(text)) ? text : Tokens.MISS;
            }
            tag = Tokens.ESCAPED;
            at = Escapes.skip(bytes, at, bytes.length);
            if (at < 0) {
                return Tokens.MISS;
            }
            at = skipEscapedQuotes(bytes, at);
        }
        if ((seen & Bytes.HIGH_BITS) == 0) {
            return Cells.tagged(Cells.span(from, at - from), tag == Tokens.STRING ? Tokens.ASCII : tag);
        }
        return Utf8.isValid(bytes, from, at - from) ? Cells.tagged(Cells.span(from, at - from), tag) : Tokens.MISS;
    }

    /** Passes over words of ASCII whose only escapes are quotes, which is most of a string that holds JSON. */
    private static int skipEscapedQuotes(byte[] bytes, int from) {
        int at = from;
        long carried = 0;
        while (true) {
            long word = Bytes.word(bytes, at);
            long backslashes = equalBytes(word, '\\');
            if ((word & Bytes.HIGH_BITS) != 0 || (backslashes << Byte.SIZE | carried) != equalBytes(word, '"')) {
                return carried == 0 ? at : at - 1;
            }
            carried = backslashes >>> (Long.SIZE - Byte.SIZE);
            at += Long.BYTES;
        }
    }

    /** The top bit of every byte that is this one, in a word of ASCII. */
    private static long equalBytes(long word, char wanted) {
        return ~((word ^ (wanted * Bytes.ONES)) + ~Bytes.HIGH_BITS) & Bytes.HIGH_BITS;
    }

    /** The caller's next check is for a delimiter, which refuses {@code nullx} and {@code 01}. */
    private static long measureBare(byte[] bytes, int start) {
        long word = Bytes.word(bytes, start);
        int end;
        if ((byte) word <= '9') {
            end = numberEnd(bytes, start);
        } else if ((int) word == NULL_WORD) {
            return Cells.NULL;
        } else if ((int) word == TRUE_WORD) {
            end = start + 4;
        } else {
            end = (byte) word == 'f' && (int) (word >>> 8) == FALSE_WORD ? start + 5 : NO_NUMBER;
        }
        return end == NO_NUMBER ? Tokens.MISS : Cells.tagged(Cells.span(start, end - start), Tokens.BARE);
    }

    private static int numberEnd(byte[] bytes, int start) {
        int at = bytes[start] == '-' ? start + 1 : start;
        at = bytes[at] == '0' ? at + 1 : digitsEnd(bytes, at);
        if (at != NO_NUMBER && bytes[at] == '.') {
            at = digitsEnd(bytes, at + 1);
        }
        if (at != NO_NUMBER && (bytes[at] | 0x20) == 'e') {
            at = digitsEnd(bytes, bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1);
        }
        return at;
    }

    /** The end of at least one digit. */
    private static int digitsEnd(byte[] bytes, int from) {
        int at = from;
        long others;
        while ((others = Digits.others(Bytes.word(bytes, at))) == 0) {
            at += Long.BYTES;
        }
        at += Bytes.firstSetByte(others);
        return at > from ? at : NO_NUMBER;
    }

    /** The index after any white space. */
    static int skipSpace(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] <= ' ' && (bytes[at] == ' ' || bytes[at] == '\n' || bytes[at] == '\r' || bytes[at] == '\t')) {
            at++;
        }
        return at;
    }
}
