package io.changewire.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters. A {@code String[]} or a {@code Long[]} is one of PostgreSQL's arrays. */
record Sql(String text, List<@Nullable Object> parameters) {
    static Sql of(String text, @Nullable Object... parameters) {
        return new Sql(text, Arrays.asList(parameters));
    }

    /** Returns the number of rows that it found. */
    int run(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            bind(statement);
            return statement.executeUpdate();
        }
    }

    /** Returns the number of rows that they found. */
    static long runAll(List<Sql> statements, Connection connection) throws SQLException {
        long rows = 0;
        for (Sql statement : statements) {
            rows += statement.run(connection);
        }
        return rows;
    }

    boolean findsRows(Connection connection) throws SQLException {
        return !query(connection, row -> true).isEmpty();
    }

    <T> List<T> query(Connection connection, RowReader<T> reader) throws SQLException {
        List<T> rows = new ArrayList<>();
        forEach(connection, row -> rows.add(reader.read(row)));
        return rows;
    }

    void forEach(Connection connection, RowAction action) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            bind(statement);
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    action.accept(result);
                }
            }
        }
    }

    /** The drivers' {@code setObject} searches for each value's class, which costs more than sending it. */
    private void bind(PreparedStatement statement) throws SQLException {
        int index = 0;
        for (Object value : parameters) {
            index++;
            if (value == null) {
                statement.setNull(index, Types.NULL);
            } else if (value instanceof String string) {
                statement.setString(index, string);
            } else if (value instanceof Long number) {
                statement.setLong(index, number);
            } else {
                statement.setObject(index, value);
            }
        }
    }

    /** Leaves out the parameters, which are row values. */
    @Override
    public String toString() {
        return text;
    }

    @FunctionalInterface
    interface RowAction {
        void accept(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }
}
