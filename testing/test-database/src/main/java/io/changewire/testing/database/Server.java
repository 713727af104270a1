package io.changewire.testing.database;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * A database server of this JVM's own on 127.0.0.1. It starts at first use and ends with the JVM. Its zone is +05:45,
 * which exposes any use of the server's default.
 *
 * <p>Where the server's programs are not installed, a test that uses it is skipped, unless the environment has
 * {@code CHANGEWIRE_REQUIRE_DATABASES}.
 */
public enum Server {
    MARIADB,
    POSTGRESQL;

    // Each constant is the one handle of a running program, and so has state.
    @SuppressWarnings("ImmutableEnumChecker")
    private @Nullable ServerProcess process;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Map<String, Database> workloads = new HashMap<>();

    @SuppressWarnings("ImmutableEnumChecker")
    private int databases;

    /** The kind of server that a scenario of the corpus was captured from. */
    public static Server of(String scenario) {
        return scenario.startsWith("pg-") ? POSTGRESQL : MARIADB;
    }

    /** An empty database. */
    public synchronized Database newDatabase() {
        ServerProcess running = running();
        String name = "test" + ++databases;
        try (Database admin = new Database(this, running, running.adminDatabase())) {
            admin.execute("CREATE DATABASE " + name + (this == MARIADB ? " CHARACTER SET utf8mb4" : ""));
        }
        return new Database(this, running, name);
    }

    /**
     * The database as a scenario's {@code workload.sql} leaves it, on the scenario's kind of server. All of a JVM's
     * tests share it, so do not change it. Tables that need PostGIS or pgvector are left out.
     */
    public static Database afterWorkload(String scenario) {
        Server server = of(scenario);
        synchronized (server) {
            Database database = server.workloads.get(scenario);
            if (database == null) {
                database = server.newDatabase();
                database.runWorkload(scenario);
                server.workloads.put(scenario, database);
            }
            return database;
        }
    }

    /** Stops the server as a crash would. What was committed stays. */
    public synchronized void stop() {
        running().stop();
    }

    /** Starts the server, if it is not running, on the port and with the data that it had. */
    public synchronized void start() {
        running();
    }

    private ServerProcess running() {
        try {
            if (process == null) {
                ServerProcess found = this == MARIADB ? MariaDbProcess.find() : PostgresProcess.find();
                if (found == null) {
                    throw missing();
                }
                found.install();
                process = found;
            }
            process.start();
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private RuntimeException missing() {
        String debianPackage = this == MARIADB ? "mariadb-server" : "postgresql";
        String reason = "needs a " + this + " server, which is not installed (Debian's package " + debianPackage + ")";
        if (System.getenv("CHANGEWIRE_REQUIRE_DATABASES") != null) {
            return new IllegalStateException("This test " + reason);
        }
        SkippedTests.report(reason);
        return new TestAbortedException("This test " + reason);
    }
}
