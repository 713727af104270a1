package io.changewire.jdbc;

import static java.util.Objects.requireNonNull;

import io.changewire.ColumnType;
import io.changewire.TableId;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's records in the target: how far it has come, what its fold knows, and which source each table copies. */
final class Ledger {
    private static final String JOBS = "changewire_jobs";
    private static final String OFFSETS = "changewire_offsets";
    private static final String SOURCES = "changewire_sources";
    private static final String STATE = "changewire_state";
    static final List<String> TABLES = List.of(JOBS, OFFSETS, SOURCES, STATE);
    private static final ColumnType PLAIN = ColumnType.of(ColumnType.Kind.TEXT);
    private static final int ROWS_IN_STATEMENT = 1000;
    private static final Pattern UNSAFE_IN_NAME = Pattern.compile("[%.\\x00]");

    private final Dialect dialect;
    private final String job;
    private final Map<String, TargetTable> described = new HashMap<>();
    private long lastSave;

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
    record Bookmark(long offset, int event) {}

    /**
     * A job as its last commit left it.
     *
     * @param commit a random number that tells that commit from all others
     * @param latestMillis the time of the latest event that was applied
     * @param unfinished DDL that is past its offset and not yet in the fold, or null
     */
    record State(long commit, long latestMillis, @Nullable UnfinishedDdl unfinished) {}

    /**
     * DDL that is being followed.
     *
     * @param event the event in its stored form
     * @param lane the number that the fold has for its partition
     * @param action the index of the action that was begun last
     * @param mark how that action's table looked before it
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record UnfinishedDdl(byte[] event, int lane, int action, String mark) {}

    /** Creates the tables and the job's row where they are missing. A user without the right to create can use them. */
    void install(Connection connection) throws SQLException {
        String bytes = dialect.ddl().bytesType();
        String name = "varchar(" + SinkOptions.LONGEST_JOB + ") NOT NULL";
        create(
                connection,
                JOBS,
                "job " + name + " PRIMARY KEY, commit_id bigint NOT NULL, latest_millis bigint NOT NULL,"
                        + " ddl_event " + bytes + ", ddl_lane integer, ddl_action integer, ddl_mark varchar(64)");
        create(
                connection,
                OFFSETS,
                "job " + name + ", topic " + name + ", partition_no integer NOT NULL, next_offset bigint NOT NULL,"
                        + " next_event integer NOT NULL, PRIMARY KEY (job, topic, partition_no)");
        create(
                connection,
                STATE,
                "job " + name + ", part_no integer NOT NULL, save_no bigint NOT NULL, content " + bytes
                        + ", PRIMARY KEY (job, part_no)");
        create(connection, SOURCES, "target_table " + name + " PRIMARY KEY, source_table text NOT NULL");
        if (!Sql.of("SELECT 1 FROM " + table(JOBS) + " WHERE job = ?", job).findsRows(connection)) {
            Sql.of("INSERT INTO " + table(JOBS) + " (job, commit_id, latest_millis) VALUES (?, 0, 0)", job)
                    .run(connection);
        }
    }

    private void create(Connection connection, String table, String definitions) throws SQLException {
        TargetTable found = dialect.describe(connection, table);
        if (found == null) {
            Sql.runAll(dialect.ddl().create(table, definitions, "The records of Changewire"), connection);
        }
        described.put(table, found != null ? found : requireNonNull(dialect.describe(connection, table)));
    }

    /** Reads the job's row, after any commit that is under way. */
    State state(Connection connection) throws SQLException {
        return Sql.of(
                        "SELECT commit_id, latest_millis, ddl_event, ddl_lane, ddl_action, ddl_mark FROM " + table(JOBS)
                                + " WHERE job = ? FOR UPDATE",
                        job)
                .query(connection, row -> {
                    byte[] event = row.getBytes(3);
                    UnfinishedDdl ddl = event == null
                            ? null
                            : new UnfinishedDdl(event, row.getInt(4), row.getInt(5), row.getString(6));
                    return new State(row.getLong(1), row.getLong(2), ddl);
                })
                .stream()
                .findFirst()
                .orElseThrow(this::overtaken);
    }

    /** The parts of the job's {@link SavedState}, in the order in which they were saved. */
    Map<Integer, byte[]> parts(Connection connection) throws SQLException {
        Map<Integer, byte[]> parts = new LinkedHashMap<>();
        Sql.of("SELECT part_no, save_no, content FROM " + table(STATE) + " WHERE job = ? ORDER BY save_no", job)
                .forEach(connection, row -> {
                    lastSave = row.getLong(2);
                    parts.put(row.getInt(1), row.getBytes(3));
                });
        return parts;
    }

    static JdbcSinkException unreadable(IOException e) {
        return new JdbcSinkException("Cannot read the job's records in the target: " + e.getMessage());
    }

    Map<Partition, Bookmark> bookmarks(Connection connection) throws SQLException {
        Map<Partition, Bookmark> bookmarks = new HashMap<>();
        Sql.of("SELECT topic, partition_no, next_offset, next_event FROM " + table(OFFSETS) + " WHERE job = ?", job)
                .forEach(
                        connection,
                        row -> bookmarks.put(
                                new Partition(row.getString(1), row.getInt(2)),
                                new Bookmark(row.getLong(3), row.getInt(4))));
        return bookmarks;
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

    void storeBookmarks(Connection connection, Map<Partition, Bookmark> bookmarks) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        bookmarks.forEach((partition, bookmark) ->
                rows.add(List.of(job, partition.topic(), partition.number(), bookmark.offset(), bookmark.event())));
        for (int from = 0; from < rows.size(); from += ROWS_IN_STATEMENT) {
            upsert(connection, OFFSETS, rows.subList(from, Math.min(from + ROWS_IN_STATEMENT, rows.size())));
        }
    }

    void storeParts(Connection connection, Map<Integer, byte[]> parts) throws SQLException {
        lastSave++;
        for (Map.Entry<Integer, byte[]> part : parts.entrySet()) {
            upsert(connection, STATE, List.of(List.of(job, part.getKey(), lastSave, part.getValue())));
        }
    }

    private void upsert(Connection connection, String name, List<List<Object>> rows) throws SQLException {
        TargetTable table = requireNonNull(described.get(name));
        List<TargetColumn> columns = table.columns();
        List<@Nullable Object[]> encoded = new ArrayList<>();
        for (List<Object> row : rows) {
            encoded.add(IntStream.range(0, row.size())
                    .mapToObj(i -> RowEncoder.parameter(dialect, table, columns.get(i), row.get(i), PLAIN))
                    .toArray());
        }
        dialect.rows()
                .insert(name, columns, columns.subList(0, table.key().size()), encoded)
                .run(connection);
    }

    void store(Connection connection, @Nullable UnfinishedDdl ddl) throws SQLException {
        String update = "UPDATE " + table(JOBS) + " SET ddl_event = ";
        if (ddl == null) {
            Sql.of(update + "NULL WHERE job = ?", job).run(connection);
        } else {
            update += "?, ddl_lane = ?, ddl_action = ?, ddl_mark = ? WHERE job = ?";
            Sql.of(update, ddl.event(), ddl.lane(), ddl.action(), ddl.mark(), job)
                    .run(connection);
        }
    }

    /** Forgets the job's offsets and its state. */
    void reset(Connection connection) throws SQLException {
        Sql.of("DELETE FROM " + table(OFFSETS) + " WHERE job = ?", job).run(connection);
        Sql.of("DELETE FROM " + table(STATE) + " WHERE job = ?", job).run(connection);
    }

    /** The source that a table copies, for whichever job; null if it has none yet. */
    @Nullable
    String sourceOf(Connection connection, String target) throws SQLException {
        List<String> found = Sql.of("SELECT source_table FROM " + table(SOURCES) + " WHERE target_table = ?", target)
                .query(connection, row -> row.getString(1));
        return found.isEmpty() ? null : found.get(0);
    }

    void storeSource(Connection connection, String target, TableId source) throws SQLException {
        Sql.of("DELETE FROM " + table(SOURCES) + " WHERE target_table = ?", target)
                .run(connection);

        String insert = "INSERT INTO " + table(SOURCES) + " (target_table, source_table) VALUES (?, ?)";
        Sql.of(insert, target, spell(source)).run(connection);
    }

    /** A source's name, in which only the dots between its parts are dots, so that no other source has the same. */
    static String spell(TableId source) {
        return Stream.of(source.database(), source.schema(), source.name())
                .filter(part -> !part.isEmpty())
                .map(part -> UNSAFE_IN_NAME
                        .matcher(part)
                        .replaceAll(it -> "%%%02X".formatted((int) it.group().charAt(0))))
                .collect(Collectors.joining("."));
    }

    private String table(String name) {
        return dialect.table(name);
    }
}
