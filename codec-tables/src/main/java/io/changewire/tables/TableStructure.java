package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.error.Messages;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns and key. A {@link RowSchema} tells what one message holds; this tells what the table has.
 *
 * @param table its name
 * @param columns its columns, in order
 * @param key the names of the primary key's columns; empty if it has none, or no event has told it
 * @param declared true if DDL told the columns, so that a row with any other column is an error; false if they were
 *     derived from rows, so that later rows can add and widen columns
 */
public record TableStructure(TableId table, List<TableColumn> columns, List<String> key, boolean declared) {
    public TableStructure {
        requireNonNull(table, "table");
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        Set<String> names = new HashSet<>();
        for (TableColumn column : columns) {
            if (!names.add(column.name())) {
                throw new IllegalArgumentException(Messages.column(table, column.name()) + " occurs twice");
            }
        }
        for (String column : key) {
            if (!names.remove(column)) {
                throw new IllegalArgumentException(
                        "The key names " + Messages.column(table, column) + " twice, or the table has no such column");
            }
        }
    }

    /** The index of the column of this name, or -1. If none is spelled exactly so, the case is ignored, as MySQL does. */
    public int indexOf(String name) {
        int found = -1;
        for (int index = 0; index < columns.size(); index++) {
            if (columns.get(index).name().equals(name)) {
                return index;
            }
            if (columns.get(index).name().equalsIgnoreCase(name)) {
                found = index;
            }
        }
        return found;
    }

    /**
     * The column that {@link #indexOf} finds.
     *
     * @throws IllegalArgumentException if there is none
     */
    public TableColumn column(String name) {
        int index = indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException("There is no column " + Messages.column(table, name));
        }
        return columns.get(index);
    }

    /** A new schema with these columns and this key. */
    public RowSchema toSchema() {
        RowSchema.Builder schema = RowSchema.builder(table).key(key);
        columns.forEach(column -> schema.column(column.name(), column.type()));
        return schema.build();
    }

    /** As {@link #column}, but null if there is none. */
    @Nullable
    TableColumn find(String name) {
        int index = indexOf(name);
        return index < 0 ? null : columns.get(index);
    }

    /** A column's name as this table spells it. Any other name is itself. */
    String spelled(String name) {
        TableColumn column = find(name);
        return column == null ? name : column.name();
    }

    TableStructure named(TableId other) {
        return new TableStructure(other, columns, key, declared);
    }

    TableStructure with(List<TableColumn> otherColumns, List<String> otherKey) {
        return new TableStructure(table, otherColumns, otherKey, declared);
    }

    TableStructure asDerived() {
        return new TableStructure(table, columns, key, false);
    }
}
