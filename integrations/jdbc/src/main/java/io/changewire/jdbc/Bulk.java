package io.changewire.jdbc;

import io.changewire.tables.NetChange;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers neighbouring changes of one kind and the same columns into statements that stay within the servers' limits. */
final class Bulk {
    /** What a prepared statement can have, in either database. */
    private static final int MOST_PARAMETERS = 65_535;
    /** MySQL's max_allowed_packet can be 4 MB, and a character can take three bytes. */
    private static final int MOST_CHARACTERS = 1 << 20;

    private static final int CHARACTERS_OF_NUMBER = 24;

    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private long characters;
    private @Nullable Run run;

    @FunctionalInterface
    interface Sender {
        void send(List<@Nullable Object[]> rows) throws SQLException;
    }

    private record Run(NetChange.Kind kind, RowEncoder encoder, Sender sender) {}

    /** Adds each copy of a change's row. The sender of a run's first change sends the whole run. */
    void add(RowEncoder encoder, NetChange change, Sender sender) throws SQLException {
        if (run == null || run.kind() != change.kind() || !run.encoder().equals(encoder)) {
            send();
            run = new Run(change.kind(), encoder, sender);
        }
        @Nullable Object[] row = encoder.encode(change.row());
        long size = size(row);
        for (long copy = 0; copy < change.count(); copy++) {
            if (characters + size > MOST_CHARACTERS || (rows.size() + 1) * row.length > MOST_PARAMETERS) {
                send();
            }
            rows.add(row);
            characters += size;
        }
    }

    void send() throws SQLException {
        if (run != null && !rows.isEmpty()) {
            run.sender().send(rows);
            rows.clear();
            characters = 0;
        }
    }

    /** About the number of characters of a row. */
    static long size(@Nullable Object[] row) {
        long size = 0;
        for (Object value : row) {
            size += value instanceof String text
                    ? text.length()
                    : value instanceof byte[] bytes ? bytes.length : CHARACTERS_OF_NUMBER;
        }
        return size;
    }
}
