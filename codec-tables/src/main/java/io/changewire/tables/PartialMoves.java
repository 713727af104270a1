package io.changewire.tables;

import io.changewire.RowImage;
import io.changewire.Source;
import io.changewire.internal.table.LogOrder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The recent changes of key that held only a part of their row. A replay of one would take the rest from whichever row
 * has the old key by then, so what each one moved is remembered.
 */
final class PartialMoves {
    private static final int CAPACITY = 1 << 12;

    private final Map<String, Move> moves = new RecentMap<>(CAPACITY);
    private final Map<Object, Move> byOldKey = new RecentMap<>(CAPACITY);
    private boolean lastWasReplay;

    /**
     * The earlier arrival of this move, if it is a replay.
     *
     * @param looksReplayed whether the rows are not as a first arrival finds them
     */
    @Nullable
    Move find(Object oldKey, Object key, Source source, boolean looksReplayed) {
        Move move = moves.get(identity(oldKey, key, source));
        // Without a position, the same move can come twice in one second.
        lastWasReplay = move != null && (source.position().isPresent() || looksReplayed || lastWasReplay);
        return lastWasReplay ? move : null;
    }

    void add(Object oldKey, Object key, Source source, RowImage row) {
        Move move = new Move(row, source);
        moves.put(identity(oldKey, key, source), move);
        byOldKey.put(oldKey, move);
    }

    private static String identity(Object oldKey, Object key, Source source) {
        return Keys.of(List.of(oldKey, key, Fingerprints.originOf(source)));
    }

    /** Notes that a row was written under a key. */
    void sawRowAt(Object key, Source source) {
        Move move = byOldKey.isEmpty() ? null : byOldKey.get(key);
        if (move != null && LogOrder.compare(source, move.source) >= 0) {
            move.isOldKeyReused = true;
        }
    }

    /** One change of key. */
    static final class Move {
        /** The row under its new key, as far as the fold knew it. */
        final RowImage row;

        private final Source source;
        boolean isOldKeyReused;

        private Move(RowImage row, Source source) {
            this.row = row;
            this.source = source;
        }
    }
}
