package io.changewire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.error.Messages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The table, columns and key of a row, as its message told them. Schemas are equal when these are equal.
 *
 * <p>A decoder gives rows of the same layout the same instance while it remembers the table, so {@code ==} is a
 * quick first test for a change of schema.
 */
public abstract sealed class RowSchema permits CellSchema {
    private final TableId table;
    private final List<Column> columns;
    private final List<String> keyColumns;
    private final boolean wholeRows;
    private final String format;
    private final Map<String, Integer> indexes;
    // Made when first asked for, as in String: a race only computes it twice.
    private int hash;

    /** For Changewire's one implementation. Make a schema with {@link #builder}. */
    protected RowSchema(Builder builder) {
        table = builder.table;
        columns = List.copyOf(builder.columns);
        keyColumns = builder.keyColumns;
        wholeRows = builder.wholeRows;
        format = builder.format;
        indexes = builder.indexes;
        builder.indexesAreShared = true;
    }

    public static Builder builder(TableId table) {
        return new Builder(table);
    }

    /** A builder that holds all of this schema. */
    public Builder toBuilder() {
        Builder builder = builder(table).key(keyColumns).wholeRows(wholeRows).format(format);
        columns.forEach(builder::column);
        return builder;
    }

    /** The table; for a nested record, its name. */
    public TableId table() {
        return table;
    }

    public List<Column> columns() {
        return columns;
    }

    public Column column(int index) {
        return columns.get(index);
    }

    /**
     * The column of exactly this name.
     *
     * @throws NoSuchElementException if there is none
     */
    public Column column(String name) {
        return columns.get(require(name));
    }

    public int size() {
        return columns.size();
    }

    /** The index of the column of exactly this name, or -1. */
    public int indexOf(String name) {
        Integer index = indexes.get(name);
        return index == null ? -1 : index;
    }

    /** The names of the primary key's columns; empty if the table has none or the message does not tell. */
    public List<String> keyColumns() {
        return keyColumns;
    }

    /** Whether the database is known to log this table's whole rows, as the option {@code full-row-tables} says. */
    public boolean hasWholeRows() {
        return wholeRows;
    }

    /** The format that carried these rows, which errors mention; empty for a schema that no decoder made. */
    public String format() {
        return format;
    }

    int require(String name) {
        int index = indexOf(name);
        if (index < 0) {
            throw new NoSuchElementException(Messages.printable("This row of " + table + " has no column '" + name
                    + "'; it has " + columns.stream().map(Column::name).toList()));
        }
        return index;
    }

    /**
     * Stops a JSON library that goes by getters, which would write an empty object.
     *
     * @deprecated It always throws.
     */
    @Deprecated
    @SuppressWarnings("DoNotCallSuggester") // Only reflection calls it.
    public final Object getJsonWithoutModule() {
        throw Messages.notABean("RowSchema");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof RowSchema that
                        && hashCode() == that.hashCode()
                        && table.equals(that.table)
                        && columns.equals(that.columns)
                        && keyColumns.equals(that.keyColumns)
                        && wholeRows == that.wholeRows);
    }

    @Override
    public int hashCode() {
        int known = hash;
        if (known == 0) {
            known = Objects.hash(hashOfNames(), columns, keyColumns);
            hash = known;
        }
        return known;
    }

    /** Names with one {@code String.hashCode} are easy to make, and would turn each cache of schemas into a list. */
    private long hashOfNames() {
        StringBuilder names = new StringBuilder()
                .append(table.database())
                .append('.')
                .append(table.schema())
                .append('.')
                .append(table.name());
        for (Column column : columns) {
            names.append(',').append(column.name());
        }
        byte[] utf8 = names.toString().getBytes(UTF_8);
        return Bytes.hash(0, utf8, 0, utf8.length);
    }

    @Override
    public String toString() {
        return table + " " + columns + " key " + keyColumns;
    }

    /** Builds a {@link RowSchema}. */
    public static final class Builder {
        private final TableId table;
        private final List<Column> columns = new ArrayList<>(32);
        private Map<String, Integer> indexes = new HashMap<>(32);
        private boolean indexesAreShared;
        private List<String> keyColumns = List.of();
        private boolean wholeRows;
        private String format = "";

        private Builder(TableId table) {
            this.table = requireNonNull(table, "table");
        }

        /** Adds a column of a kind with nothing declared. */
        public Builder column(String name, ColumnType.Kind kind) {
            return column(name, ColumnType.of(kind));
        }

        /** Adds a column after the others. */
        public Builder column(String name, ColumnType type) {
            return column(new Column(name, type, columns.size()));
        }

        /**
         * Adds a column that states its own position. A gap in the positions means that the database left a column out.
         *
         * @throws DecodeException if the name is taken
         */
        public Builder column(Column column) {
            if (indexesAreShared) {
                indexes = new HashMap<>(indexes);
                indexesAreShared = false;
            }
            if (indexes.putIfAbsent(column.name(), columns.size()) != null) {
                throw new DecodeException("the column occurs twice in a row").in(table, column.name());
            }
            columns.add(column);
            return this;
        }

        /** Names the key's columns. One that the message did not log need not be among the columns. */
        public Builder key(List<String> keyColumns) {
            this.keyColumns = List.copyOf(keyColumns);
            return this;
        }

        public Builder key(String... keyColumns) {
            return key(List.of(keyColumns));
        }

        /** Says whether the database is known to log the table's whole rows. */
        public Builder wholeRows(boolean wholeRows) {
            this.wholeRows = wholeRows;
            return this;
        }

        /** Names the format that errors about these rows' values will mention. */
        public Builder format(String format) {
            this.format = requireNonNull(format, "format");
            return this;
        }

        public RowSchema build() {
            CellReader[] none = new CellReader[columns.size()];
            Arrays.fill(none, CellReader.OBJECTS_ONLY);
            return new CellSchema(this, none);
        }
    }
}
