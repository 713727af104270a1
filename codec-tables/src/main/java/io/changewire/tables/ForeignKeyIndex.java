package io.changewire.tables;

import io.changewire.RowImage;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.mysql.Collations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a table's rows by the columns of a foreign key. Texts that a collation may take for equal are found together. */
final class ForeignKeyIndex {
    private static final String UNTOLD = "?";

    private final int[] columns;

    /** By their values, and then by their identity in the table, the rows that have no NULL in the columns. */
    private final Map<String, Map<Object, List<RowImage>>> rows = new HashMap<>();

    ForeignKeyIndex(int[] columns) {
        this.columns = columns;
    }

    /** Sets the number of copies of the row that has this identity. */
    void put(Object identity, RowImage row, long copies) {
        String values = groupOf(row);
        if (values == null) {
            return;
        }
        if (copies > 0) {
            rows.computeIfAbsent(values, unused -> new LinkedHashMap<>(2))
                    .put(identity, Collections.nCopies(Math.toIntExact(copies), row));
        } else {
            rows.computeIfPresent(values, (unused, group) -> {
                group.remove(identity);
                return group.isEmpty() ? null : group;
            });
        }
    }

    private @Nullable String groupOf(RowImage row) {
        boolean isTold = true;
        for (int column : columns) {
            if (row.isPresent(column) && row.isNull(column)) {
                return null;
            }
            isTold &= row.isPresent(column);
        }
        return isTold ? groupOf(valuesOf(row)) : UNTOLD;
    }

    /** An identity that is the same for values that a collation may take for equal. */
    static String groupOf(List<@Nullable Object> values) {
        List<@Nullable Object> folded = new ArrayList<>(values);
        folded.replaceAll(value -> value instanceof String text ? Collations.loosest(text) : value);
        return Keys.of(folded);
    }

    List<@Nullable Object> valuesOf(RowImage row) {
        List<@Nullable Object> values = new ArrayList<>(columns.length);
        for (int column : columns) {
            values.add(CellRow.of(row).held(column));
        }
        return values;
    }

    /** A new list of the rows that have these values under some collation. */
    List<RowImage> alike(List<@Nullable Object> values) {
        List<RowImage> found = new ArrayList<>();
        rows.getOrDefault(groupOf(values), Map.of()).values().forEach(found::addAll);
        return found;
    }

    boolean hasUntoldRows() {
        return rows.containsKey(UNTOLD);
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }
}
