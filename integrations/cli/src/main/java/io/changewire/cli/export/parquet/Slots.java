package io.changewire.cli.export.parquet;

import io.changewire.cli.export.Values;
import java.util.Arrays;

/**
 * The entries that a batch's rows give to a Parquet column, at one depth of a nested type. Parquet flattens a nested
 * value into entries with two levels each. The definition level counts the optional and repeated steps of the path
 * that exist. The repetition level tells which of the path's lists the entry continues, with 0 for a new row.
 */
final class Slots {
    /** The index of an entry whose path has ended, at a NULL or an empty list. */
    static final int ENDED = -1;

    /** For each entry, its place in the column of this depth. */
    final int[] index;

    final int[] definition;
    final int[] repetition;
    private final int lists;
    /** False only if no entry has ended. */
    private final boolean anyEnded;

    private Slots(int[] index, int[] definition, int[] repetition, int lists, boolean anyEnded) {
        this.index = index;
        this.definition = definition;
        this.repetition = repetition;
        this.lists = lists;
        this.anyEnded = anyEnded;
    }

    static Slots ofRows(int count) {
        int[] index = new int[count];
        for (int row = 0; row < count; row++) {
            index[row] = row;
        }
        int[] zeros = new int[count];
        return new Slots(index, zeros, zeros, 0, false);
    }

    /** The entries after the step into a column that can hold NULL. */
    Slots withoutNulls(Values column) {
        int[] levels = new int[index.length];
        if (!anyEnded && column.nulls() == 0) {
            // Entries that have not ended are all at one level.
            Arrays.fill(levels, levels.length == 0 ? 0 : definition[0] + 1);
            return new Slots(index, levels, repetition, lists, false);
        }
        byte[] valid = new byte[column.validity().remaining()];
        column.validity().get(0, valid);
        int[] left = new int[index.length];
        for (int i = 0; i < left.length; i++) {
            int at = index[i];
            int exists = at == ENDED ? 0 : (valid[at >> 3] >> (at & 7)) & 1;
            left[i] = exists == 0 ? ENDED : at;
            levels[i] = definition[i] + exists;
        }
        return new Slots(left, levels, repetition, lists, true);
    }

    /** The entries after the step from lists, or maps, to their elements. */
    Slots elementsOf(Values column) {
        if (column.children().get(0).size() == 0) {
            int[] ended = new int[index.length];
            Arrays.fill(ended, ENDED);
            return new Slots(ended, definition, repetition, lists + 1, true);
        }
        int[] offsets = column.offsets();
        int count = 0;
        for (int list : index) {
            count += Math.max(size(offsets, list), 1);
        }
        Slots elements = new Slots(new int[count], new int[count], new int[count], lists + 1, true);
        int at = 0;
        for (int i = 0; i < index.length; i++) {
            int size = size(offsets, index[i]);
            for (int element = 0; element < Math.max(size, 1); element++, at++) {
                elements.index[at] = size == 0 ? ENDED : offsets[index[i]] + element;
                elements.definition[at] = size == 0 ? definition[i] : definition[i] + 1;
                elements.repetition[at] = element == 0 ? repetition[i] : elements.lists;
            }
        }
        return elements;
    }

    /** The places of the entries that have a value, in rising order. */
    int[] present() {
        if (!anyEnded) {
            return index;
        }
        int[] present = new int[index.length];
        int count = 0;
        for (int at : index) {
            if (at != ENDED) {
                present[count++] = at;
            }
        }
        return count == present.length ? present : Arrays.copyOf(present, count);
    }

    private static int size(int[] offsets, int list) {
        return list == ENDED ? 0 : offsets[list + 1] - offsets[list];
    }
}
