package io.changewire.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ColumnType;
import io.changewire.jdbc.TargetType.Family;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PostgreSQL 13 and later. */
final class PostgresDialect implements Dialect {
    /** The server cuts a longer name, and says nothing. */
    private static final int MOST_BYTES_OF_NAME = 63;

    private final String schema;

    private PostgresDialect(String schema) {
        this.schema = schema;
    }

    static Dialect setUp(Connection connection) throws SQLException {
        // The driver gives the session the JVM's zone, in which a change of type would convert times.
        // To compile or to plan each batch's statement anew costs more than it gains.
        List<String> schema = Sql.of("SELECT current_schema(), set_config('TimeZone', 'UTC', false),"
                        + " set_config('jit', 'off', false), set_config('plan_cache_mode', 'force_generic_plan', false)"
                        + " WHERE current_schema() IS NOT NULL")
                .query(connection, row -> row.getString(1));
        if (schema.isEmpty()) {
            throw new JdbcSinkException(
                    "The connection has no schema of its own; create the one that currentSchema names");
        }
        return new PostgresDialect(schema.get(0));
    }

    @Override
    public String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Without its schema, a name could find a table further along the search path. */
    @Override
    public String table(String name) {
        return quote(schema) + '.' + quote(name);
    }

    @Override
    public String tableName(String name) {
        return name;
    }

    @Override
    public boolean takesName(String name) {
        return !name.isEmpty() && name.indexOf('\0') < 0 && name.getBytes(UTF_8).length <= MOST_BYTES_OF_NAME;
    }

    @Override
    public @Nullable TargetTable describe(Connection connection, String table) throws SQLException {
        List<TargetColumn> columns = Sql.of("""
                        SELECT a.attname, b.typname, CASE t.typtype WHEN 'd' THEN t.typtypmod ELSE a.atttypmod END,
                          format_type(b.oid, -1), a.attgenerated <> '', format_type(a.atttypid, a.atttypmod), a.attnotnull
                        FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
                          JOIN pg_type b ON b.oid = CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.oid END
                        WHERE a.attrelid = to_regclass(?) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum
                        """, table(table))
                .query(
                        connection,
                        row -> new TargetColumn(
                                row.getString(1),
                                PostgresTypes.named(row.getString(2), row.getInt(3)),
                                row.getString(6),
                                row.getString(4),
                                row.getBoolean(5),
                                row.getBoolean(7)));
        if (columns.isEmpty()
                && !Sql.of("SELECT WHERE to_regclass(?) IS NOT NULL", table(table))
                        .findsRows(connection)) {
            return null;
        }
        Map<String, List<String>> indexes = new HashMap<>();
        Sql.of("""
                        SELECT indexrelid, ARRAY(SELECT attname::text FROM unnest(indkey) WITH ORDINALITY k (number, place)
                          JOIN pg_attribute ON attrelid = indrelid AND attnum = number ORDER BY place)
                        FROM pg_index WHERE indrelid = to_regclass(?)
                        """, table(table))
                .forEach(
                        connection,
                        row -> indexes.put(row.getString(1), List.of((String[])
                                row.getArray(2).getArray())));
        // ON CONFLICT cannot use a deferrable key, so that counts as a second index.
        List<TargetTable> found = Sql.of("""
                        SELECT obj_description(c.oid, 'pg_class'), k.conname,
                          ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (k.conkey)
                            ORDER BY attnum),
                          (SELECT count(*) FROM pg_index WHERE indrelid = c.oid AND (indisunique OR indisexclusion))
                            + coalesce(k.condeferrable::int, 0),
                          EXISTS (SELECT FROM pg_constraint WHERE contype = 'f' AND c.oid IN (conrelid, confrelid))
                        FROM pg_class c LEFT JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
                        WHERE c.oid = to_regclass(?)
                        """, table(table))
                .query(
                        connection,
                        row -> new TargetTable(
                                table,
                                TargetTable.OWN_MARK.equals(row.getString(1)),
                                columns,
                                List.of((String[]) row.getArray(3).getArray()),
                                row.getString(2),
                                row.getInt(4),
                                row.getBoolean(5),
                                indexes,
                                TargetTable.byLowerCase(columns)));
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public Object parameter(Object value, ColumnType type, TargetType target) {
        return target.family() == Family.INTEGER ? target.fit(value, type) : PostgresValues.text(value, type, target);
    }

    @Override
    public boolean takesRow(@Nullable Object[] parameters) {
        return true;
    }

    @Override
    public boolean ddlCommits() {
        return false;
    }

    @Override
    public void lock(Connection connection) throws SQLException {
        Sql.of("SELECT pg_advisory_xact_lock(?)", (long) ("changewire." + schema).hashCode())
                .findsRows(connection);
    }

    @Override
    public void unlock(Connection connection) {
        // The lock ends with its transaction.
    }

    @Override
    public RowSql rows() {
        return new PostgresRowSql(this);
    }

    @Override
    public TableSql ddl() {
        return new PostgresTableSql(this);
    }
}
