package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.tables.ddl.DeclaredKey;
import io.changewire.tables.ddl.ForeignKeyEdits;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key in MySQL or MariaDB. Those databases do not log the rows that its actions change.
 *
 * @param table the child: the table whose rows refer to the parent's
 * @param columns the child's columns
 * @param parent the table that they refer to
 * @param parentColumns the parent's columns, in the same order; empty if the DDL does not list them
 * @param onDelete what happens to the children of a deleted row
 * @param onUpdate what happens to the children of a row whose {@code parentColumns} change
 */
public record ForeignKey(
        TableId table,
        List<String> columns,
        TableId parent,
        List<String> parentColumns,
        Action onDelete,
        Action onUpdate) {
    public ForeignKey {
        requireNonNull(table, "table");
        columns = List.copyOf(columns);
        requireNonNull(parent, "parent");
        parentColumns = List.copyOf(parentColumns);
        requireNonNull(onDelete, "onDelete");
        requireNonNull(onUpdate, "onUpdate");
    }

    /** The foreign keys with an action that a statement declares. Tables that they link must go through the same fold. */
    public static List<ForeignKey> of(SchemaChange event) {
        ForeignKeyEdits edits = ForeignKeyEdits.of(event);
        return edits == null ? List.of() : withActions(edits.added().stream());
    }

    static List<ForeignKey> withActions(Stream<DeclaredKey> declared) {
        return declared.map(DeclaredKey::key).filter(ForeignKey::acts).toList();
    }

    boolean acts() {
        return onDelete != Action.NONE || onUpdate != Action.NONE;
    }

    /** The action for a parent's row whose columns {@code changed}, or which was deleted if that is null. */
    Action actionFor(@Nullable Set<String> changed) {
        return changed == null ? onDelete : Collections.disjoint(changed, parentColumns) ? Action.NONE : onUpdate;
    }

    /** The child's columns that {@link #actionFor} then changes, or null if it deletes the children. */
    @Nullable
    Set<String> effectOf(@Nullable Set<String> changed) {
        if (actionFor(changed) == Action.SET_NULL) {
            return Set.copyOf(columns);
        }
        return changed == null
                ? null
                : Set.copyOf(IntStream.range(0, columns.size())
                        .filter(index -> changed.contains(parentColumns.get(index)))
                        .mapToObj(columns::get)
                        .toList());
    }

    ForeignKey withChild(TableId other, List<String> otherColumns) {
        return new ForeignKey(other, otherColumns, parent, parentColumns, onDelete, onUpdate);
    }

    ForeignKey withParent(TableId other, List<String> otherColumns) {
        return new ForeignKey(table, columns, other, otherColumns, onDelete, onUpdate);
    }

    /** What the database does to the children. */
    public enum Action {
        /** Nothing: RESTRICT, NO ACTION, or no clause. */
        NONE,
        /** It deletes them with their parent, or gives them its new values. */
        CASCADE,
        /** It sets their columns to NULL. */
        SET_NULL
    }
}
