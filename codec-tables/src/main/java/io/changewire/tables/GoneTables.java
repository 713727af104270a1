package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.internal.table.LogOrder;
import io.changewire.tables.TableChange.RenameTable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The statements that dropped or renamed tables, whose rows can still be on their way through other partitions. */
final class GoneTables {
    private static final int CAPACITY = 1 << 10;

    private final Map<TableId, Gone> tables = new RecentMap<>(CAPACITY);

    /**
     * Takes a rename, a DROP, or the TRUNCATE of a table that the fold does not know.
     *
     * @param emptied the table's last TRUNCATE, if it had one
     */
    void add(TableChange change, Delivery delivery, @Nullable Delivery emptied) {
        Gone earlier = tables.get(change.table());
        boolean isRename = change instanceof RenameTable;
        // A TRUNCATE that overtook a DROP was that of the next table of this name.
        Delivery at = emptied != null && emptied.overtook(delivery) ? emptied : delivery;
        boolean isOutdated = earlier != null
                && (earlier.delivery.isLaterThan(at)
                        || (earlier.wasRenamed && earlier.delivery.sharesPositionWith(at)));
        if (!isOutdated) {
            tables.put(change.table(), new Gone(at, isRename, emptied));
        }
    }

    /** Stops at a rename from or to this name, if a later TRUNCATE or DROP of the name has come first. */
    void checkRename(TableId table, Delivery rename) {
        Gone gone = tables.get(table);
        if (gone != null && gone.delivery.overtook(rename)) {
            throw PartitionOrder.outOfOrder(table);
        }
    }

    /** As {@link #admits}, for a TRUNCATE. Another partition's copy of one that the table had is of no effect. */
    boolean admitsTruncate(TableId table, Delivery truncate) {
        Gone gone = tables.get(table);
        if (gone == null || !gone.delivery.outdates(truncate, table)) {
            return true;
        }
        if (gone.wasRenamed
                && (gone.emptied == null || LogOrder.compare(truncate.source(), gone.emptied.source()) > 0)) {
            throw PartitionOrder.outOfOrder(table);
        }
        return false;
    }

    /** False for a row that went with its table. It throws for one that belongs under the table's new name. */
    boolean admits(TableId table, Delivery row, KnownTables known) {
        Gone gone = tables.isEmpty() ? null : tables.get(table);
        if (gone == null || !gone.wasRenamed) {
            return gone == null || !gone.delivery.outdates(row, table);
        }
        if (gone.delivery.overtook(row)) {
            throw PartitionOrder.outOfOrder(table);
        }
        if (!known.has(table) && LogOrder.compare(gone.delivery.source(), row.source()) > 0) {
            throw new FoldException(
                    table, "a row arrived from before the table was renamed", FoldException.REPLAY_CURE);
        }
        return true;
    }

    void write(Predicate<TableId> wanted, DataOutput out) throws IOException {
        for (Map.Entry<TableId, Gone> gone : tables.entrySet()) {
            if (wanted.test(gone.getKey())) {
                Delivery.write(gone.getValue().delivery, out);
                out.writeBoolean(gone.getValue().wasRenamed);
                Delivery.write(gone.getValue().emptied, out);
                SavedBytes.writeTable(gone.getKey(), out);
            }
        }
        Delivery.write(null, out);
    }

    void read(DataInput in) throws IOException {
        for (Delivery delivery = Delivery.read(in); delivery != null; delivery = Delivery.read(in)) {
            Gone gone = new Gone(delivery, in.readBoolean(), Delivery.read(in));
            tables.put(SavedBytes.readTable(in), gone);
        }
    }

    private record Gone(
            Delivery delivery, boolean wasRenamed, @Nullable Delivery emptied) {}
}
