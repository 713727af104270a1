package io.changewire.testing.database;

import io.changewire.testing.TestData;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One database of a {@link Server}. Its own statements share a connection whose zone is UTC. */
public final class Database implements AutoCloseable {
    private final Server server;
    private final ServerProcess process;
    private final String name;
    private @Nullable Connection session;

    Database(Server server, ServerProcess process, String name) {
        this.server = server;
        this.process = process;
        this.name = name;
    }

    public Server server() {
        return server;
    }

    public String name() {
        return name;
    }

    /** The JDBC URL with the user and no password. It changes none of the driver's settings. */
    public String urlWithoutPassword() {
        return process.address(name) + "?user=" + ServerProcess.USER;
    }

    public String password() {
        return process.password;
    }

    public String url() {
        return urlWithoutPassword() + "&password=" + password();
    }

    /** A new connection with the driver's default settings. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url());
    }

    /** The connection of {@link #execute} and {@link #query}, opened again if the server was stopped. */
    public Connection session() throws SQLException {
        if (session == null || !session.isValid(0)) {
            session = connect();
            try (Statement statement = session.createStatement()) {
                statement.execute(server == Server.MARIADB ? "SET time_zone = '+00:00'" : "SET TIME ZONE 'UTC'");
            }
        }
        return session;
    }

    public void execute(String... statements) {
        String current = "";
        try (Statement statement = session().createStatement()) {
            statement.setEscapeProcessing(false);
            for (String sql : statements) {
                current = sql;
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot run " + current, e);
        }
    }

    /** Runs a scenario's {@code workload.sql} here. */
    public void runWorkload(String scenario) {
        Workload.run(TestData.capture(scenario, "workload.sql"), this);
    }

    /** A table's rows, spelled alike on both kinds of server. The name can start with a schema and a dot. */
    public List<Map<String, @Nullable String>> rows(String table) {
        return Contents.rows(this, table);
    }

    /** The tables of the connection's own schema, in order. */
    public List<String> tables() {
        return Contents.tables(this);
    }

    /** A query's rows, each value as the driver's text. */
    public List<List<@Nullable String>> query(String sql) {
        try (Statement statement = session().createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot run " + sql, e);
        }
    }

    /** Closes the shared connection. The data stays until the JVM ends. */
    @Override
    public void close() {
        try {
            if (session != null) {
                session.close();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
