package io.changewire.arrow;

import static io.changewire.internal.cell.CellReader.NO_LONG;

import io.changewire.internal.cell.CellRow;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table's latest rows as slots (see {@link Shortcut}), on their way into its columns.
 *
 * <p>A bad value must fail the message that brings it, so each row is read at once. But most messages have one row,
 * and a visit to every column's arrays for each would cost more than reading it. So the slots wait here, side by
 * side, and are then moved one column at a time.
 */
final class Stage {
    static final byte[] NO_BYTES = {};

    private static final int MOST_ROWS = 64;

    private final ColumnBuffer[] columns;
    private final Shortcut[] shortcuts;
    private final int width;
    private final Heap heap;

    /** Row after row. */
    private long[] slots = {};
    /** Each row's bytes, to which the slots of text point. */
    private byte[][] bytes = {};
    /** The number of rows that all columns hold. A column can hold more, where the getter has read a value. */
    private int moved;

    private int waiting;
    private long bytesHeld;

    /** A stage for the table's columns, and for further ones whose slots come from {@link #setFurther}. */
    Stage(List<ColumnBuffer> ofTable, List<ColumnBuffer> further, Heap heap) {
        columns = Stream.concat(ofTable.stream(), further.stream()).toArray(ColumnBuffer[]::new);
        shortcuts = ofTable.stream().map(column -> column.shortcut).toArray(Shortcut[]::new);
        width = columns.length;
        this.heap = heap;
    }

    int size() {
        return moved + waiting;
    }

    int waiting() {
        return waiting;
    }

    long slot(int row, int column) {
        return slots[row * width + column];
    }

    byte[] bytes(int row) {
        return bytes[row];
    }

    /** Adds a row, and returns whether any column is absent from it. After a failure, call {@link #truncate}. */
    boolean add(CellRow row) {
        if (waiting == bytes.length) {
            makeRoom();
        }
        boolean anyAbsent = readSlots(row) && readTheRest(row);
        bytes[waiting++] = row.bytes();
        bytesHeld += row.bytes().length;
        heap.take(row.bytes().length);
        return anyAbsent;
    }

    /** Sets a slot of the row that was added last. */
    void setFurther(int index, long slot) {
        slots[(waiting - 1) * width + shortcuts.length + index] = slot;
    }

    /** Returns whether the shortcuts left any value. The getter stays out of this loop, which is then far quicker. */
    private boolean readSlots(CellRow row) {
        int start = waiting * width;
        boolean anyLeft = false;
        for (int column = 0; column < shortcuts.length; column++) {
            long slot = shortcuts[column].read(row, column);
            slots[start + column] = slot;
            if (slot == NO_LONG) {
                anyLeft |= !row.isPlainlyNull(column);
            }
        }
        return anyLeft;
    }

    private boolean readTheRest(CellRow row) {
        boolean anyAbsent = false;
        for (int column = 0; column < shortcuts.length; column++) {
            if (slot(waiting, column) == NO_LONG && !row.isPlainlyNull(column)) {
                move(column);
                anyAbsent |= columns[column].appendByGetter(row, column);
            }
        }
        return anyAbsent;
    }

    private void makeRoom() {
        if (waiting == MOST_ROWS) {
            moveAll();
            return;
        }
        int rows = Math.max(4 * waiting, 1);
        heap.take((long) (rows - waiting) * (width + 1) * Long.BYTES);
        slots = Arrays.copyOf(slots, rows * width);
        bytes = Arrays.copyOf(bytes, rows);
    }

    private void move(int column) {
        int from = columns[column].size() - moved;
        if (from < waiting) {
            columns[column].putSlots(this, column, from);
        }
    }

    void moveAll() {
        for (int column = 0; column < width; column++) {
            move(column);
        }
        moved += waiting;
        forget();
    }

    private void forget() {
        Arrays.fill(bytes, NO_BYTES);
        heap.take(-bytesHeld);
        bytesHeld = 0;
        waiting = 0;
    }

    /** Follows the columns, once they have been cut to at most this many rows. */
    void truncate(int rows) {
        if (rows > moved) {
            waiting = rows - moved;
            moveAll();
        } else {
            moved = rows;
            forget();
        }
    }
}
