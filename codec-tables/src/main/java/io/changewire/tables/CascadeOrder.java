package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.RowChange;
import io.changewire.TableId;
import io.changewire.internal.table.ParentChanges;
import io.changewire.tables.ForeignKey.Action;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Orders a parent's changes against the DDL that adds or drops a foreign key to it. The fold knows only the foreign keys
 * of the moment. So if one of the two overtakes the other, it misses a cascade or makes one that the database did not.
 */
final class CascadeOrder {
    private final Tables fold;

    /** By the name in lower case, since DDL can spell it in another case than the rows do. */
    private final Map<TableId, Parent> parents = new HashMap<>();

    CascadeOrder(Tables fold) {
        this.fold = fold;
    }

    private Parent parentOf(TableId table) {
        return parents.computeIfAbsent(KnownTables.lowerCase(table), unused -> new Parent());
    }

    private boolean applies(Delivery delivery) {
        return delivery.partition() != Delivery.ONLY_PARTITION && fold.cascades.areWorkedOut();
    }

    /** Takes a change of any table, since a foreign key to it may be yet to come. */
    void admit(RowChange change, Delivery delivery) {
        if (applies(delivery)) {
            admit(change.table(), ParentChanges.of(change), delivery);
        }
    }

    /** Takes what a cascade does to a child, which can be a parent too: it changes these columns, or deletes if that is null. */
    void admitCascaded(TableId child, @Nullable Set<String> changed, Delivery delivery) {
        if (applies(delivery)) {
            admit(child, ParentChanges.of(changed), delivery);
        }
    }

    private void admit(TableId table, List<String> names, Delivery delivery) {
        if (names.isEmpty()) {
            return;
        }
        Parent parent = parentOf(table);
        Delivery kept = delivery.compact();
        for (String name : names) {
            Edit edit = parent.edits.get(name);
            if (edit != null && edit.delivery.isLaterThan(delivery)) {
                throw outOfOrder(edit.child, table);
            }
            parent.sawChange(name, kept);
        }
    }

    /**
     * Takes a foreign key that a statement adds or drops.
     *
     * @param createsChild whether the statement creates the child, which then has no rows for an earlier change to reach
     */
    void admit(ForeignKey key, boolean createsChild, Delivery delivery) {
        if (!applies(delivery)) {
            return;
        }
        Parent parent = parentOf(key.parent());
        for (String name : ParentChanges.actedOn(
                key.onDelete() != Action.NONE, key.onUpdate() != Action.NONE, key.parentColumns())) {
            if (parent.changes.getOrDefault(name, delivery).isLaterThan(delivery)) {
                throw outOfOrder(key.table(), key.parent());
            }
            if (!createsChild) {
                parent.sawEdit(name, new Edit(key.table(), delivery.compact()));
                fold.noteUnsaved(KnownTables.lowerCase(key.parent()));
            }
        }
    }

    /** For a name that no table has any longer. */
    void forget(TableId table) {
        parents.remove(KnownTables.lowerCase(table));
    }

    private FoldException outOfOrder(TableId child, TableId parent) {
        return new FoldException(
                child,
                "a change of " + parent
                        + " can cascade to its rows through a foreign key, and arrived out of order with"
                        + " the DDL that adds or drops that key",
                PartitionOrder.CASCADE_CURE + CascadeFollower.howToIgnore(fold.use));
    }

    /** Takes over what another fold has seen. */
    void addAll(CascadeOrder other) {
        other.parents.forEach((table, parent) -> {
            parent.changes.forEach(parentOf(table)::sawChange);
            parent.edits.forEach(parentOf(table)::sawEdit);
        });
    }

    void write(Predicate<TableId> wanted, DataOutput out) throws IOException {
        List<TableId> tables = parents.keySet().stream().filter(wanted).toList();
        SavedBytes.writeAll(tables, out, SavedBytes::writeTable);
        for (TableId table : tables) {
            parentOf(table).write(out);
        }
    }

    void read(DataInputStream in) throws IOException {
        for (TableId table : SavedBytes.readAll(in, SavedBytes::readTable)) {
            parentOf(table).read(in);
        }
    }

    /** For each of a table's {@link ParentChanges}, the latest such change, and the latest edit of a key that acts on it. */
    private static final class Parent {
        final Map<String, Delivery> changes = new HashMap<>();
        final Map<String, Edit> edits = new HashMap<>();

        void sawChange(String name, Delivery delivery) {
            changes.merge(name, delivery, (old, next) -> old.isLaterThan(next) ? old : next);
        }

        void sawEdit(String name, Edit edit) {
            edits.merge(name, edit, (old, next) -> old.delivery.isLaterThan(next.delivery) ? old : next);
        }

        void write(DataOutput out) throws IOException {
            SavedBytes.writeNames(List.copyOf(changes.keySet()), out);
            for (Delivery change : changes.values()) {
                Delivery.write(change, out);
            }
            SavedBytes.writeNames(List.copyOf(edits.keySet()), out);
            for (Edit edit : edits.values()) {
                SavedBytes.writeTable(edit.child, out);
                Delivery.write(edit.delivery, out);
            }
        }

        void read(DataInputStream in) throws IOException {
            for (String name : SavedBytes.readNames(in)) {
                sawChange(name, requireNonNull(Delivery.read(in)));
            }
            for (String name : SavedBytes.readNames(in)) {
                sawEdit(name, new Edit(SavedBytes.readTable(in), requireNonNull(Delivery.read(in))));
            }
        }
    }

    private record Edit(TableId child, Delivery delivery) {}
}
