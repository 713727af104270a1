package io.changewire.tables;

import io.changewire.TableId;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Stops a streaming sink at a change that one from before its restore may have overtaken. A restored fold remembers no
 * keys, so this saves how far each partition had come with a table's rows, and with its changes of key.
 */
final class RestoredOrder {
    private final Map<TableId, Latest> current = new HashMap<>();
    private final Map<TableId, Latest> restored = new HashMap<>();

    /** Takes a change that is about to be written. */
    void admit(TableId table, Delivery delivery, boolean changesKey) {
        Latest earlier = restored.get(table);
        if (earlier != null && delivery.isOvertakenByAny(changesKey ? earlier.rows : earlier.moves)) {
            throw new FoldException(
                    table,
                    "a change of key came out of order through another partition, and the job was restored in between",
                    "have the producer partition by table, and load the table again from a new snapshot; or restore"
                            + " a checkpoint at which no partition lagged");
        }
        latestOf(table, current).add(delivery, changesKey);
    }

    private static Latest latestOf(TableId table, Map<TableId, Latest> tables) {
        return tables.computeIfAbsent(table, unused -> new Latest());
    }

    void write(DataOutput out) throws IOException {
        SavedBytes.writeAll(current.entrySet(), out, (table, unused) -> {
            SavedBytes.writeTable(table.getKey(), out);
            Delivery.writeAll(table.getValue().moves, out);
            Delivery.writeAll(table.getValue().rows, out);
        });
    }

    void read(DataInput in) throws IOException {
        for (int count = in.readInt(); count > 0; count--) {
            TableId table = SavedBytes.readTable(in);
            Latest saved = new Latest();
            Delivery.readAll(in, saved.moves);
            Delivery.readAll(in, saved.rows);
            restore(table, saved);
        }
    }

    /** Takes over what another reader had saved. */
    void addAll(RestoredOrder other) {
        other.restored.forEach(this::restore);
    }

    private void restore(TableId table, Latest saved) {
        for (Latest latest : List.of(latestOf(table, current), latestOf(table, restored))) {
            saved.moves.values().forEach(move -> latest.add(move, true));
            saved.rows.values().forEach(row -> latest.add(row, false));
        }
    }

    /** By partition, a table's latest change, and its latest change of key. */
    private static final class Latest {
        final Map<Integer, Delivery> rows = new HashMap<>();
        final Map<Integer, Delivery> moves = new HashMap<>();

        void add(Delivery delivery, boolean changesKey) {
            delivery.keepIfLatest(rows);
            if (changesKey) {
                delivery.keepIfLatest(moves);
            }
        }
    }
}
