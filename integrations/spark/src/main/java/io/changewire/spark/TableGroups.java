package io.changewire.spark;

import io.changewire.ChangeEvent;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.internal.table.GhostTables;
import io.changewire.tables.ForeignKey;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.RenameTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Parts a batch's tables into groups that can be folded apart. Most tables are alone. Those that one statement concerns,
 * as a RENAME does two, share a group for that batch. So do those that a foreign key links.
 */
final class TableGroups {
    private static final String SEPARATOR = "\0";

    private TableGroups() {}

    /** A table's name in lower case, since DDL can spell it in another case than its rows do. */
    static String keyOf(TableId table) {
        return String.join(SEPARATOR, table.database(), table.schema(), table.name())
                .toLowerCase(Locale.ROOT);
    }

    /** The tables that an event other than a row concerns. An empty database or name stands for any. */
    static List<TableId> concernedBy(ChangeEvent event) {
        if (!(event instanceof SchemaChange ddl)) {
            return List.of(event.table());
        }
        List<TableId> tables = new ArrayList<>();
        for (TableChange change : TableChange.of(ddl)) {
            tables.add(change.table());
            if (change instanceof RenameTable rename) {
                tables.add(rename.to());
            } else if (change instanceof CreateTableLike like) {
                tables.add(like.original());
            }
        }
        // To add or drop a foreign key is no change of structure.
        return tables.isEmpty() && !ddl.table().name().isEmpty() ? List.of(ddl.table()) : tables;
    }

    /** For each foreign key, the keys of the child and the parent. */
    static List<List<String>> linksOf(List<ForeignKey> keys) {
        return keys.stream()
                .map(key -> List.of(keyOf(key.table()), keyOf(key.parent())))
                .toList();
    }

    /**
     * The groups of keys that have events, in the order of their names.
     *
     * @param keys those that have events
     * @param known those of earlier batches, which a statement can concern without naming them
     */
    static List<SortedSet<String>> of(Set<String> keys, Collection<List<String>> links, Set<String> known) {
        Set<String> all = new TreeSet<>(known);
        all.addAll(keys);
        links.forEach(all::addAll);
        Map<String, SortedSet<String>> groups = new HashMap<>();
        keys.forEach(key -> groupOf(key, groups));
        for (List<String> link : links) {
            for (String key : link) {
                for (String meant : meantBy(key, all)) {
                    join(groupOf(link.get(0), groups), groupOf(meant, groups), groups);
                }
            }
        }
        return all.stream()
                .filter(key ->
                        groups.containsKey(key) && groupOf(key, groups).first().equals(key))
                .map(key -> groupOf(key, groups))
                .filter(group -> group.stream().anyMatch(keys::contains))
                .toList();
    }

    private static List<String> meantBy(String key, Set<String> all) {
        TableId pattern = tableOf(key);
        if (!pattern.database().isEmpty() && !pattern.name().isEmpty()) {
            // The swap of an online schema change can need the table that an earlier statement renamed away.
            TableId original = GhostTables.originalOf(pattern);
            return original.equals(pattern)
                    ? List.of(key)
                    : all.stream()
                            .filter(other -> other.equals(key) || GhostTables.isRetired(tableOf(other), original))
                            .toList();
        }
        return all.stream()
                .filter(other -> {
                    TableId table = tableOf(other);
                    return matches(pattern.database(), table.database())
                            && matches(pattern.schema(), table.schema())
                            && matches(pattern.name(), table.name());
                })
                .toList();
    }

    private static boolean matches(String pattern, String part) {
        return pattern.isEmpty() || pattern.equals(part);
    }

    private static TableId tableOf(String key) {
        String[] parts = key.split(SEPARATOR, 3);
        return new TableId(parts[0], parts[1], parts[2]);
    }

    private static SortedSet<String> groupOf(String key, Map<String, SortedSet<String>> groups) {
        return groups.computeIfAbsent(key, unused -> new TreeSet<>(List.of(key)));
    }

    private static void join(SortedSet<String> one, SortedSet<String> other, Map<String, SortedSet<String>> groups) {
        if (one.size() < other.size()) {
            join(other, one, groups);
        } else if (!one.contains(other.first())) {
            one.addAll(other);
            other.forEach(key -> groups.put(key, one));
        }
    }
}
