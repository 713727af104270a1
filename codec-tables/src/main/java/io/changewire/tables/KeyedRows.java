package io.changewire.tables;

import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.table.Producers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The net change of each key of one table. */
final class KeyedRows implements FoldedRows {
    private static final Delivery UNORDERED = new Delivery(Source.UNKNOWN, Delivery.ONLY_PARTITION);

    final SharedKeys sharedKeys;
    final KeyOrder order;

    private final TableId table;
    private final RowSchema schema;
    private final Keys keys;
    private final boolean keepsState;
    private final Runnable endStep;
    private final PartialMoves moves = new PartialMoves();
    private final List<ForeignKeyIndex> indexes = new ArrayList<>();
    private Map<Object, Entry> entries = new LinkedHashMap<>();

    // What the last delete removed, in case an insert completes it as a change of key.
    private @Nullable Entry lastDeleted;

    /** Makes the set. {@code endStep} drains it, where a later change must be applied after those so far. */
    KeyedRows(TableStructure structure, RowSchema schema, Tables fold, KeyOrder order, Runnable endStep) {
        table = structure.table();
        this.schema = schema;
        keys = new Keys(
                structure, structure.key().stream().mapToInt(structure::indexOf).toArray());
        keepsState = fold.use == Tables.Use.STATE;
        sharedKeys = new SharedKeys(structure, keepsState ? null : fold.sharedKeys);
        this.order = order;
        this.endStep = endStep;
    }

    @Override
    public void insert(RowImage row, Delivery delivery) {
        Object key = keys.of(row, null);
        Entry entry = settled(key);
        if (!isLate(key, entry, delivery)) {
            set(key, entry, NetChange.Kind.PUT, row, delivery);
        }
    }

    @Override
    public void carryOver(RowImage row, Delivery delivery) {
        Object key = keys.of(row, null);
        set(key, entries.get(key), NetChange.Kind.PUT, row, delivery);
    }

    @Override
    public void update(@Nullable RowImage before, RowImage after, boolean mayLackColumns, Delivery delivery) {
        Object key = keys.of(after, before);
        RowImage row = RowImages.over(after, before, schema);
        if (before != null && !keys.isUnchanged(before, after)) {
            Object oldKey = keys.of(before, after);
            if (!oldKey.equals(key)) {
                move(oldKey, RowImages.over(before, after, schema), key, row, mayLackColumns, delivery);
                return;
            }
        }
        Entry entry = settled(key);
        if (!isLate(key, entry, delivery)) {
            RowImage merged = RowImages.over(row, liveRow(entry), schema);
            boolean replaces = (entry != null && entry.kind == NetChange.Kind.PUT)
                    || (!mayLackColumns && RowImages.isWhole(merged));
            set(key, entry, replaces ? NetChange.Kind.PUT : NetChange.Kind.MERGE, merged, delivery);
        }
    }

    private static boolean isLive(@Nullable Entry entry) {
        return entry != null && entry.kind != NetChange.Kind.DELETE;
    }

    private static @Nullable RowImage liveRow(@Nullable Entry entry) {
        return entry != null && isLive(entry) ? entry.row : null;
    }

    private void move(
            Object oldKey, RowImage oldRow, Object key, RowImage row, boolean mayLackColumns, Delivery delivery) {
        settled(oldKey);
        Entry target = settled(key);
        Entry origin = entries.get(oldKey);
        boolean isPartial = mayLackColumns || !RowImages.isWhole(row);
        boolean isReused = order.isLate(table, oldKey, origin == null ? null : origin.delivery, delivery, true);
        boolean isOutdated = order.isLate(table, key, target == null ? null : target.delivery, delivery, true);
        if (isPartial && order.fills.isReplay(oldKey, key, delivery)) {
            // The sink has the only whole row, under the new key. The replay can have put a copy under the old one.
            if (!isReused && !order.fills.isRefilled(table, oldKey, delivery)) {
                remove(oldKey, oldRow, delivery);
            }
            return;
        }
        if (isPartial && (isReused || isOutdated)) {
            throw KeyOrder.partialMoveOutOfOrder(table);
        }
        order.rememberMove(oldKey, isPartial, delivery);
        order.rememberMove(key, false, delivery);
        if (isPartial && !keepsState) {
            order.fills.add(oldKey, key, delivery);
        }
        RowImage moved = isPartial ? completed(oldKey, origin, key, target, row, delivery.source()) : row;
        if (keepsState
                || (!mayLackColumns && RowImages.isWhole(moved))
                || (origin != null && origin.kind == NetChange.Kind.PUT)) {
            if (!isReused && !isTakenOver(oldKey, oldRow, delivery)) {
                remove(oldKey, oldRow, delivery);
            }
            if (!isOutdated) {
                set(key, target, NetChange.Kind.PUT, moved, delivery);
            }
            return;
        }
        // The sink has the rest of the row, and must move it after all that came before.
        if (origin != null || target != null) {
            endStep.run();
        }
        remove(oldKey, oldRow, delivery).isMovedBySink = true;
        set(key, null, NetChange.Kind.MOVE, row, delivery).from = oldRow;
    }

    /** A moved row with all that is known of the cells that its event lacks. */
    private RowImage completed(
            Object oldKey, @Nullable Entry origin, Object key, @Nullable Entry target, RowImage row, Source source) {
        PartialMoves.Move replayed = moves.find(oldKey, key, source, isLive(target) || (keepsState && origin == null));
        if (replayed != null && (keepsState || RowImages.isWhole(replayed.row))) {
            return replayed.row;
        }
        if (replayed != null && replayed.isOldKeyReused) {
            throw Fills.oldKeyReused(table);
        }
        // Only a replay moves a row onto another, which is then the same row.
        RowImage moved = RowImages.over(RowImages.over(row, liveRow(target), schema), liveRow(origin), schema);
        if (replayed == null) {
            moves.add(oldKey, key, source, moved);
        }
        return moved;
    }

    @Override
    public void delete(RowImage before, Delivery delivery) {
        Object key = keys.of(before, null);
        Entry entry = settled(key);
        lastDeleted = null;
        if (!isLate(key, entry, delivery) && !isTakenOver(key, before, delivery)) {
            lastDeleted = entry;
            remove(key, before, delivery);
        }
    }

    private boolean isTakenOver(Object key, RowImage leaving, Delivery delivery) {
        return !Producers.isMySql(table) && sharedKeys.sawDeparture(key, leaving, delivery.source());
    }

    private Entry remove(Object key, RowImage row, Delivery delivery) {
        Entry mark = new Entry(NetChange.Kind.DELETE, row, delivery);

        if (keepsState) {
            index(key, entries.remove(key), 0);
            order.remember(key, delivery);
        } else {
            entries.put(key, mark);
        }
        return mark;
    }

    /** Takes the last delete back, and moves the row that it deleted. */
    void completeMove(RowImage deleted, RowImage row, boolean mayLackColumns, Delivery delivery) {
        Object oldKey = keys.of(deleted, null);
        Entry mark = entries.get(oldKey);
        if (mark != null && isLate(oldKey, mark, delivery)) {
            throw KeyOrder.partialMoveOutOfOrder(table);
        }
        index(oldKey, entries.remove(oldKey), 0);
        if (lastDeleted != null) {
            entries.put(oldKey, lastDeleted);
            index(oldKey, lastDeleted, 1);
        }
        update(deleted, row, mayLackColumns, delivery);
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

    private boolean isLate(Object key, @Nullable Entry entry, Delivery delivery) {
        order.fills.sawWrite(key, delivery);
        return order.isLate(table, key, entry == null ? null : entry.delivery, delivery, false);
    }

    private Entry set(Object key, @Nullable Entry known, NetChange.Kind kind, RowImage row, Delivery delivery) {
        moves.sawRowAt(key, delivery.source());
        sharedKeys.sawArrival(key, row, delivery.source());
        // A source can be larger than its row, and a state needs it only to order partitions.
        Delivery kept = !keepsState
                ? delivery
                : delivery.partition() == Delivery.ONLY_PARTITION ? UNORDERED : delivery.compact();
        if (known == null) {
            Entry entry = new Entry(kind, row, kept);
            entries.put(key, entry);
            index(key, entry, 1);
            return entry;
        }
        index(key, known, 0);
        known.kind = kind;
        known.row = row;
        known.delivery = kept;
        index(key, known, 1);
        return known;
    }

    private void index(Object key, @Nullable Entry entry, int copies) {
        for (int at = 0; entry != null && at < indexes.size(); at++) {
            indexes.get(at).put(key, entry.row, copies);
        }
    }

    @Override
    public void keep(ForeignKeyIndex index) {
        indexes.add(index);
        entries.forEach((key, entry) -> index.put(key, entry.row, 1));
    }

    /** Its old image or the key of its new one, and the cells that a state has of it. */
    @Override
    public RowImage oldRow(@Nullable RowImage before, RowImage after) {
        RowImage old = before == null ? keys.only(after, schema) : before;
        Entry entry = keepsState && !RowImages.isWhole(old) ? entries.get(keys.of(old, after)) : null;
        return RowImages.over(old, entry == null ? null : entry.row, schema);
    }

    @Override
    public boolean changesKey(RowImage before, RowImage after) {
        return !keys.of(before, after).equals(keys.of(after, before));
    }

    @Override
    public void truncate(Delivery delivery) {
        indexes.clear();
        order.fills.clear();
        entries.values().removeIf(entry -> !entry.delivery.outdates(delivery, table));
    }

    @Override
    public List<NetChange> drain() {
        if (entries.isEmpty()) {
            return List.of();
        }
        List<NetChange> changes = new ArrayList<>(entries.size());
        entries.forEach((key, entry) -> {
            order.remember(key, entry.delivery);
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
    public void forEach(BiConsumer<RowImage, Delivery> action) {
        entries.values().forEach(entry -> action.accept(entry.row, entry.delivery));
    }

    private static final class Entry {
        NetChange.Kind kind;
        RowImage row;
        Delivery delivery;

        @Nullable
        RowImage from;

        /** On a move's old key: a MOVE under the new key removes the row, so this mark gives no change. */
        boolean isMovedBySink;

        Entry(NetChange.Kind kind, RowImage row, Delivery delivery) {
            this.kind = kind;
            this.row = row;
            this.delivery = delivery;
        }

        NetChange toChange() {
            return new NetChange(kind, row, from, 1, delivery.source());
        }
    }
}
