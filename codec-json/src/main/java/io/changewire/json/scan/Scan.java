package io.changewire.json.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.changewire.DecodeException;
import io.changewire.Source;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.bytes.Digits;
import io.changewire.internal.bytes.RepeatedText;
import io.changewire.internal.cell.Cells;
import io.changewire.json.scan.Grammar.Member;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The values of one message. It points into the message, so a format copies what it keeps.
 *
 * @param <T> the format's kind of table
 */
public final class Scan<T extends Table> {
    /** What {@link #integer} gives for a member that is null or missing. */
    public static final long NO_INTEGER = Long.MIN_VALUE;

    private static final ByteRun TRUE = ByteRun.of("true");

    /** The message, as a {@link MessageBuffer} lays it out. */
    final byte[] bytes;

    final int length;
    /** A token (see {@link Tokens}) for each scalar and object member. */
    final long[] values;

    final @Nullable Rows[] rows;
    boolean hasBareValues;
    /** Whether strings have lost their escapes, so that {@link #bytes} is no longer the message. */
    boolean isRewritten;

    @Nullable
    T table;

    Scan(Grammar grammar, byte[] bytes, int length) {
        this.bytes = bytes;
        this.length = length;
        values = new long[grammar.valueSlots];
        rows = new Rows[grammar.rowSlots];
    }

    void unescapeRows() {
        for (Rows member : rows) {
            for (int i = 0; member != null && i < member.size(); i++) {
                Row row = member.get(i);
                if (row != null) {
                    row.unescape(bytes);
                }
            }
        }
    }

    /** The array that tokens point into. */
    public byte[] bytes() {
        return bytes;
    }

    public T table() {
        return requireNonNull(table);
    }

    /** The rows of a member; none if it is null or missing. */
    public Rows rows(Member member) {
        Rows found = rows[member.slot];
        return found == null ? Rows.NONE : found;
    }

    /** The one row of a member, or null if it is null or missing. */
    public @Nullable Row row(Member member) {
        Rows found = rows(member);
        if (found.size() > 1) {
            throw new DecodeException("'" + member + "' must be one row").at(found.offset());
        }
        return found.get(0);
    }

    /** Whether any value in a row is a number, true or false, without quotes. */
    public boolean hasBareValues() {
        return hasBareValues;
    }

    /** The token of a scalar that has a value, as a span of {@link #bytes()}. */
    public long token(Member member) {
        return values[member.slot];
    }

    /** Whether a scalar or an object is there, even if as null. */
    public boolean has(Member member) {
        return values[member.slot] != Cells.ABSENT;
    }

    /** Whether a scalar or an object is there, and not null. */
    public boolean hasValue(Member member) {
        return Cells.isSpan(values[member.slot]);
    }

    /** Whether a scalar's bytes, without any quotes, are these. */
    public boolean is(Member member, ByteRun text) {
        long token = values[member.slot];
        return Cells.isSpan(token) && text.fills(bytes, Cells.offset(token), Cells.end(token));
    }

    public boolean isTrue(Member member) {
        return is(member, TRUE);
    }

    /** A scalar as text; empty if it is null or missing. */
    public String text(Member member) {
        long token = values[member.slot];
        try {
            return Cells.length(token) == 0 ? "" : Tokens.text(bytes, token);
        } catch (DecodeException e) {
            throw failure(member, "is not valid UTF-8");
        }
    }

    /** As {@link #text(Member)}, for a scalar that is usually what it was in the message before. */
    public String text(Member member, RepeatedText repeated) {
        long token = values[member.slot];
        return Cells.tag(token) == Tokens.ESCAPED ? text(member) : repeated.of(bytes, token);
    }

    /** The UTF-8 of {@link #text(Member)}, for a scalar that has a value and holds a message of its own. */
    public WireMessage utf8(Member member) {
        long token = values[member.slot];
        byte[] string = Tokens.copyOfString(bytes, token);
        long text = Escapes.undo(string, 0, 0);
        if (Cells.tag(text) == Tokens.BROKEN) {
            throw failure(member, "is not valid UTF-8");
        }
        return WireMessage.of(string, Cells.offset(text), Cells.length(text));
    }

    /** Sets the position from a scalar of the form {@code file:offset}. */
    public void readPosition(Member member, RepeatedText files, Source.Builder source) {
        long token = values[member.slot];
        byte[] text = Cells.tag(token) == Tokens.ESCAPED ? text(member).getBytes(UTF_8) : bytes;
        int start = text == bytes ? Cells.offset(token) : 0;
        int end = text == bytes ? Cells.end(token) : text.length;
        int colon = Bytes.indexOf(text, start, end, ':');
        long offset = Digits.parse(text, colon + 1, end - colon - 1);
        if (offset < 0 || colon == start) {
            throw failure(member, "is not of the form file:offset");
        }
        source.position(files.of(text, Cells.span(start, colon - start)), offset);
    }

    /** A whole number, with or without quotes, or {@link #NO_INTEGER}. */
    public long integer(Member member) {
        long token = values[member.slot];
        if (!Cells.isSpan(token)) {
            return NO_INTEGER;
        }
        long value = Digits.parse(bytes, Cells.offset(token), Cells.length(token));
        try {
            return value >= 0 ? value : Long.parseLong(text(member));
        } catch (NumberFormatException e) {
            throw failure(member, "is not a whole number");
        }
    }

    /** The text of each of these scalars that has a value, by name. Only their bytes are copied before it is asked for. */
    public Supplier<Map<String, String>> lazyTexts(Member[] members) {
        long[] tokens = new long[members.length];
        for (int i = 0; i < tokens.length; i++) {
            tokens[i] = values[members[i].slot];
            if (Cells.tag(tokens[i]) == Tokens.ESCAPED) {
                text(members[i]); // Only an escape can fail to be text, and that is a fault of the message.
            }
        }
        byte[] copy = Cells.allocate(Cells.totalLength(tokens, tokens.length));
        Cells.pack(bytes, tokens, tokens.length, copy, 0);
        return () -> {
            Map<String, String> texts = new LinkedHashMap<>();
            for (int i = 0; i < tokens.length; i++) {
                if (Cells.isSpan(tokens[i])) {
                    texts.put(members[i].toString(), Tokens.text(copy, tokens[i]));
                }
            }
            return texts;
        };
    }

    /** A scalar that is one character; otherwise 0. */
    public char letter(Member member) {
        long token = values[member.slot];
        if (Cells.length(token) == 1) {
            return (char) bytes[Cells.offset(token)];
        }
        return text(member).length() == 1 ? text(member).charAt(0) : 0;
    }

    /** A copy of the JSON of an object member that has a value. */
    public byte[] copyJson(Member member) {
        return Arrays.copyOfRange(bytes, Cells.offset(values[member.slot]), Cells.end(values[member.slot]));
    }

    /** A failure at a scalar or an object member, or at the start of the message if that has no value. */
    public DecodeException failure(Member member, String predicate) {
        int at = hasValue(member) ? Cells.offset(values[member.slot]) : 0;
        return new DecodeException("'" + member + "' " + predicate).at(at);
    }
}
