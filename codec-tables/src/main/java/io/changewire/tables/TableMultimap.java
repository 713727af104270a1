package io.changewire.tables;

import io.changewire.TableId;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Tables grouped by a key, so that a look-up need not visit them all. */
final class TableMultimap<K> {
    private final Map<K, Set<TableId>> groups = new HashMap<>();

    Set<TableId> get(K key) {
        return groups.getOrDefault(key, Set.of());
    }

    void add(K key, TableId table) {
        groups.computeIfAbsent(key, unused -> new LinkedHashSet<>(2)).add(table);
    }

    void remove(K key, TableId table) {
        groups.computeIfPresent(key, (unused, group) -> group.remove(table) && group.isEmpty() ? null : group);
    }
}
