package io.changewire.cli;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An independent reader of exported files. */
final class DuckDb {
    private static final Connection CONNECTION = connect();

    private DuckDb() {}

    private static Connection connect() {
        try {
            Connection connection = DriverManager.getConnection("jdbc:duckdb:");
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'; SET threads = 1");
            }
            return connection;
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** The file or the pattern, as a table in a query. */
    static String parquet(Path file) {
        return "read_parquet('" + file.toString().replace("'", "''") + "')";
    }

    /** The query's rows, with each value in DuckDB's own text. */
    static List<Map<String, String>> rows(String query) {
        try (Statement statement = CONNECTION.createStatement();
                ResultSet result = statement.executeQuery("SELECT COLUMNS(*)::VARCHAR FROM (" + query + "\n)")) {
            List<Map<String, String>> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, String> row = new LinkedHashMap<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.put(result.getMetaData().getColumnLabel(column), result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new AssertionError(query, e);
        }
    }

    /** The query's rows, each with its values joined by {@code " | "}. */
    static List<String> lines(String query) {
        return rows(query).stream().map(row -> String.join(" | ", row.values())).toList();
    }
}
