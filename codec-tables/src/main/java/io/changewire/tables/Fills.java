package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.TableId;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys to which a sink has moved a row whose event held only a part of it. The move <em>fills</em> its new key with
 * cells that no replay brings again, so that key ignores the changes from before it. {@link PartialMoves} serves where the
 * fold itself had the row.
 */
final class Fills {
    private static final int CAPACITY = 1 << 12;

    /** By the fingerprint of its new key, each key's last fill. */
    private final Map<Long, Fill> fills = new RecentMap<>(CAPACITY);

    private final Runnable onUnsaved;

    Fills(Runnable onUnsaved) {
        this.onUnsaved = onUnsaved;
    }

    /** Only a position tells a fill from a later one of the same keys. */
    void add(Object oldKey, Object key, Delivery delivery) {
        if (delivery.source().position().isPresent()) {
            fills.put(Fingerprints.ofKey(key), new Fill(delivery.compact(), Fingerprints.ofKey(oldKey), false));
            onUnsaved.run();
        }
    }

    /** Notes a change other than one of key. */
    void sawWrite(Object key, Delivery delivery) {
        Fill fill = find(key, delivery);
        if (fill != null && fill.at.sharesPositionWith(delivery)) {
            fills.put(Fingerprints.ofKey(key), new Fill(fill.at, fill.from, true));
            onUnsaved.run();
        }
    }

    private @Nullable Fill find(Object key, Delivery delivery) {
        Fill fill = fills.isEmpty() ? null : fills.get(Fingerprints.ofKey(key));
        return fill != null && fill.at.partition() == delivery.partition() ? fill : null;
    }

    boolean isFilledAfter(Object key, Delivery delivery) {
        Fill fill = find(key, delivery);
        return fill != null && fill.at.isLaterThan(delivery);
    }

    /** Whether this change of key has filled its new key already. */
    boolean isReplay(Object oldKey, Object key, Delivery delivery) {
        Fill fill = find(key, delivery);
        return fill != null
                && (fill.at.isLaterThan(delivery)
                        || (fill.at.sharesPositionWith(delivery) && fill.from == Fingerprints.ofKey(oldKey)));
    }

    /** Whether another row has filled a replayed move's old key at the same position, as in {@code SET id = id + 1}. */
    boolean isRefilled(TableId table, Object oldKey, Delivery move) {
        Fill fill = find(oldKey, move);
        if (fill == null || !fill.at.sharesPositionWith(move)) {
            return false;
        }
        if (fill.mayBeOverwritten) {
            throw oldKeyReused(table);
        }
        return true;
    }

    /** After a TRUNCATE that was replayed, the replay brings every row again. */
    void clear() {
        fills.clear();
    }

    static FoldException oldKeyReused(TableId table) {
        return new FoldException(
                table,
                "a change of key that holds only a part of its row was replayed, and another row has the old key",
                "have the database log whole rows, and go on from a message after the replay");
    }

    void write(DataOutput out) throws IOException {
        SavedBytes.writeLast(fills.entrySet(), out, (entry, unused) -> {
            out.writeLong(entry.getKey());
            Delivery.write(entry.getValue().at, out);
            out.writeLong(entry.getValue().from);
            out.writeBoolean(entry.getValue().mayBeOverwritten);
        });
    }

    void read(DataInput in) throws IOException {
        for (int count = in.readInt(); count > 0; count--) {
            fills.put(in.readLong(), new Fill(requireNonNull(Delivery.read(in)), in.readLong(), in.readBoolean()));
        }
    }

    /**
     * A change of key.
     *
     * @param from the fingerprint of its old key
     * @param mayBeOverwritten whether the new key has had another change at that position, which nothing orders with it
     */
    private record Fill(Delivery at, long from, boolean mayBeOverwritten) {}
}
