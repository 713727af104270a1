package io.changewire;

import static java.util.Objects.requireNonNull;

/**
 * A column of a {@link RowSchema}.
 *
 * @param name its name, exactly as the message spells it
 * @param type its type
 * @param position its place in the table, from 0. That is its index in the schema, unless the message left columns
 *     out and told which.
 */
public record Column(String name, ColumnType type, int position) {
    public Column {
        requireNonNull(name, "name");
        requireNonNull(type, "type");
    }

    @Override
    public String toString() {
        return name + " " + type;
    }
}
