package io.changewire.tables;

import io.changewire.Operation;
import io.changewire.RowChange;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The deletes and inserts at a parent's last position that may each be half of Debezium's change of key. A saved fold has
 * no rows, so this is all that tells a restored one that it has had the other half.
 */
final class LoneHalves {
    private final Set<Half> halves = new HashSet<>();
    private @Nullable Delivery at;
    private @Nullable Delivery lastDelete;

    /** Whether halves at a later position have come, so that this one's other half, if it has one, is forgotten. */
    boolean isLate(Delivery delivery) {
        return at != null && at.isLaterThan(delivery);
    }

    /** Whether a delete has come that this insert can belong to. */
    boolean mayHaveDeleteOf(Delivery insert) {
        return lastDelete != null && !insert.isLaterThan(lastDelete);
    }

    /** Takes a delete or an insert. True if its other half has come before. */
    boolean pair(RowChange change, Delivery delivery) {
        if (at == null || !at.source().position().equals(delivery.source().position())) {
            halves.clear();
            at = delivery;
        }
        Half half = new Half(change.rowIndex(), change.operation() == Operation.DELETE);
        lastDelete = half.isDelete ? delivery : lastDelete;
        boolean isSecond = halves.remove(new Half(half.row, !half.isDelete));
        if (!isSecond) {
            halves.add(half);
        }
        return isSecond;
    }

    void clear() {
        halves.clear();
    }

    void write(DataOutput out) throws IOException {
        Delivery.write(at, out);
        Delivery.write(lastDelete, out);
        SavedBytes.writeAll(halves, out, (half, unused) -> {
            out.writeInt(half.row);
            out.writeBoolean(half.isDelete);
        });
    }

    void read(DataInputStream in) throws IOException {
        at = Delivery.read(in);
        lastDelete = Delivery.read(in);
        halves.addAll(SavedBytes.readAll(in, unused -> new Half(in.readInt(), in.readBoolean())));
    }

    private record Half(int row, boolean isDelete) {}
}
