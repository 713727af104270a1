package io.changewire.benchmarks.jdbc;

import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.joining;

import io.changewire.Column;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.testing.database.Server;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The peer: three statements that are prepared once, of which each event runs one. The key is the first column. */
final class StatementLoop {
    private StatementLoop() {}

    /** The connection's zone must be UTC. */
    static void apply(Connection connection, Server server, List<RowChange> changes, int eventsPerTransaction)
            throws SQLException {
        RowSchema schema = changes.get(0).schema();
        int columns = schema.size();
        String others = schema.columns().stream().skip(1).map(Column::name).collect(joining(" = ?, ", "", " = ?"));
        connection.setAutoCommit(false);
        try (PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO orders VALUES (" + String.join(", ", nCopies(columns, "?")) + ")");
                PreparedStatement update =
                        connection.prepareStatement("UPDATE orders SET " + others + " WHERE id = ?");
                PreparedStatement delete = connection.prepareStatement("DELETE FROM orders WHERE id = ?")) {
            int events = 0;
            for (RowChange change : changes) {
                RowImage row = change.row();
                switch (change.operation()) {
                    case INSERT -> {
                        for (int column = 0; column < columns; column++) {
                            insert.setObject(column + 1, value(row, column, server));
                        }
                        insert.executeUpdate();
                    }
                    case UPDATE -> {
                        for (int column = 1; column < columns; column++) {
                            update.setObject(column, value(row, column, server));
                        }
                        update.setObject(columns, row.get(0));
                        update.executeUpdate();
                    }
                    case DELETE -> {
                        delete.setObject(1, row.get(0));
                        delete.executeUpdate();
                    }
                }
                if (++events % eventsPerTransaction == 0) {
                    connection.commit();
                }
            }
            connection.commit();
        }
    }

    private static @Nullable Object value(RowImage row, int column, Server server) {
        Object value = row.get(column);
        if (value instanceof Instant instant) {
            return server == Server.MARIADB
                    ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                    : instant.atOffset(ZoneOffset.UTC);
        }
        return value;
    }
}
