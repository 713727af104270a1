package io.changewire.arrow;

import io.changewire.RowChange;
import io.changewire.internal.cell.CellRow;
import java.util.Arrays;

/** Changes of one table that follow each other in one message. They are few enough to stay in the processor's cache. */
final class Run {
    private static final int CAPACITY = 64;

    final RowChange[] changes = new RowChange[CAPACITY];
    final CellRow[] rows = new CellRow[CAPACITY];
    final long[] sequences = new long[CAPACITY];
    int size;
    /** Negative if unknown, as is {@link #offset}. */
    int partition;

    long offset;

    void add(RowChange change, long sequence) {
        changes[size] = change;
        rows[size] = CellRow.of(change.row());
        sequences[size++] = sequence;
    }

    boolean isFull() {
        return size == CAPACITY;
    }

    /** Lets go of the rows, one of which may be huge. */
    void forget() {
        Arrays.fill(changes, null);
        Arrays.fill(rows, null);
        size = 0;
    }
}
