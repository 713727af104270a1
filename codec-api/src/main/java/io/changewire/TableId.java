package io.changewire;

import static java.util.Objects.requireNonNull;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's name. A part that the message does not tell is empty.
 *
 * @param database the database, which MySQL also calls a schema
 * @param schema the level between database and table, as in PostgreSQL; empty for MySQL
 * @param name the table's own name
 */
public record TableId(String database, String schema, String name) implements Comparable<TableId> {
    /** The table of an event that names none. */
    public static final TableId UNKNOWN = new TableId("", "", "");

    public TableId {
        requireNonNull(database, "database");
        requireNonNull(schema, "schema");
        requireNonNull(name, "name");
    }

    /** A table with no schema level, as in MySQL. */
    public static TableId of(String database, String name) {
        return new TableId(database, "", name);
    }

    // A record's own equals and hashCode take tens of milliseconds to link, on the first message.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableId that
                && name.equals(that.name)
                && database.equals(that.database)
                && schema.equals(that.schema);
    }

    @Override
    public int hashCode() {
        return (database.hashCode() * 31 + schema.hashCode()) * 31 + name.hashCode();
    }

    /** Orders by database, schema and name. That also keeps a hash map quick where many names have one hash. */
    @Override
    public int compareTo(TableId other) {
        int order = database.compareTo(other.database);
        order = order != 0 ? order : schema.compareTo(other.schema);
        return order != 0 ? order : name.compareTo(other.name);
    }

    /** The known parts, joined by dots. */
    @Override
    public String toString() {
        return Stream.of(database, schema, name).filter(part -> !part.isEmpty()).collect(Collectors.joining("."));
    }
}
