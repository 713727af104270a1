package io.changewire.jdbc;

import io.changewire.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job's records in the target: how far it has come, what its fold knows, and which source each table copies. */
final class Ledger {
    private static final String JOBS = "changewire_jobs";
    private static final String OFFSETS = "changewire_offsets";
    private static final String SOURCES = "changewire_sources";
    static final List<String> TABLES = List.of(JOBS, OFFSETS, SOURCES);

    private final Dialect dialect;
    private final String job;

    Ledger(Dialect dialect, String job) {
        this.dialect = dialect;
        this.job = job;
    }

    /**
     * One stream of messages.
     *
     * @param number Kafka's partition, or -1 for a file
     */
    record Partition(String topic, int number) {}

    /** The first event that is not applied: the offset of its message, and its index there. */
    record Place(long offset, int event) {}

    /**
     * A job as its last commit left it.
     *
     * @param commit a random number that tells that commit from all others
     * @param fold what {@link io.changewire.tables.Fold#save} gave, or null
     * @param latestMillis the time of the latest event that was applied
     * @param unfinished DDL that is past its offset and not yet in the fold, or null
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record State(
            long commit,
            byte @Nullable [] fold,
            long latestMillis,
            @Nullable Unfinished unfinished) {}

    /**
     * DDL that is being followed.
     *
     * @param event the event in its stored form
     * @param lane the number that the fold has for its partition
     * @param action the index of the action that was begun last
     * @param mark how that action's table looked before it
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Unfinished(byte[] event, int lane, int action, String mark) {}

    /** Creates the tables and the job's row where they are missing. A user without the right to create can use them. */
    void install(Connection connection) throws SQLException {
        String bytes = dialect.ddl().bytesType();
        String name = "varchar(" + SinkOptions.LONGEST_JOB + ") NOT NULL";
        create(
                connection,
                JOBS,
                "job " + name + " PRIMARY KEY, commit_id bigint NOT NULL, latest_millis bigint NOT NULL, fold " + bytes
                        + ", ddl_event " + bytes + ", ddl_lane integer, ddl_action integer, ddl_mark varchar(64)");
        create(
                connection,
                OFFSETS,
                "job " + name + ", topic " + name + ", partition_no integer NOT NULL, next_offset bigint NOT NULL,"
                        + " next_event integer NOT NULL, PRIMARY KEY (job, topic, partition_no)");
        create(connection, SOURCES, "target_table " + name + " PRIMARY KEY, source_table text NOT NULL");
        if (!Sql.of("SELECT 1 FROM " + table(JOBS) + " WHERE job = ?", job).findsRows(connection)) {
            Sql.of("INSERT INTO " + table(JOBS) + " (job, commit_id, latest_millis) VALUES (?, 0, 0)", job)
                    .run(connection);
        }
    }

    private void create(Connection connection, String table, String definitions) throws SQLException {
        if (dialect.describe(connection, table) == null) {
            Sql.runAll(dialect.ddl().create(table, definitions, "The records of Changewire"), connection);
        }
    }

    /** Reads the job's row, after any commit that is under way. */
    State state(Connection connection) throws SQLException {
        return Sql.of(
                        "SELECT commit_id, fold, latest_millis, ddl_event, ddl_lane, ddl_action, ddl_mark FROM "
                                + table(JOBS) + " WHERE job = ? FOR UPDATE",
                        job)
                .query(connection, row -> {
                    byte[] event = row.getBytes(4);
                    Unfinished ddl = event == null
                            ? null
                            : new Unfinished(event, row.getInt(5), row.getInt(6), row.getString(7));
                    return new State(row.getLong(1), row.getBytes(2), row.getLong(3), ddl);
                })
                .stream()
                .findFirst()
                .orElseThrow(this::overtaken);
    }

    Map<Partition, Place> places(Connection connection) throws SQLException {
        Map<Partition, Place> places = new HashMap<>();
        Sql.of("SELECT topic, partition_no, next_offset, next_event FROM " + table(OFFSETS) + " WHERE job = ?", job)
                .query(
                        connection,
                        row -> Map.entry(
                                new Partition(row.getString(1), row.getInt(2)),
                                new Place(row.getLong(3), row.getInt(4))))
                .forEach(entry -> places.put(entry.getKey(), entry.getValue()));
        return places;
    }

    /**
     * Begins the commit that follows another.
     *
     * @return false if it was committed already, and only the answer was lost
     * @throws JdbcSinkException if another sink has committed since
     */
    boolean begin(Connection connection, long last, long next, long latestMillis) throws SQLException {
        String text = "UPDATE " + table(JOBS) + " SET commit_id = ?, latest_millis = ? WHERE job = ? AND commit_id = ?";
        if (Sql.of(text, next, latestMillis, job, last).run(connection) > 0) {
            return true;
        }
        if (state(connection).commit() != next) {
            throw overtaken();
        }
        return false;
    }

    JdbcSinkException overtaken() {
        return new JdbcSinkException("Another sink is writing to this database as the job " + job
                + "; stop one of them, or give each its own name in the option job");
    }

    void store(Connection connection, Partition partition, Place place) throws SQLException {
        Object[] values = {place.offset(), place.event(), job, partition.topic(), partition.number()};
        String which = " WHERE job = ? AND topic = ? AND partition_no = ?";
        if (Sql.of("UPDATE " + table(OFFSETS) + " SET next_offset = ?, next_event = ?" + which, values)
                        .run(connection)
                == 0) {
            Sql.of(
                            "INSERT INTO " + table(OFFSETS)
                                    + " (next_offset, next_event, job, topic, partition_no) VALUES (?, ?, ?, ?, ?)",
                            values)
                    .run(connection);
        }
    }

    void storeFold(Connection connection, byte[] fold) throws SQLException {
        Sql.of("UPDATE " + table(JOBS) + " SET fold = ? WHERE job = ?", fold, job)
                .run(connection);
    }

    void store(Connection connection, @Nullable Unfinished ddl) throws SQLException {
        String update = "UPDATE " + table(JOBS) + " SET ddl_event = ";
        Sql sql = ddl == null
                ? Sql.of(update + "NULL WHERE job = ?", job)
                : Sql.of(
                        update + "?, ddl_lane = ?, ddl_action = ?, ddl_mark = ? WHERE job = ?",
                        ddl.event(),
                        ddl.lane(),
                        ddl.action(),
                        ddl.mark(),
                        job);
        sql.run(connection);
    }

    /** Forgets the job's offsets and its fold. */
    void reset(Connection connection) throws SQLException {
        Sql.of("DELETE FROM " + table(OFFSETS) + " WHERE job = ?", job).run(connection);
        Sql.of("UPDATE " + table(JOBS) + " SET fold = NULL, latest_millis = 0 WHERE job = ?", job)
                .run(connection);
    }

    /** The source that a table copies, for whichever job; null if it has none yet. */
    @Nullable
    String sourceOf(Connection connection, String target) throws SQLException {
        List<String> found = Sql.of("SELECT source_table FROM " + table(SOURCES) + " WHERE target_table = ?", target)
                .query(connection, row -> row.getString(1));
        return found.isEmpty() ? null : found.get(0);
    }

    void storeSource(Connection connection, String target, @Nullable TableId source) throws SQLException {
        Sql.of("DELETE FROM " + table(SOURCES) + " WHERE target_table = ?", target)
                .run(connection);
        if (source != null) {
            Sql.of(
                            "INSERT INTO " + table(SOURCES) + " (target_table, source_table) VALUES (?, ?)",
                            target,
                            source.toString())
                    .run(connection);
        }
    }

    private String table(String name) {
        return dialect.table(name);
    }
}
