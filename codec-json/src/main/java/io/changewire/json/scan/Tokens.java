package io.changewire.json.scan;

import io.changewire.DecodeException;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.Cells;
import java.util.Arrays;
import java.util.Base64;

/**
 * JSON values where they lie. A <em>token</em> is {@link Cells#NULL} or a span whose tag says what it is; a string's
 * span is the inside of its quotes.
 */
public final class Tokens {
    /** A string without escapes. */
    public static final int STRING = 0;

    /** A number, true or false. */
    public static final int BARE = 6;

    /** An object or an array, as its JSON text. */
    public static final int CONTAINER = 7;

    /** The whole tag of a string after {@link Row#markString}. */
    static final int MARKED = 1;

    /** A {@link #STRING} that happens to be known as ASCII. */
    static final int ASCII = 4;

    /** A string whose escapes spelled half of a surrogate pair. The bytes of any other token are valid UTF-8. */
    static final int BROKEN = 5;

    /** A string with escapes. Those in rows lose them before a format sees the scan. */
    static final int ESCAPED = 2;

    /** The reader of any token as its text. */
    public static final TokenText TEXT = new TokenText();

    /** No token: the bytes are for Jackson to judge. */
    static final long MISS = Cells.ABSENT;

    private Tokens() {}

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

    /** Where the token that started at {@code at} ends, its closing quote included. */
    static int endOf(long token, int at) {
        return token == Cells.NULL ? at + 4 : Cells.end(token) + (Cells.tag(token) < BARE ? 1 : 0);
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
        return TokenMatcher.skipSpace(bytes, colon + 1);
    }

    /** The text of a token that is a span. */
    static String text(byte[] bytes, long token) {
        if (Cells.tag(token) != ESCAPED) {
            return Utf8.decode(bytes, Cells.offset(token), Cells.length(token));
        }
        byte[] string = copyOfString(bytes, token);
        return text(string, Escapes.undo(string, 0, 0));
    }

    /** A token's bytes and a closing quote, laid out for {@link Escapes#undo}. */
    static byte[] copyOfString(byte[] bytes, long token) {
        byte[] string = MessageBuffer.copyOf(bytes, Cells.offset(token), Cells.length(token) + 1);
        string[Cells.length(token)] = '"';
        return string;
    }
}
