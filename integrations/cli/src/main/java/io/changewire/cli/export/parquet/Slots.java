package io.changewire.cli.export.parquet;

import java.util.Arrays;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/**
 * The entries that a batch's rows give to a Parquet column, at one depth of a nested type. Parquet flattens a nested
 * value into entries with two levels each. The definition level counts the optional and repeated steps of the path
 * that exist. The repetition level tells which of the path's lists the entry continues, with 0 for a new row.
 */
final class Slots {
    /** The index of an entry whose path has ended, at a NULL or an empty list. */
    static final int ENDED = -1;

    /** For each entry, its place in the vector of this depth. */
    final int[] index;

    final int[] definition;
    final int[] repetition;
    private final int lists;

    private Slots(int[] index, int[] definition, int[] repetition, int lists) {
        this.index = index;
        this.definition = definition;
        this.repetition = repetition;
        this.lists = lists;
    }

    static Slots ofRows(int count) {
        int[] index = new int[count];
        Arrays.setAll(index, row -> row);
        int[] zeros = new int[count];
        return new Slots(index, zeros, zeros, 0);
    }

    /** The entries after the step into a vector that can hold NULL. */
    Slots withoutNulls(FieldVector vector) {
        int[] left = index.clone();
        int[] levels = definition.clone();
        boolean hasNulls = vector.getNullCount() > 0;
        for (int i = 0; i < left.length; i++) {
            if (left[i] == ENDED || (hasNulls && vector.isNull(left[i]))) {
                left[i] = ENDED;
            } else {
                levels[i]++;
            }
        }
        return new Slots(left, levels, repetition, lists);
    }

    /** The entries after the step from lists, or maps, to their elements. */
    Slots elementsOf(ListVector vector) {
        int count = 0;
        for (int list : index) {
            count += Math.max(size(vector, list), 1);
        }
        Slots elements = new Slots(new int[count], new int[count], new int[count], lists + 1);
        int at = 0;
        for (int i = 0; i < index.length; i++) {
            int size = size(vector, index[i]);
            for (int element = 0; element < Math.max(size, 1); element++, at++) {
                elements.index[at] = size == 0 ? ENDED : vector.getElementStartIndex(index[i]) + element;
                elements.definition[at] = size == 0 ? definition[i] : definition[i] + 1;
                elements.repetition[at] = element == 0 ? repetition[i] : elements.lists;
            }
        }
        return elements;
    }

    /** The places of the entries that have a value, in rising order. */
    int[] present() {
        int[] present = new int[index.length];
        int count = 0;
        for (int at : index) {
            if (at != ENDED) {
                present[count++] = at;
            }
        }
        return count == present.length ? present : Arrays.copyOf(present, count);
    }

    private static int size(ListVector vector, int list) {
        return list == ENDED ? 0 : vector.getElementEndIndex(list) - vector.getElementStartIndex(list);
    }
}
