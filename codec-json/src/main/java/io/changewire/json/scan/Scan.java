package io.changewire.json.scan;

import static java.util.Objects.requireNonNull;

import io.changewire.DecodeException;
import io.changewire.WireMessage;
import io.changewire.json.scan.Grammar.Member;
import io.changewire.spi.ByteRun;
import io.changewire.spi.Cells;
import io.changewire.spi.Digits;
import java.util.Arrays;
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

    final WireMessage message;
    final byte[] bytes;
    /** A token (see {@link Tokens}) for each scalar and object member. */
    final long[] values;

    final @Nullable Rows[] rows;
    boolean hasBareValues;

    @Nullable
    T table;

    Scan(Grammar grammar, WireMessage message) {
        this.message = message;
        bytes = message.array();
        values = new long[grammar.valueSlots];
        rows = new Rows[grammar.rowSlots];
    }

    public T table() {
        return requireNonNull(table);
    }

    /** The rows of a member; none if it is null or missing. */
    public Rows rows(Member member) {
        Rows found = rows[member.slot];
        return found == null ? Rows.NONE : found;
    }

    /** Whether any value in a row is a number, true or false, without quotes. */
    public boolean hasBareValues() {
        return hasBareValues;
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

    /** A copy of the JSON of an object member that has a value. */
    public byte[] copyJson(Member member) {
        return Arrays.copyOfRange(bytes, Cells.offset(values[member.slot]), Cells.end(values[member.slot]));
    }

    /** A failure at a scalar or an object member, or at the start of the message if that has no value. */
    public DecodeException failure(Member member, String predicate) {
        int at = hasValue(member) ? Cells.offset(values[member.slot]) - message.offset() : 0;
        return new DecodeException("'" + member + "' " + predicate).at(at);
    }

    /**
     * Copies the bytes of a row, or of the two rows of a change, and points their cells at the copy, in which strings
     * have no escapes. A kept event then holds its own row, and not the message. Call it once for a row.
     */
    public byte[] detach(Row first, @Nullable Row second) {
        int firstLength = first.end - first.start;
        int secondLength = second == null ? 0 : second.end - second.start;
        // A spare word lets readers load the last value in one go.
        byte[] copy = new byte[firstLength + secondLength + Long.BYTES - 1];
        System.arraycopy(bytes, first.start, copy, 0, firstLength);
        first.unescapeIn(copy);
        if (second != null) {
            System.arraycopy(bytes, second.start, copy, firstLength, secondLength);
            second.moveBy(firstLength);
            second.unescapeIn(copy);
        }
        return copy;
    }
}
