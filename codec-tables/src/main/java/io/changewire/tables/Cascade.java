package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.tables.ForeignKey.Action;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What foreign keys did when one row was deleted or changed, which MySQL and MariaDB do not log. A fold gives this step
 * under {@link Fold.OnCascade#GIVE_STEPS}. The earlier changes of its {@link #tables()} come before it, and the later ones
 * after it.
 */
public final class Cascade implements Step {
    // InnoDB refuses a change that cascades through more than 15 levels. This leaves room for other servers.
    private static final int MAX_DEPTH = 64;

    private final TableId parent;
    private final Map<String, @Nullable Object> row;
    private final @Nullable Map<String, @Nullable Object> changes;
    private final Map<TableId, List<ForeignKey>> keysByParent;
    private final Map<TableId, TableStructure> tables;
    private final Set<TableId> unknown;
    private final Source source;

    /** The parent's {@code row} was given these {@code changes}, or was deleted if they are null. */
    Cascade(
            TableId parent,
            Map<String, @Nullable Object> row,
            @Nullable Map<String, @Nullable Object> changes,
            CascadeReach reach,
            Source source) {
        this.parent = parent;
        this.row = row;
        this.changes = changes;
        keysByParent = reach.keysByParent;
        tables = reach.structures;
        unknown = reach.unknown;
        this.source = source;
    }

    /** The parent, whose own change is in a {@link Step.Rows}. */
    @Override
    public TableId table() {
        return parent;
    }

    /** The tables whose rows it can change: the children, their children, and so on. */
    public List<TableStructure> tables() {
        return List.copyOf(tables.values());
    }

    /** The names of {@link #tables()}, and of the children whose columns no event has told, which {@link #applyTo} leaves out. */
    public List<TableId> children() {
        return Stream.concat(tables.keySet().stream(), unknown.stream()).toList();
    }

    /** The source of the parent's change. */
    public Source source() {
        return source;
    }

    /** Makes the changes in a store, through chains of foreign keys and those of a table to itself. */
    public <E extends Exception> void applyTo(Store<E> store) throws E {
        apply(store, parent, row, changes, 0);
    }

    private <E extends Exception> void apply(
            Store<E> store,
            TableId table,
            Map<String, @Nullable Object> old,
            @Nullable Map<String, @Nullable Object> now,
            int depth)
            throws E {
        if (depth > MAX_DEPTH) {
            throw new FoldException(
                    table,
                    "a change cascades through more levels than the database allows, so foreign_key_checks was off",
                    FoldException.SNAPSHOT_CURE);
        }
        Set<String> changed = now == null ? null : now.keySet();
        for (ForeignKey key : acting(table, changed)) {
            Map<String, Object> where = new LinkedHashMap<>();
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            boolean refersToNothing = false;
            for (int index = 0; index < key.columns().size(); index++) {
                String column = key.columns().get(index);
                String referenced = key.parentColumns().get(index);
                Object value = old.get(referenced);
                if (value == null) {
                    refersToNothing = true;
                } else {
                    where.put(column, value);
                }
                if (key.actionFor(changed) == Action.SET_NULL) {
                    values.put(column, null);
                } else if (now != null && now.containsKey(referenced)) {
                    values.put(column, now.get(referenced));
                }
            }
            if (!refersToNothing) {
                Children children =
                        new Children(key, requireNonNull(tables.get(key.table())), Collections.unmodifiableMap(where));
                change(store, children, values.isEmpty() ? null : Collections.unmodifiableMap(values), depth);
            }
        }
    }

    private <E extends Exception> void change(
            Store<E> store, Children children, @Nullable Map<String, @Nullable Object> values, int depth) throws E {
        TableId table = children.table().table();
        List<String> referenced = acting(table, values == null ? null : values.keySet()).stream()
                .flatMap(key -> key.parentColumns().stream())
                .distinct()
                .toList();
        List<Map<String, @Nullable Object>> parents =
                referenced.isEmpty() ? List.of() : store.select(children, referenced);
        if (!referenced.isEmpty() && parents.isEmpty()) {
            return;
        }
        if (values == null) {
            store.delete(children);
        } else {
            store.update(children, values);
        }
        for (Map<String, @Nullable Object> next : parents) {
            apply(store, table, next, values, depth + 1);
        }
    }

    private List<ForeignKey> acting(TableId table, @Nullable Set<String> changed) {
        return keysByParent.getOrDefault(table, List.of()).stream()
                .filter(key -> key.actionFor(changed) != Action.NONE)
                .toList();
    }

    @Override
    public String toString() {
        return "Cascade[from " + parent + " to " + tables.keySet() + "]";
    }

    /**
     * The rows of a table that refer to one row of its parent.
     *
     * @param key the foreign key by which they do
     * @param table the rows' table
     * @param where the value that each of the key's columns has in them, which is never NULL
     */
    public record Children(ForeignKey key, TableStructure table, Map<String, Object> where) {}

    /**
     * The three statements that a cascade needs. A column is named as in its {@link TableStructure}. A value is of the class
     * that its column's kind names, or it is one that {@link #select} gave, which comes back untouched.
     *
     * @param <E> what the store can throw
     */
    public interface Store<E extends Exception> {
        /** These columns of each of the rows, with null for NULL. It is called only for rows that are parents too. */
        List<Map<String, @Nullable Object>> select(Children rows, List<String> columns) throws E;

        /** Deletes the rows, of which there may be none. */
        void delete(Children rows) throws E;

        /** Sets these columns of the rows, of which there may be none. They can be columns of the primary key. */
        void update(Children rows, Map<String, @Nullable Object> values) throws E;
    }
}
