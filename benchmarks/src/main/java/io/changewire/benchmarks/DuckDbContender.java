package io.changewire.benchmarks;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB on one thread, reading a file of one table's Canal JSON into declared columns. When timed it only counts each
 * column's values, so it pays for no storing or export of them.
 */
final class DuckDbContender implements Contender {
    private @Nullable Connection connection;
    private String rows = "";

    @Override
    public void read(byte[] file, Sink sink) throws IOException {
        try (Statement statement = open(file).createStatement();
                ResultSet counts = statement.executeQuery("SELECT count(COLUMNS(*)) FROM (" + rows + ")")) {
            counts.next();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private Connection open(byte[] file) throws IOException, SQLException {
        if (connection == null) {
            Path path = Files.write(Files.createTempFile("canal", ".jsonl"), file);
            path.toFile().deleteOnExit();
            String columns = new ObjectMapper()
                    .readTree(file)
                    .get("mysqlType")
                    .propertyStream()
                    .map(column -> '"' + column.getKey() + "\" "
                            + typeOf(column.getValue().textValue()))
                    .collect(joining(", "));
            // With data as its only column, read_json takes six times as long.
            rows = """
                    SELECT unnest(r) FROM (SELECT unnest(data) AS r FROM read_json(
                      '%s', format = 'newline_delimited', columns = {type: 'VARCHAR', data: 'STRUCT(%s)[]'}))""".formatted(path, columns);
            connection = DriverManager.getConnection("jdbc:duckdb:");
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET threads = 1");
            }
        }
        return connection;
    }

    private static String typeOf(String mysqlType) {
        String family = mysqlType.replaceFirst("[( ].*", "");
        boolean unsigned = mysqlType.contains("unsigned");
        return switch (family) {
            case "tinyint", "smallint", "int" -> unsigned ? "BIGINT" : "INTEGER";
            case "bigint" -> unsigned ? "UBIGINT" : "BIGINT";
            case "decimal", "double", "date" -> mysqlType.toUpperCase(Locale.ROOT);
            case "datetime", "timestamp" -> "TIMESTAMP";
            default -> "VARCHAR";
        };
    }

    /** Reads the file again for its values. */
    @Override
    public void finish(Sink sink) throws IOException {
        Map<String, List<@Nullable Object>> columns = new TreeMap<>();
        try (Statement statement = open(new byte[0]).createStatement();
                ResultSet result = statement.executeQuery(rows)) {
            while (result.next()) {
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    Object value = result.getObject(i);
                    columns.computeIfAbsent(result.getMetaData().getColumnName(i), name -> new ArrayList<>())
                            .add(
                                    value == null
                                            ? null
                                            : (value instanceof Timestamp
                                                            ? result.getObject(i, LocalDateTime.class)
                                                            : value)
                                                    .toString());
                }
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
        sink.accept(new Comparison.Columns(columns));
    }
}
