package io.changewire.tables;

import static java.util.Objects.requireNonNull;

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
    private final KeyOrder order;
    private final Moves moves = new Moves();
    private Map<Object, Entry> entries = new LinkedHashMap<>();

    // What the last delete removed, in case an insert completes it as a change of key.
    private @Nullable Entry lastDeleted;

    /** Makes the set. {@code endStep} drains it, where a later change must be applied after those so far. */
    KeyedRows(TableStructure structure, RowSchema schema, Tables.Use use, KeyOrder order, Runnable endStep) {
        table = structure.table();
        this.schema = schema;
        keys = new Keys(
                structure, structure.key().stream().mapToInt(structure::indexOf).toArray());
        keepsState = use == Tables.Use.STATE;
        this.order = order;
        this.endStep = endStep;
    }

    @Override
    public void insert(RowImage row, Stamp stamp) {
        Object key = keys.of(row, null);
        Entry entry = settled(key);
        if (!isLate(key, entry, stamp)) {
            set(key, entry, NetChange.Kind.PUT, row, stamp);
        }
    }

    @Override
    public void update(@Nullable RowImage before, RowImage after, boolean mayLackColumns, Stamp stamp) {
        Object key = keys.of(after, before);
        RowImage row = Rows.over(after, before, schema);
        if (before != null && !keys.isUnchanged(before, after)) {
            Object oldKey = keys.of(before, after);
            if (!oldKey.equals(key)) {
                move(oldKey, Rows.over(before, after, schema), key, row, mayLackColumns, stamp);
                return;
            }
        }
        Entry entry = settled(key);
        if (!isLate(key, entry, stamp)) {
            RowImage merged = isLive(entry) ? Rows.over(row, requireNonNull(entry).row, schema) : row;
            boolean replaces =
                    (entry != null && entry.kind == NetChange.Kind.PUT) || (!mayLackColumns && Rows.isWhole(merged));
            set(key, entry, replaces ? NetChange.Kind.PUT : NetChange.Kind.MERGE, merged, stamp);
        }
    }

    private static boolean isLive(@Nullable Entry entry) {
        return entry != null && entry.kind != NetChange.Kind.DELETE;
    }

    private void move(Object oldKey, RowImage oldRow, Object key, RowImage row, boolean mayLackColumns, Stamp stamp) {
        settled(oldKey);
        Entry target = settled(key);
        Entry origin = entries.get(oldKey);
        boolean isPartial = mayLackColumns || !Rows.isWhole(row);
        boolean isReused = isLate(oldKey, origin, stamp);
        boolean isOutdated = isLate(key, target, stamp);
        if (isPartial) {
            if (isReused || isOutdated) {
                throw outOfOrder();
            }
            order.rememberCarried(oldKey, stamp);
        }
        RowImage moved = isPartial ? completed(oldKey, origin, key, target, row, stamp) : row;
        if (keepsState
                || (!mayLackColumns && Rows.isWhole(moved))
                || (origin != null && origin.kind == NetChange.Kind.PUT)) {
            if (!isReused) {
                remove(oldKey, oldRow, stamp);
            }
            if (!isOutdated) {
                set(key, target, NetChange.Kind.PUT, moved, stamp);
            }
            return;
        }
        // The sink has the rest of the row, and must move it after all that came before.
        if (origin != null || target != null) {
            endStep.run();
        }
        remove(oldKey, oldRow, stamp).isMovedBySink = true;
        set(key, null, NetChange.Kind.MOVE, row, stamp).from = oldRow;
    }

    /** A moved row with all that is known of the cells that its event lacks. */
    private RowImage completed(
            Object oldKey, @Nullable Entry origin, Object key, @Nullable Entry target, RowImage row, Stamp stamp) {
        Moves.Move replayed = moves.find(oldKey, key, stamp.source(), isLive(target) || (keepsState && origin == null));
        if (replayed != null && (keepsState || Rows.isWhole(replayed.row))) {
            return replayed.row;
        }
        if (replayed != null && replayed.isOldKeyReused) {
            throw new FoldException(
                    table,
                    "a change of key that holds only a part of its row was replayed, and another row has the old key",
                    "have the database log whole rows, and go on from a message after the replay");
        }
        // Only a replay moves a row onto another, which is then the same row.
        RowImage moved = Rows.over(row, target != null && isLive(target) ? target.row : null, schema);
        moved = Rows.over(moved, origin != null && isLive(origin) ? origin.row : null, schema);
        if (replayed == null) {
            moves.add(oldKey, key, stamp.source(), moved);
        }
        return moved;
    }

    @Override
    public void delete(RowImage before, Stamp stamp) {
        Object key = keys.of(before, null);
        Entry entry = settled(key);
        lastDeleted = null;
        if (!isLate(key, entry, stamp)) {
            lastDeleted = entry;
            remove(key, before, stamp);
        }
    }

    private Entry remove(Object key, RowImage row, Stamp stamp) {
        Entry mark = new Entry(NetChange.Kind.DELETE, row, stamp);

        if (keepsState) {
            entries.remove(key);
            order.remember(key, stamp);
        } else {
            entries.put(key, mark);
        }
        return mark;
    }

    /** Takes the last delete back, and moves the row that it deleted. */
    void completeMove(RowImage deleted, RowImage row, Stamp stamp) {
        Object oldKey = keys.of(deleted, null);
        Entry mark = entries.get(oldKey);
        if (mark != null && isLate(oldKey, mark, stamp)) {
            throw outOfOrder();
        }
        entries.remove(oldKey);
        if (lastDeleted != null) {
            entries.put(oldKey, lastDeleted);
        }
        update(deleted, row, false, stamp);
    }

    /** The key's entry. A move that the sink must make ends the step first, so that no key occurs twice in it. */
    private @Nullable Entry settled(Object key) {
        Entry entry = entries.get(key);
        if (entry != null && (entry.isMovedBySink || entry.kind == NetChange.Kind.MOVE)) {
            endStep.run();
            return null;
        }
        return entry;
    }

    /** Whether a later change of the key has come through another partition. */
    private boolean isLate(Object key, @Nullable Entry entry, Stamp stamp) {
        if (stamp.partition() == Stamp.ONLY_PARTITION) {
            return false;
        }
        if (order.wasCarriedAfter(key, stamp)) {
            throw outOfOrder();
        }
        return entry == null ? order.wasChangedAfter(key, stamp) : entry.stamp.overtook(stamp);
    }

    private FoldException outOfOrder() {
        return new FoldException(
                table,
                "a change of key that holds only a part of its row arrived out of order, through another partition",
                "have the database log whole rows, or send each table to one partition");
    }

    private Entry set(Object key, @Nullable Entry known, NetChange.Kind kind, RowImage row, Stamp stamp) {
        moves.sawRowAt(key, stamp.source());
        // A source can be larger than its row, and a state needs it only to order partitions.
        Stamp kept = !keepsState ? stamp : stamp.partition() == Stamp.ONLY_PARTITION ? UNSTAMPED : stamp.compact();
        if (known == null) {
            Entry entry = new Entry(kind, row, kept);
            entries.put(key, entry);
            return entry;
        }
        known.kind = kind;
        known.row = row;
        known.stamp = kept;

        return known;
    }

    @Override
    public void truncate(Stamp stamp) {
        entries.values().removeIf(entry -> !entry.stamp.overtook(stamp));
    }

    @Override
    public List<NetChange> drain() {
        if (entries.isEmpty()) {
            return List.of();
        }
        List<NetChange> changes = new ArrayList<>(entries.size());
        entries.forEach((key, entry) -> {
            order.remember(key, entry.stamp);
            if (!isLive(entry) && !entry.isMovedBySink) {
                changes.add(entry.toChange());
            }
        });
        for (Entry entry : entries.values()) {
            if (isLive(entry)) {
                changes.add(entry.toChange());
            }
        }
        entries = new LinkedHashMap<>();
        return changes;
    }

    @Override
    public void forEach(BiConsumer<RowImage, Stamp> action) {
        entries.values().forEach(entry -> action.accept(entry.row, entry.stamp));
    }

    private static final class Entry {
        NetChange.Kind kind;
        RowImage row;
        Stamp stamp;

        @Nullable
        RowImage from;

        /** On a move's old key: a MOVE under the new key removes the row, so this mark gives no change. */
        boolean isMovedBySink;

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
