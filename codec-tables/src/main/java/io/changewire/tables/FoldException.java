package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.internal.error.Messages;
import java.io.Serial;

/** The events do not tell a table's state. The message names the table, the cause and the cure, and holds no row value. */
public final class FoldException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    static final String SNAPSHOT_CURE =
            "start again from a snapshot taken after that statement, or leave the table out with exclude-tables";
    static final String REPLAY_CURE = "if the producer replayed its log, or partitions deliver DDL out of order with"
            + " rows, go on from a message after the replay, or start again from a new snapshot";

    /** For a table that may have a key which no event has told. It goes on to say what helps if it has none. */
    static final String KEY_CURE = "name the key in the option table-keys; if the table has none, ";

    private final String database;
    private final String schema;
    private final String name;

    /** For a fold, and for a sink whose target cannot follow a step. */
    public FoldException(TableId table, String problem, String cure) {
        super(Messages.printable("Cannot follow " + (table.equals(TableId.UNKNOWN) ? "the tables" : table) + ": "
                + problem + "; " + cure));
        database = table.database();
        schema = table.schema();
        name = table.name();
    }

    /** The table, as far as the event named it. */
    public TableId table() {
        return new TableId(database, schema, name);
    }
}
