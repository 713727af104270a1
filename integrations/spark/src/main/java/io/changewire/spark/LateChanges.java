package io.changewire.spark;

import static java.util.Objects.requireNonNull;

import io.changewire.EventSerializer;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.table.LogOrder;
import io.changewire.sql.FoldInput;
import io.changewire.tables.FoldException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Orders one table's changes of key across micro-batches. Canal and Maxwell send such a change to the new key's
 * partition. The old key's earlier changes can come a batch later, and would bring its row back. Its later changes can
 * come a batch earlier, and the move would delete their row.
 *
 * <p>A fold orders these only while it lives. This remembers few enough keys to be saved after each batch, and stops
 * where it has forgotten what it needs. It also stops where nothing tells the order of two events: a fold would take
 * their order of arrival, which the partitions of a batch do not have.
 */
final class LateChanges {
    private static final int CAPACITY = 2048;

    // A table that has one partition so far probably has no other.
    private static final int CAPACITY_IN_ONE_PARTITION = 64;

    private static final String PARTIAL_MOVE = "that holds only a part of its row arrived out of order";
    private static final String CURE = "have the producer partition by table, and start again from a new snapshot; or"
            + " leave the table out with exclude-tables";

    /** The keys that changes have written or deleted. */
    private final Marks written = new Marks();
    /** The keys that rows have moved away from. */
    private final Marks left = new Marks();

    private final KeyHash hash = new KeyHash();

    private @Nullable Mark lastRemoval;

    /** Takes a statement that removes the table's rows, or gives them another name. */
    void admitRemoval(TableId table, Source source, int partition) {
        Mark removal = new Mark(source, partition, false);
        written.recent.values().forEach(row -> requireOrder(table, removal, row));
        lastRemoval = removal;
    }

    /** Forgets the keys of a table that is gone. Its late rows are for the fold to drop. */
    void forgetKeys() {
        for (Marks marks : List.of(written, left)) {
            marks.recent.clear();
            marks.forgotten.clear();
        }
    }

    /** Rows that share a statement's position are a snapshot's, and follow it. */
    private static void requireOrder(TableId table, Mark removal, Mark row) {
        if (removal.partition != row.partition
                && removal.source.position().isEmpty()
                && LogOrder.compare(removal.source, row.source) == 0) {
            throw new FoldException(
                    table,
                    "its rows and a TRUNCATE, a DROP or a RENAME came through two partitions, and neither a log position"
                            + " nor a time tells their order",
                    "have the producer send each table's rows and DDL to one partition, and start again from a new"
                            + " snapshot");
        }
    }

    /** What is left to apply of a change, which is null if later changes have overtaken all of it. */
    @Nullable
    RowChange admit(RowChange change, List<String> key, int partition) {
        RowImage before = change.operation() == Operation.UPDATE ? change.before() : null;
        Mark now = new Mark(change.source(), partition, false);
        if (lastRemoval != null) {
            requireOrder(change.table(), lastRemoval, now);
        }
        long newKey = hash.of(key, change.row(), before);
        boolean isOutdated = isLate(newKey, now, change);
        if (!isOutdated) {
            written.put(newKey, now);
        }
        if (before == null || !FoldInput.changesKey(change, key)) {
            return isOutdated ? null : change;
        }
        long oldKey = hash.of(key, before, change.row());
        if (written.find(oldKey) == null && left.find(oldKey) == null && written.hasForgotten(now)) {
            throw outOfOrder(change, "arrived long after later changes");
        }
        boolean isPartial = !IntStream.range(0, before.size()).allMatch(before::isPresent);
        boolean isReused = isLate(oldKey, now, change);
        if (isPartial && (isReused || isOutdated)) {
            throw outOfOrder(change, PARTIAL_MOVE);
        }
        if (!isReused) {
            left.put(oldKey, new Mark(now.source, partition, isPartial));
        }
        if (isReused == isOutdated) {
            return isReused ? null : change;
        }
        // A later change has overtaken one of the two keys, so only the other key's half of the move is left.
        RowChange.Builder half = isReused
                ? RowChange.insert(CellRow.of(change.row()).completedFrom(CellRow.of(before)))
                : RowChange.delete(before);
        return half.source(change.source()).build();
    }

    /** Whether a later change of the key has come through another partition. */
    private boolean isLate(long key, Mark now, RowChange change) {
        Mark move = left.find(key);
        if (move == null && left.hasForgotten(now)) {
            throw outOfOrder(change, "arrived long before earlier changes");
        }
        boolean wasMoved = overtook(move, now, change);
        if (wasMoved && requireNonNull(move).isPartial) {
            throw outOfOrder(change, PARTIAL_MOVE);
        }
        return wasMoved || overtook(written.find(key), now, change);
    }

    private static boolean overtook(@Nullable Mark mark, Mark now, RowChange change) {
        if (mark == null || mark.partition == now.partition) {
            return false;
        }
        int order = LogOrder.compare(mark.source, now.source);
        if (order == 0) {
            throw new FoldException(
                    change.table(),
                    "changes of one key came through two partitions, and neither a log position nor a time tells"
                            + " their order",
                    CURE);
        }
        if (order > 0 && LogOrder.mayBeReset(mark.source, now.source)) {
            throw new FoldException(change.table(), LogOrder.RESET_PROBLEM, LogOrder.RESET_CURE);
        }
        return order > 0;
    }

    private static FoldException outOfOrder(RowChange change, String problem) {
        return new FoldException(change.table(), "a change of key " + problem + ", through another partition", CURE);
    }

    void write(DataOutput out) throws IOException {
        written.trim(written.isOfOnePartition() ? CAPACITY_IN_ONE_PARTITION : CAPACITY);
        written.write(out);
        left.write(out);
        out.writeBoolean(lastRemoval != null);
        if (lastRemoval != null) {
            lastRemoval.write(out);
        }
    }

    void read(DataInput in) throws IOException {
        written.read(in);
        left.read(in);
        lastRemoval = in.readBoolean() ? Mark.read(in) : null;
    }

    /** The place of a change. If it is a move that {@code isPartial}, the row took its other cells from the old key. */
    private record Mark(Source source, int partition, boolean isPartial) {
        void write(DataOutput out) throws IOException {
            EventSerializer.write(FoldInput.placeOf(source), out);
            out.writeInt(partition);
            out.writeBoolean(isPartial);
        }

        static Mark read(DataInput in) throws IOException {
            return new Mark(EventSerializer.read(in).source(), in.readInt(), in.readBoolean());
        }
    }

    /** The last marks of the most recent keys. */
    private static final class Marks {
        private final Map<Long, Mark> recent = new LinkedHashMap<>(16, 0.75f, true);

        /** By partition, the latest mark that was pushed out. */
        private final Map<Integer, Mark> forgotten = new HashMap<>();

        @Nullable
        Mark find(long key) {
            return recent.isEmpty() ? null : recent.get(key);
        }

        void put(long key, Mark mark) {
            recent.put(key, mark);
            trim(CAPACITY);
        }

        void trim(int capacity) {
            while (recent.size() > capacity) {
                Iterator<Mark> marks = recent.values().iterator();
                Mark eldest = marks.next();
                marks.remove();
                forgotten.merge(
                        eldest.partition,
                        eldest,
                        (was, now) -> LogOrder.compare(was.source, now.source) > 0 ? was : now);
            }
        }

        /** Whether a mark that was pushed out may have overtaken this one. */
        boolean hasForgotten(Mark now) {
            return !forgotten.isEmpty()
                    && forgotten.values().stream()
                            .anyMatch(mark ->
                                    mark.partition != now.partition && LogOrder.compare(mark.source, now.source) >= 0);
        }

        boolean isOfOnePartition() {
            return Stream.concat(recent.values().stream(), forgotten.values().stream())
                            .mapToInt(Mark::partition)
                            .distinct()
                            .count()
                    <= 1;
        }

        void write(DataOutput out) throws IOException {
            out.writeInt(recent.size());
            for (Map.Entry<Long, Mark> entry : recent.entrySet()) {
                out.writeLong(entry.getKey());
                entry.getValue().write(out);
            }
            out.writeInt(forgotten.size());
            for (Mark mark : forgotten.values()) {
                mark.write(out);
            }
        }

        void read(DataInput in) throws IOException {
            for (int count = in.readInt(); count > 0; count--) {
                recent.put(in.readLong(), Mark.read(in));
            }
            for (int count = in.readInt(); count > 0; count--) {
                Mark mark = Mark.read(in);
                forgotten.put(mark.partition, mark);
            }
        }
    }

    /** Hashes the text of a key's values, so that the saved state holds no value. */
    private static final class KeyHash implements RowImage.Utf8Consumer<RuntimeException> {
        private long value;

        /** The key of a row, whose absent columns {@code fallback} supplies. The fold refuses one that neither has. */
        long of(List<String> key, RowImage row, @Nullable RowImage fallback) {
            value = 0;
            for (String name : key) {
                int column = row.schema().indexOf(name);
                RowImage holder = column < 0 || row.isPresent(column) || fallback == null ? row : fallback;
                if (column < 0 || !holder.isPresent(column) || !holder.readUtf8(column, this)) {
                    value = XXH64.hashInt(0, value);
                }
            }
            return value;
        }

        @Override
        public void accept(byte[] bytes, int offset, int length) {
            value = XXH64.hashUnsafeBytes(bytes, (long) Platform.BYTE_ARRAY_OFFSET + offset, length, value);
        }
    }
}
