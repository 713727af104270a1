package io.changewire.tables;

import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.tables.ddl.Clause;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One thing that happened to a table as a whole. {@link #of} reads them from DDL, and a {@link Fold} also derives them. */
public sealed interface TableChange {
    /** The table, under the name that it had before this change. A database that the event does not tell is empty. */
    TableId table();

    /**
     * What a DDL statement did, as changes to apply one after another. The list is empty for a statement that changes
     * no column, key or row, such as CREATE INDEX. A statement that cannot be read gives {@link Unknown}.
     */
    static List<TableChange> of(SchemaChange event) {
        return DdlClauses.of(event, table -> Optional.empty()).stream()
                .map(Clause::change)
                .toList();
    }

    /** A new, empty table. */
    record CreateTable(TableStructure structure) implements TableChange {
        @Override
        public TableId table() {
            return structure.table();
        }
    }

    /** A new, empty table with the columns and key of {@code original}. */
    record CreateTableLike(TableId table, TableId original) implements TableChange {}

    /** The table and its rows are gone. */
    record DropTable(TableId table) implements TableChange {}

    /** All tables of a database or a schema are gone. The name in {@code table} is empty. */
    record DropDatabase(TableId table) implements TableChange {}

    /** The table has another name, and perhaps another database. */
    record RenameTable(TableId table, TableId to) implements TableChange {}

    /** All rows are gone. */
    record TruncateTable(TableId table) implements TableChange {}

    /** A new column. The old rows take its default, and their values are unknown if that is. */
    record AddColumn(TableId table, TableColumn column, Place place) implements TableChange {}

    /** A column is gone. */
    record DropColumn(TableId table, String name) implements TableChange {}

    /** A column has another name, and keeps its values. */
    record RenameColumn(TableId table, String name, String to) implements TableChange {}

    /** The column of this name has another type, nullability, default or place. Its values are converted. */
    record ModifyColumn(TableId table, TableColumn column, Place place) implements TableChange {}

    /**
     * A column has another default, and its values stay.
     *
     * @param sql the default as the statement spells it, or null if it was dropped
     */
    record SetDefault(TableId table, String name, @Nullable String sql) implements TableChange {}

    /** The table has another primary key, or none if {@code key} is empty. */
    record ChangeKey(TableId table, List<String> key) implements TableChange {
        public ChangeKey {
            key = List.copyOf(key);
        }
    }

    /** The rows of these partitions are gone, and no event tells which rows they were. */
    record RemovePartition(TableId table, List<String> partitions) implements TableChange {
        public RemovePartition {
            partitions = List.copyOf(partitions);
        }
    }

    /**
     * A statement may have changed the table's columns or rows in a way that is not known.
     *
     * @param table a table that it may touch. An empty name stands for any table of the database.
     * @param reason why, without any of the statement's text
     */
    record Unknown(TableId table, String reason) implements TableChange {}

    /**
     * Where a column goes.
     *
     * @param first whether it goes before all others
     * @param after the column that it follows, or null
     */
    record Place(boolean first, @Nullable String after) {
        /** A new column goes last, and any other stays where it is. */
        public static final Place UNSTATED = new Place(false, null);

        /** Before all other columns. */
        public static final Place FIRST = new Place(true, null);
    }
}
