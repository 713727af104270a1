package io.changewire.canal;

import io.changewire.Limits;
import java.util.Arrays;

/** The columns of the row image being read, in the order of the wire: which each is, and its span of the message. */
final class ColumnList {
    private final int maxColumns;

    // The matcher fills these directly.
    int[] ids = {};
    long[] cells = {};
    int size;

    ColumnList(int maxColumns) {
        this.maxColumns = maxColumns;
    }

    void clear() {
        size = 0;
    }

    void add(int columnId, long cell) {
        if (size == ids.length) {
            grow();
        }
        ids[size] = columnId;
        cells[size++] = cell;
    }

    private void grow() {
        if (size == maxColumns) {
            throw Limits.tooManyColumns(maxColumns);
        }
        ids = Arrays.copyOf(ids, Math.min(2 * size + 64, maxColumns));
        cells = Arrays.copyOf(cells, ids.length);
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    int id(int index) {
        return ids[index];
    }

    boolean hasIds(int[] expected) {
        if (size != expected.length) {
            return false;
        }
        int differences = 0;
        for (int i = 0; i < expected.length; i++) {
            differences |= ids[i] ^ expected[i];
        }
        return differences == 0;
    }

    int[] copyIds() {
        return Arrays.copyOf(ids, size);
    }

    long[] copyCells() {
        return Arrays.copyOf(cells, size);
    }

    /** The cells of a row of {@code width} columns in which this list's go to {@code slots}, and the rest are absent. */
    long[] scatterCells(int[] slots, int width) {
        long[] row = new long[width];
        for (int i = 0; i < size; i++) {
            row[slots[i]] = cells[i];
        }
        return row;
    }
}
