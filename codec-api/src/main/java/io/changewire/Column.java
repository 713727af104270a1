package io.changewire;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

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

    // Written out for a quick start, as in TableId.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Column that
                && position == that.position
                && name.equals(that.name)
                && type.equals(that.type);
    }

    @Override
    public int hashCode() {
        return (name.hashCode() * 31 + type.hashCode()) * 31 + position;
    }

    @Override
    public String toString() {
        return name + " " + type;
    }
}
