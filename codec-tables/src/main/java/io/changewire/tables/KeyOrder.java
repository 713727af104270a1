package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.TableId;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Orders the changes of one table's keys between partitions, after a row was deleted or drained. A change of key comes
 * through only one of its two keys' partitions, so the other key's changes can arrive before or after it. Memory is
 * bounded, so the fold stops at a change that something forgotten may have overtaken.
 */
final class KeyOrder {
    final Fills fills;

    private final Memory memory;
    private final Runnable onUnsaved;
    private final Set<Integer> partitions = new HashSet<>();

    /** For each partition, its last change that is no longer remembered, and its last such change of key. */
    private final Map<Integer, Delivery> forgotten = new HashMap<>();

    private final Map<Integer, Delivery> forgottenMoves = new HashMap<>();

    /** The fingerprints of the keys that rows have last moved from or to, which are the ones that are saved. */
    private final Map<Long, Boolean> lastMoved = new RecentMap<>(SavedBytes.RECENT_VALUES);

    /** Whether a key has come through two partitions without a change of key, as after partitions were added. */
    private boolean keysWander;

    KeyOrder(Memory memory, Runnable onUnsaved) {
        this.memory = memory;
        this.onUnsaved = onUnsaved;
        fills = new Fills(onUnsaved);
    }

    /** Remembers the last change of a key whose row the fold no longer holds. */
    void remember(Object key, Delivery delivery) {
        if (delivery.partition() != Delivery.ONLY_PARTITION) {
            partitions.add(delivery.partition());
            Delivery compact = delivery.compact();
            memory.changes.put(new TableKey(this, key), compact);
            if (moveOf(key) != null) {
                add(Fingerprints.ofKey(key), new Move(compact, null));
            }
        }
    }

    /** Remembers one of a move's two keys. A row that {@code carried} cells away from it would miss a late change. */
    void rememberMove(Object key, boolean carried, Delivery delivery) {
        if (delivery.partition() != Delivery.ONLY_PARTITION) {
            Delivery compact = delivery.compact();
            add(Fingerprints.ofKey(key), new Move(compact, carried ? compact : null));
            onUnsaved.run();
        }
    }

    private void add(long key, Move move) {
        lastMoved.put(key, true);
        memory.moves.merge(new TableKey(this, key), move, Move::and);
    }

    private @Nullable Move moveOf(Object key) {
        return lastMoved.isEmpty() ? null : memory.moves.get(new TableKey(this, Fingerprints.ofKey(key)));
    }

    /**
     * Whether a later change of the key has come through another partition, or has filled the key.
     *
     * @param held the delivery of the key's row, if the fold holds that
     * @param moves whether the change is one of key
     */
    boolean isLate(TableId table, Object key, @Nullable Delivery held, Delivery delivery, boolean moves) {
        if (fills.isFilledAfter(key, delivery)) {
            return true;
        }
        if (delivery.partition() == Delivery.ONLY_PARTITION) {
            return false;
        }
        Move move = moveOf(key);
        if (move != null && move.carried != null && move.carried.overtook(delivery)) {
            throw partialMoveOutOfOrder(table);
        }
        boolean hasOthers = partitions.size() > (partitions.contains(delivery.partition()) ? 1 : 0);
        Delivery last = held != null || !hasOthers ? held : memory.changes.get(new TableKey(this, key));
        if (last != null) {
            keysWander |=
                    last.partition() != delivery.partition() && !moves && move == null && forgottenMoves.isEmpty();
            return last.outdates(delivery, table);
        }
        if (move != null && move.last.outdates(delivery, table)) {
            return true;
        }
        if (delivery.isOvertakenByAny(forgottenMoves)
                || ((moves || move != null || keysWander) && delivery.isOvertakenByAny(forgotten))) {
            throw new FoldException(
                    table,
                    "keys change between its partitions, and one of those lags by more keys than the fold remembers",
                    "merge the partitions in the order of the log, or send each table to one partition");
        }
        return false;
    }

    static FoldException partialMoveOutOfOrder(TableId table) {
        return new FoldException(
                table,
                "a change of key that holds only a part of its row arrived out of order, through another partition",
                "have the database log whole rows, or send each table to one partition");
    }

    void write(DataOutput out) throws IOException {
        fills.write(out);
        List<TableKey> keys = lastMoved.keySet().stream()
                .map(key -> new TableKey(this, key))
                .filter(memory.moves::containsKey)
                .toList();
        SavedBytes.writeAll(keys, out, (key, unused) -> {
            out.writeLong((Long) key.key);
            requireNonNull(memory.moves.get(key)).write(out);
        });
    }

    void read(DataInput in) throws IOException {
        fills.read(in);
        for (int count = in.readInt(); count > 0; count--) {
            add(in.readLong(), Move.read(in));
        }
    }

    /** What a fold remembers for all of its tables. Changes of key are rare, so other changes do not push them out. */
    static final class Memory {
        private static final int CAPACITY = 1 << 16;

        private final Map<TableKey, Delivery> changes =
                new RecentMap<>(CAPACITY, (key, delivery) -> delivery.keepIfLatest(key.table.forgotten));
        private final Map<TableKey, Move> moves =
                new RecentMap<>(CAPACITY, (key, move) -> move.last.keepIfLatest(key.table.forgottenMoves));
    }

    /** Of a key that a row has moved from or to: its last change, and the last move that carried cells away. */
    private record Move(Delivery last, @Nullable Delivery carried) {
        Move and(Move other) {
            return new Move(last.later(other.last), other.carried != null ? other.carried : carried);
        }

        void write(DataOutput out) throws IOException {
            Delivery.write(last, out);
            Delivery.write(carried, out);
        }

        static Move read(DataInput in) throws IOException {
            return new Move(requireNonNull(Delivery.read(in)), Delivery.read(in));
        }
    }

    /** A key among those of all tables. It is comparable, so that keys with equal hashes cannot slow a map down. */
    private record TableKey(KeyOrder table, Object key) implements Comparable<TableKey> {
        @Override
        public int compareTo(TableKey other) {
            return key.toString().compareTo(other.key.toString());
        }
    }
}
