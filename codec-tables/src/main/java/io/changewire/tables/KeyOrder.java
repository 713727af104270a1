package io.changewire.tables;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Orders the changes of one table's keys between partitions, after a row was deleted or drained. A change of key comes
 * through only one of its two keys' partitions, so the other key's changes can arrive before or after it.
 */
final class KeyOrder {
    /** The keys that a fold remembers, for all of its tables. */
    static final int CAPACITY = 1 << 16;

    private final Map<TableKey, Stamp> recent;
    private final Set<Integer> partitions = new HashSet<>();
    private boolean hasCarriedCells;

    KeyOrder(Map<TableKey, Stamp> recent) {
        this.recent = recent;
    }

    /** Remembers the last change of a key whose row the fold no longer holds. */
    void remember(Object key, Stamp stamp) {
        if (stamp.partition() != Stamp.ONLY_PARTITION) {
            partitions.add(stamp.partition());
            recent.put(new TableKey(this, key, false), stamp.compact());
        }
    }

    /** Remembers that a row left this key and took cells with it, so that it would miss a late change. */
    void rememberCarried(Object oldKey, Stamp stamp) {
        if (stamp.partition() != Stamp.ONLY_PARTITION) {
            hasCarriedCells = true;
            recent.put(new TableKey(this, oldKey, true), stamp.compact());
        }
    }

    boolean wasChangedAfter(Object key, Stamp stamp) {
        return partitions.size() > (partitions.contains(stamp.partition()) ? 1 : 0) && overtook(key, false, stamp);
    }

    boolean wasCarriedAfter(Object key, Stamp stamp) {
        return hasCarriedCells && overtook(key, true, stamp);
    }

    private boolean overtook(Object key, boolean carried, Stamp stamp) {
        Stamp last = recent.get(new TableKey(this, key, carried));
        return last != null && last.overtook(stamp);
    }

    /** A key among those of all tables. It is comparable, so that keys with equal hashes cannot slow a map down. */
    record TableKey(KeyOrder table, Object key, boolean carried) implements Comparable<TableKey> {
        @Override
        public int compareTo(TableKey other) {
            return key.toString().compareTo(other.key.toString());
        }
    }
}
