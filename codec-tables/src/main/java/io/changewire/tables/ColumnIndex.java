package io.changewire.tables;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** {@link TableStructure#indexOf} for many names, which would each cost a visit to every column. */
final class ColumnIndex {
    private final TableStructure structure;
    private final Map<String, Integer> exact = new HashMap<>();
    private final Map<String, Integer> inAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    ColumnIndex(TableStructure structure) {
        this.structure = structure;
        structure.columns().forEach(column -> exact.put(column.name(), exact.size()));
    }

    int of(String name) {
        Integer index = exact.get(name);
        if (index == null && inAnyCase.isEmpty()) {
            structure.columns().forEach(column -> inAnyCase.put(column.name(), of(column.name())));
        }
        return index != null ? index : inAnyCase.getOrDefault(name, -1);
    }

    /** For a name in a row. DDL can spell a name in another case than the rows do, but rows always spell it alike. */
    int ofRows(String name) {
        return structure.declared() ? of(name) : exact.getOrDefault(name, -1);
    }
}
