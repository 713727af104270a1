package io.changewire.tables;

import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The net change of each key of one table. */
final class KeyedRows implements RowSet {
    private static final Stamp UNSTAMPED = new Stamp(Source.UNKNOWN, Stamp.ONLY_PARTITION);

    private final TableId table;
    private final RowSchema schema;
    private final Keys keys;
    private final boolean keepsState;
    private final Runnable endStep;
    private Map<Object, Entry> entries = new LinkedHashMap<>();

    // What the last delete removed, in case an insert completes it as a change of key.
    private @Nullable Entry lastDeleted;

    /** Makes the set. {@code endStep} drains it, where a later change must be applied after those so far. */
    KeyedRows(TableStructure structure, RowSchema schema, Tables.Use use, Runnable endStep) {
        table = structure.table();
        this.schema = schema;
        keys = new Keys(
                structure, structure.key().stream().mapToInt(structure::indexOf).toArray());
        keepsState = use == Tables.Use.STATE;
        this.endStep = endStep;
    }

    @Override
    public void insert(RowImage row, Stamp stamp) {
        Object key = keys.of(row, null);
        Entry entry = settled(key);
        if (!isLate(entry, stamp)) {
            set(key, entry, NetChange.Kind.PUT, row, stamp);
        }
    }

    @Override
    public void update(@Nullable RowImage before, RowImage after, Stamp stamp) {
        Object key = keys.of(after, before);
        RowImage row = Rows.over(after, before, schema);
        if (before != null && !keys.isUnchanged(before, after)) {
            Object oldKey = keys.of(before, after);
            if (!oldKey.equals(key)) {
                move(oldKey, Rows.over(before, after, schema), key, row, stamp);
                return;
            }
        }
        merge(key, row, stamp);
    }

    private void merge(Object key, RowImage row, Stamp stamp) {
        Entry entry = settled(key);
        if (isLate(entry, stamp)) {
            return;
        }
        if (Rows.isWhole(row)) {
            set(key, entry, NetChange.Kind.PUT, row, stamp);
        } else if (entry == null) {
            set(key, null, NetChange.Kind.MERGE, row, stamp);
        } else if (entry.kind == NetChange.Kind.DELETE) {
            // Only a replay updates a deleted row, and it will delete the row again.
            set(key, entry, NetChange.Kind.MERGE, row, stamp);
        } else {
            RowImage merged = Rows.over(row, entry.row, schema);
            set(key, entry, Rows.isWhole(merged) ? NetChange.Kind.PUT : entry.kind, merged, stamp);
        }
    }

    private void move(Object oldKey, RowImage oldRow, Object key, RowImage row, Stamp stamp) {
        Entry origin = settled(oldKey);
        boolean isWhole = Rows.isWhole(row);
        boolean isReused = origin != null && origin.stamp.overtook(stamp);
        if (isReused && !isWhole) {
            throw outOfOrder();
        }
        Entry target = settled(key);
        origin = entries.get(oldKey);
        boolean isLive = origin != null && origin.kind != NetChange.Kind.DELETE;
        RowImage moved = origin != null && isLive ? Rows.over(row, origin.row, schema) : row;
        if (!isWhole && target != null && target.kind != NetChange.Kind.DELETE) {
            // Only a replay moves a row onto another. The old key may have been used again since.
            moved = Rows.over(Rows.over(row, target.row, schema), moved, schema);
        }
        if (keepsState || Rows.isWhole(moved) || (origin != null && origin.kind == NetChange.Kind.PUT)) {
            if (!isReused) {
                leave(oldKey, oldRow, stamp, !isWhole);
            }
            if (!isLate(target, stamp)) {
                set(key, target, NetChange.Kind.PUT, moved, stamp);
            }
            return;
        }
        // The sink has the rest of the row, and must move it after all that came before.
        if (origin != null || target != null) {
            endStep.run();
        }
        leave(oldKey, oldRow, stamp, true).isMovedBySink = true;
        set(key, null, NetChange.Kind.MOVE, row, stamp).from = oldRow;
    }

    /** Marks a move's old key. Its earlier changes can still be on their way through another partition. */
    private Entry leave(Object key, RowImage row, Stamp stamp, boolean carriesCells) {
        Entry mark = set(key, entries.get(key), NetChange.Kind.DELETE, row, stamp);
        mark.carriedCells = carriesCells;
        if (keepsState && stamp.partition() == Stamp.ONLY_PARTITION) {
            entries.remove(key);
        }
        return mark;
    }

    @Override
    public void delete(RowImage before, Stamp stamp) {
        Object key = keys.of(before, null);
        Entry entry = settled(key);
        lastDeleted = null;
        if (!isLate(entry, stamp)) {
            entries.remove(key);
            lastDeleted = entry;
            if (!keepsState) {
                set(key, null, NetChange.Kind.DELETE, before, stamp);
            }
        }
    }

    /** Takes the last delete back, and moves the row that it deleted. */
    void completeMove(RowImage deleted, RowImage row, Stamp stamp) {
        Object oldKey = keys.of(deleted, null);
        entries.remove(oldKey);
        if (lastDeleted != null) {
            entries.put(oldKey, lastDeleted);
        }
        update(deleted, row, stamp);
    }

    /** The key's entry. A move that the sink must make ends the step first, so that no key occurs twice in it. */
    private @Nullable Entry settled(Object key) {
        Entry entry = entries.get(key);
        if (entry != null && (entry.isMovedBySink || entry.kind == NetChange.Kind.MOVE)) {
            endStep.run();
            return entries.get(key);
        }
        return entry;
    }

    private boolean isLate(@Nullable Entry entry, Stamp stamp) {
        if (entry == null || !entry.stamp.overtook(stamp)) {
            return false;
        }
        if (entry.carriedCells) {
            throw outOfOrder();
        }
        return true;
    }

    private FoldException outOfOrder() {
        return new FoldException(
                table,
                "a change of key that holds only a part of its row arrived out of order, through another partition",
                "have the database log whole rows, or send each table to one partition");
    }

    private Entry set(Object key, @Nullable Entry known, NetChange.Kind kind, RowImage row, Stamp stamp) {
        // A source can be larger than its row, and a state needs it only to order partitions.
        Stamp kept = keepsState && stamp.partition() == Stamp.ONLY_PARTITION ? UNSTAMPED : stamp;
        if (known == null) {
            Entry entry = new Entry(kind, row, kept);
            entries.put(key, entry);
            return entry;
        }
        known.kind = kind;
        known.row = row;
        known.stamp = kept;
        known.carriedCells = false;
        return known;
    }

    @Override
    public void truncate(Stamp stamp) {
        entries.values().removeIf(entry -> !entry.stamp.overtook(stamp));
    }

    @Override
    public List<NetChange> drain() {
        List<NetChange> changes = new ArrayList<>(entries.size());
        for (Entry entry : entries.values()) {
            if (entry.kind == NetChange.Kind.DELETE && !entry.isMovedBySink) {
                changes.add(entry.toChange());
            }
        }
        for (Entry entry : entries.values()) {
            if (entry.kind != NetChange.Kind.DELETE) {
                changes.add(entry.toChange());
            }
        }
        entries = new LinkedHashMap<>();
        return changes;
    }

    @Override
    public void forEach(BiConsumer<RowImage, Stamp> action) {
        for (Entry entry : entries.values()) {
            if (entry.kind != NetChange.Kind.DELETE) {
                action.accept(entry.row, entry.stamp);
            }
        }
    }

    private static final class Entry {
        NetChange.Kind kind;
        RowImage row;
        Stamp stamp;

        @Nullable
        RowImage from;

        /** On a move's old key: a MOVE under the new key removes the row, so this mark gives no change. */
        boolean isMovedBySink;

        /** On a move's old key: the new row took cells from the old one, so it would miss a late change. */
        boolean carriedCells;

        Entry(NetChange.Kind kind, RowImage row, Stamp stamp) {
            this.kind = kind;
            this.row = row;
            this.stamp = stamp;
        }

        NetChange toChange() {
            return new NetChange(kind, row, from, 1, stamp.source());
        }
    }
}
