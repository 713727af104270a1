package io.changewire.tables;

import io.changewire.RowImage;
import io.changewire.Source;
import io.changewire.internal.table.LogOrder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells apart two rows that share a key for a moment. Oracle, and PostgreSQL under a deferrable key, let a statement such
 * as {@code SET id = id + 1} move a row onto a key whose own row leaves only later. MySQL refuses that.
 */
final class SharedKeys {
    private static final int CELLS_IN_MEMORY = 1 << 19;
    private static final long NO_TIME = 0;
    private static final long NO_VALUE = 0;

    private final int keySize;
    private final int columns;
    private final @Nullable Memory memory;

    /** The rows that got their keys since another row left one, at {@link #millis}. Keys and cells are fingerprints. */
    private Map<Long, long[]> arrivals = new LinkedHashMap<>();

    private long millis = NO_TIME;

    /** How many of the arrivals that the memory has room for are this table's. */
    private int room;

    /** Without a memory there is no bound, which suits a state, since that holds the rows themselves anyway. */
    SharedKeys(TableStructure table, @Nullable Memory memory) {
        keySize = table.key().size();
        columns = table.columns().size();
        this.memory = memory;
    }

    /** Whether a row has left its key in the last transaction, so that there is something to save. */
    boolean isWatching() {
        return millis != NO_TIME;
    }

    void sawArrival(Object key, RowImage row, Source source) {
        if (isWatching() && isAtSameTime(source)) {
            keep(Fingerprints.ofKey(key), cellsOf(row));
        }
    }

    private void keep(long key, long[] cells) {
        arrivals.remove(key);
        arrivals.put(key, cells);
        if (memory != null) {
            memory.makeRoomFor(this);
        }
    }

    /** Takes a row that leaves its key. True if the key now belongs to another row, which must stay. */
    boolean sawDeparture(Object key, RowImage leaving, Source source) {
        long keyPrint = Fingerprints.ofKey(key);
        long[] arrived = isAtSameTime(source) ? arrivals.remove(keyPrint) : null;
        long[] left = cellsOf(leaving);
        // Old rows that hold only their keys cannot be told apart.
        if (Arrays.stream(left).filter(cell -> cell != NO_VALUE).count() > keySize) {
            millis = LogOrder.millis(source);
        }
        for (int column = 0; arrived != null && column < left.length; column++) {
            if (arrived[column] != NO_VALUE && left[column] != NO_VALUE && arrived[column] != left[column]) {
                keep(keyPrint, arrived);
                return true;
            }
        }
        return false;
    }

    /** NULL counts as no value, since SQL Server sends it for some large values of an old row. */
    private static long[] cellsOf(RowImage row) {
        long[] cells = new long[row.size()];
        Arrays.setAll(
                cells,
                column -> row.isPresent(column) && !row.isNull(column)
                        ? Fingerprints.of(Keys.of(row, column))
                        : NO_VALUE);
        return cells;
    }

    private boolean isAtSameTime(Source source) {
        if (LogOrder.millis(source) != millis) {
            millis = NO_TIME;
            arrivals = arrivals.isEmpty() ? arrivals : new LinkedHashMap<>();
        }
        return isWatching();
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(millis);
        SavedBytes.writeLast(arrivals.entrySet(), out, (arrival, unused) -> {
            out.writeLong(arrival.getKey());
            for (long cell : arrival.getValue()) {
                out.writeLong(cell);
            }
        });
    }

    void read(DataInput in) throws IOException {
        millis = in.readLong();
        for (int count = in.readInt(); count > 0; count--) {
            long[] cells = new long[columns];
            keep(in.readLong(), cells);
            for (int column = 0; column < columns; column++) {
                cells[column] = in.readLong();
            }
        }
    }

    /** Bounds the cells that all tables of a fold remember. The oldest arrival is forgotten first. */
    static final class Memory {
        private final Deque<SharedKeys> tableOfEachArrival = new ArrayDeque<>();
        private long cells;

        private void makeRoomFor(SharedKeys table) {
            tableOfEachArrival.add(table);
            table.room++;
            cells += table.columns;
            while (cells > CELLS_IN_MEMORY) {
                SharedKeys eldest = tableOfEachArrival.remove();
                cells -= eldest.columns;
                if (eldest.arrivals.size() > --eldest.room) {
                    eldest.arrivals.remove(eldest.arrivals.keySet().iterator().next());
                }
            }
        }
    }
}
