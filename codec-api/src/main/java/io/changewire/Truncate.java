package io.changewire;

import static java.util.Objects.requireNonNull;

import java.io.Serial;

/**
 * The removal of all rows of a table. No deletes follow for them.
 *
 * @param table the emptied table
 * @param sql the statement, or empty if the message does not carry it
 * @param source when and where it happened
 */
public record Truncate(TableId table, String sql, Source source) implements ChangeEvent {
    public Truncate {
        requireNonNull(table, "table");
        requireNonNull(sql, "sql");
        requireNonNull(source, "source");
    }

    public static EventBuilder<Truncate> builder(TableId table, String sql) {
        return new EventBuilder<>(source -> new Truncate(table, sql, source));
    }

    @Override
    public Kind kind() {
        return Kind.TRUNCATE;
    }

    @Serial
    private Object writeReplace() {
        return new SerializedEvent(this);
    }
}
