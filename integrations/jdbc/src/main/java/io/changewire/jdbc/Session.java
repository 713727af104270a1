package io.changewire.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs transactions in the target, and runs one again when the database was away. Between two, none is open. */
final class Session implements AutoCloseable {
    /** A server that has never answered is more often a wrong address than an outage. */
    private static final long SECONDS_AT_FIRST = 10;

    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final Connector connector;
    private final Duration patience;
    private final Consumer<String> notices;
    private @Nullable Connection connection;
    private @Nullable Dialect dialect;
    private boolean hasGivenUp;

    Session(Connector connector, Duration patience, Consumer<String> notices) {
        this.connector = connector;
        this.patience = patience;
        this.notices = notices;
    }

    Dialect dialect() {
        return dialect != null ? dialect : transact("connect", unused -> requireNonNull(dialect));
    }

    /**
     * Does the work and commits it. A commit whose answer is lost may have been done, so the work must be safe to repeat.
     *
     * @param job what the work does, to finish the sentence "Cannot ..."
     */
    <T> T transact(String job, Work<T> work) {
        return transact(() -> job, work);
    }

    /** As {@link #transact}, while no other sink changes tables. A sink that was killed can have DDL running still. */
    <T> T transactAlone(String job, Work<T> work) {
        return transact(job, open -> {
            dialect().lock(open);
            T result = work.run(open);
            open.commit();
            dialect().unlock(open);
            return result;
        });
    }

    /** As {@link #transactAlone}, for work without a result. */
    void runAlone(String job, Task task) {
        transactAlone(job, open -> {
            task.run(open);
            return true;
        });
    }

    /** Whether the database was away for too long. */
    boolean hasGivenUp() {
        return hasGivenUp;
    }

    <T> T transact(Supplier<String> job, Work<T> work) {
        long firstFailure = 0;
        for (long pause = 0; ; pause = Math.min(Math.max(2 * pause, FIRST_PAUSE_MILLIS), LONGEST_PAUSE_MILLIS)) {
            try {
                Connection open = connection != null ? connection : connect();
                T result = work.run(open);
                open.commit();
                return result;
            } catch (SQLException e) {
                String failure = connection == null
                        ? "Cannot connect to the database: " + connector.reason(e)
                        : "Cannot " + job.get() + ": " + SqlErrors.reason(e);
                close();
                firstFailure = pause == 0 ? System.nanoTime() : firstFailure;
                long limit = Math.min(patience.toSeconds(), dialect == null ? SECONDS_AT_FIRST : Long.MAX_VALUE);
                if (!SqlErrors.isPassing(e)
                        || Duration.ofNanos(System.nanoTime() - firstFailure).toSeconds() >= limit) {
                    hasGivenUp = SqlErrors.isPassing(e);
                    throw new JdbcSinkException(failure);
                }
                if (pause == 0) {
                    notices.accept(failure + "; trying again for " + limit + " seconds");
                }
                sleep(pause, failure);
            } catch (RuntimeException e) {
                close();
                throw e;
            }
        }
    }

    private Connection connect() throws SQLException {
        Connection opened = connector.connect();
        connection = opened;
        dialect = Dialect.setUp(opened);
        opened.setAutoCommit(false);
        // Each statement must see what a writer that held its lock has just committed.
        opened.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        return opened;
    }

    private void sleep(long millis, String failure) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            hasGivenUp = true;
            throw new JdbcSinkException(failure);
        }
    }

    /** Ends the connection, which rolls its transaction back and frees its locks. */
    @Override
    public void close() {
        Connection closing = connection;
        connection = null;
        try {
            if (closing != null) {
                closing.close();
            }
        } catch (SQLException e) {
            // The connection is broken, and so it is gone anyway.
        }
    }

    @FunctionalInterface
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    @FunctionalInterface
    interface Task {
        void run(Connection connection) throws SQLException;
    }
}
