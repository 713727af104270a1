package io.changewire.internal.table;

import static java.util.Locale.ROOT;

import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names the changes of a row that can set off a foreign key's action in MySQL: a delete, any update, or an update of one
 * column. The last has the column's name in lower case. Saved state holds these names.
 */
public final class ParentChanges {
    // No column's name holds a NUL.
    private static final String DELETE = "\0delete";
    private static final String UPDATE = "\0update";

    private ParentChanges() {}

    /** Those that a change is. A database with schemas logs its cascades, so its changes are none. */
    public static List<String> of(RowChange change) {
        RowSchema schema = change.schema();
        if (change.operation() == Operation.INSERT || !Producers.isMySql(schema.table())) {
            return List.of();
        }
        if (change.operation() == Operation.DELETE) {
            // Debezium sends an update of the key as a delete and an insert.
            return names(DELETE, Producers.isFromDebezium(change) ? change.keyColumns() : List.of());
        }
        List<String> changed = new ArrayList<>();
        for (int column = 0; column < schema.size(); column++) {
            if (change.isChanged(column)) {
                changed.add(schema.column(column).name());
            }
        }
        return of(changed);
    }

    /** Those that an update of these columns is, or a delete if they are null. */
    public static List<String> of(@Nullable Collection<String> changed) {
        return changed == null ? List.of(DELETE) : names(UPDATE, changed);
    }

    private static List<String> names(String operation, Collection<String> columns) {
        List<String> names = new ArrayList<>();
        names.add(operation);
        columns.forEach(column -> names.add(column.toLowerCase(ROOT)));
        return names;
    }

    /** Those that a foreign key acts on. {@code columns} are the parent's, or none if the DDL does not list them. */
    public static List<String> actedOn(boolean onDelete, boolean onUpdate, List<String> columns) {
        List<String> names = new ArrayList<>(onDelete ? List.of(DELETE) : List.of());
        if (onUpdate) {
            (columns.isEmpty() ? List.of(UPDATE) : columns).forEach(name -> names.add(name.toLowerCase(ROOT)));
        }
        return names;
    }
}
