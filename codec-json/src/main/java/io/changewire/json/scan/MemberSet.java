package io.changewire.json.scan;

import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.cache.HashIndex;
import io.changewire.internal.cell.Cells;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object of scalars by column, such as Canal's {@code mysqlType}. It is usually the same bytes each time; but TiCDC
 * shuffles the members, and Canal changes an unsigned column's {@code sqlType} with its value.
 */
final class MemberSet {
    private static final int MISS = Step.MISS;

    private final ByteRun whole;
    // Made when first needed, which for most tables is never.
    private final List<Boolean> looseValues;
    private @Nullable HashIndex<Entry> byKey;
    private long round;

    /** A member: all of its bytes or, if any integer will do, those before its value. */
    private static final class Entry {
        final ByteRun run;
        final boolean takesAnyInteger;
        long lastRound;

        Entry(ByteRun run, boolean takesAnyInteger) {
            this.run = run;
            this.takesAnyInteger = takesAnyInteger;
        }
    }

    /** The object from {@code start} to {@code end}; for each member, whether its value may be any integer. */
    MemberSet(byte[] bytes, int start, int end, List<Boolean> looseValues) {
        whole = ByteRun.of(bytes, start, end);
        this.looseValues = looseValues;
    }

    /** Where the object ends, or {@link Step#MISS}. */
    int match(byte[] bytes, int at, int end) {
        return whole.isAt(bytes, at, end) ? at + whole.length() : matchInAnyOrder(bytes, at, end);
    }

    private int matchInAnyOrder(byte[] bytes, int start, int end) {
        if (bytes[start] != '{' || looseValues.isEmpty()) {
            return MISS;
        }
        HashIndex<Entry> entries = byKey == null ? index() : byKey;
        long thisRound = ++round;
        int at = start;
        // As many members as were learned, each known and none twice, are all of them.
        for (int left = looseValues.size(); left > 0; left--) {
            at = TokenMatcher.skipSpace(bytes, at + 1);
            Entry entry = entries.get(hashOfKey(bytes, at, end));
            if (entry == null || entry.lastRound == thisRound || !entry.run.isAt(bytes, at, end)) {
                return MISS;
            }
            entry.lastRound = thisRound;
            at += entry.run.length();
            if (entry.takesAnyInteger) {
                long token = TokenMatcher.measure(bytes, at);
                at = Cells.isSpan(token) && Cells.tag(token) == Tokens.BARE ? Cells.end(token) : end;
            }
            at = TokenMatcher.skipSpace(bytes, at);
            if (bytes[at] != (left > 1 ? ',' : '}')) {
                return MISS;
            }
        }
        return at + 1;
    }

    /** A hint: the run holds the key too. */
    private static long hashOfKey(byte[] bytes, int quote, int end) {
        long first = Bytes.word(bytes, quote + 1);
        long second = Bytes.word(bytes, quote + 9);
        long inFirst = Bytes.find(first, '"');
        long inSecond = Bytes.find(second, '"');
        if ((inFirst | inSecond) == 0) {
            return Bytes.hash(0, bytes, quote, Bytes.indexOf(bytes, quote + 1, end, '"') - quote);
        }
        // Each word up to the closing quote, without a branch on which holds it: in a shuffle that is unpredictable.
        long firstMask = inFirst ^ (inFirst - 1);
        long secondMask = (inSecond ^ (inSecond - 1)) & ((inFirst - 1) & ~inFirst) >> 63;
        return (first & firstMask) + 31 * Long.rotateLeft(second & secondMask, 29);
    }

    private HashIndex<Entry> index() {
        HashIndex<Entry> entries = new HashIndex<>();
        byte[] bytes = MessageBuffer.copyOf(whole.toByteArray(), 0, whole.length());
        int end = whole.length();
        int at = 0;
        for (boolean loose : looseValues) {
            int key = Bytes.indexOf(bytes, at, end, '"');
            int value = Tokens.valueAfterKey(bytes, key, end);
            long token = TokenMatcher.measure(bytes, value);
            at = Tokens.endOf(token, value);
            entries.put(hashOfKey(bytes, key, end), new Entry(ByteRun.of(bytes, key, loose ? value : at), loose));
        }
        byKey = entries;
        return entries;
    }

    int weight() {
        return 2 * whole.weight() + 256 * looseValues.size();
    }
}
