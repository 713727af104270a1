package io.changewire.tables;

import io.changewire.ColumnType;
import io.changewire.TableId;
import io.changewire.tables.ForeignKey.Action;
import io.changewire.tables.ddl.DeclaredKey;
import io.changewire.tables.types.Spellings;
import io.changewire.tables.types.Widening;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The foreign keys and tables through which one kind of change of a parent's row can cascade. */
final class CascadeReach {
    /** The foreign keys that can be followed, with their columns spelled as the structures spell them. */
    final Map<TableId, List<ForeignKey>> keysByParent = new HashMap<>();

    final Map<TableId, TableStructure> structures = new LinkedHashMap<>();
    final List<Table> tables = new ArrayList<>();

    /** What the change does to each of the tables. */
    final List<Visit> effects = new ArrayList<>();

    /** The children that only a foreign key's DDL has named. */
    final Set<TableId> unknown = new LinkedHashSet<>();

    /** The foreign keys that the database may not have, each with the reason. */
    final Map<ForeignKey, String> doubts = new LinkedHashMap<>();

    /** The foreign keys that cannot be followed, each with the reason. */
    final Map<ForeignKey, String> broken = new LinkedHashMap<>();

    /** The reach of a change of these columns, or of a delete if they are null. */
    CascadeReach(Table parent, @Nullable Set<String> changed, Tables fold) {
        Set<Visit> visited = new HashSet<>(Set.of(new Visit(parent, changed)));
        Set<ForeignKey> followed = new HashSet<>();
        for (Deque<Visit> waiting = new ArrayDeque<>(visited); !waiting.isEmpty(); ) {
            Visit visit = waiting.remove();
            TableStructure from = visit.table.structure();
            for (DeclaredKey declared : fold.foreignKeys.to(from.table())) {
                ForeignKey key = declared.key().withParent(declared.key().parent(), referenced(declared.key(), from));
                if (!key.parent().equals(from.table()) || key.actionFor(visit.changed) == Action.NONE) {
                    continue;
                }
                Table child = fold.known.get(key.table());
                if (child == null) {
                    unknown.add(key.table());
                    continue;
                }
                key = key.withChild(key.table(), spelled(key.columns(), child.structure()));
                if (structures.put(key.table(), child.structure()) == null) {
                    tables.add(child);
                }
                if (!isComparable(key, child.structure(), from)) {
                    broken.put(key, "no row shows its columns, or only one of the two tables has them hashed");
                    continue;
                }
                if (followed.add(key)) {
                    keysByParent
                            .computeIfAbsent(from.table(), unused -> new ArrayList<>())
                            .add(key);
                }
                if (!declared.doubt().isEmpty()) {
                    doubts.put(key, declared.doubt());
                }
                Visit next = new Visit(child, key.effectOf(visit.changed));
                if (visited.add(next)) {
                    waiting.add(next);
                    effects.add(next);
                }
            }
        }
    }

    boolean mayHaveRows() {
        return tables.stream().anyMatch(Table::mayHaveRows);
    }

    /** The parent's columns that a foreign key refers to. Without a list, MariaDB takes the child's names, and MySQL the key. */
    static List<String> referenced(ForeignKey key, TableStructure parent) {
        boolean hasChildsNames = key.columns().stream().allMatch(name -> parent.indexOf(name) >= 0);
        return spelled(
                !key.parentColumns().isEmpty() ? key.parentColumns() : hasChildsNames ? key.columns() : parent.key(),
                parent);
    }

    private static List<String> spelled(List<String> names, TableStructure table) {
        return names.stream().map(table::spelled).toList();
    }

    private static boolean isComparable(ForeignKey key, TableStructure child, TableStructure parent) {
        if (key.columns().isEmpty()
                || key.columns().size() != key.parentColumns().size()) {
            return false;
        }
        for (int index = 0; index < key.columns().size(); index++) {
            TableColumn column = child.find(key.columns().get(index));
            TableColumn referenced = parent.find(key.parentColumns().get(index));
            if (column == null || referenced == null || !isComparable(column.type(), referenced.type())) {
                return false;
            }
        }
        return true;
    }

    /** A message without types spells only numbers and text as a typed one does. */
    private static boolean isComparable(ColumnType one, ColumnType other) {
        return HiddenClauses.isHash(one) == HiddenClauses.isHash(other)
                && (one.kind() == other.kind()
                        || (Widening.isExact(one) && Widening.isExact(other))
                        || (Spellings.isUntyped(one) && isPlain(other))
                        || (Spellings.isUntyped(other) && isPlain(one)));
    }

    private static boolean isPlain(ColumnType type) {
        return Widening.isExact(type) || type.kind() == ColumnType.Kind.TEXT || Spellings.isUntyped(type);
    }

    static FoldException cannotFollow(ForeignKey key, String reason) {
        return new FoldException(
                key.table(),
                "the database does not log the rows that its foreign key " + key.columns() + " to " + key.parent()
                        + " changes, and the fold cannot work them out, because " + reason,
                FoldException.SNAPSHOT_CURE);
    }

    /** A table whose rows have these columns changed, or are deleted if that is null. */
    record Visit(Table table, @Nullable Set<String> changed) {}
}
