package io.changewire.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ColumnType;
import io.changewire.internal.mysql.SqlWords;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB. */
final class MySqlDialect implements Dialect {
    private static final int LONGEST_NAME = 64;
    private static final int MOST_BYTES_OF_CHAR = 3;

    /** A statement names a column up to three times. */
    private static final int BYTES_AROUND_VALUE = 4 * LONGEST_NAME;

    private static final int LOCK_TIMEOUT = 1205;
    private static final String LOCK = "CONCAT('changewire.', CRC32(DATABASE()))";
    private static final String OF_TABLE = " WHERE table_schema = DATABASE() AND table_name = ?";

    private final boolean foldsTableNames;
    private final String exactCollation;
    private final long packetBytes;
    private final boolean misreadsBackslashes;
    private @Nullable Set<String> linkedTables;

    private MySqlDialect(
            boolean foldsTableNames, String exactCollation, long packetBytes, boolean misreadsBackslashes) {
        this.misreadsBackslashes = misreadsBackslashes;
        this.packetBytes = packetBytes;
        this.foldsTableNames = foldsTableNames;
        this.exactCollation = exactCollation;
    }

    static Dialect setUp(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            // What the source stored must go in as it is: a key of 0, a zero date and the 30th of February.
            statement.execute(MySqlValues.SET_UTC
                    + ", sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'"
                    // MariaDB would refuse a table of some hundred text columns, although most of its rows fit.
                    + " /*M! , innodb_strict_mode = OFF */");
        }
        boolean isMySqlsDriver = connection.getMetaData().getDriverName().startsWith("MySQL");
        // The first of these collations that the server has tells 'a' from 'A', and all but the last from 'a '.
        return Sql.of(
                        "SELECT DATABASE(), @@lower_case_table_names, (SELECT collation_name FROM"
                                + " information_schema.collations WHERE collation_name IN ('utf8mb4_nopad_bin',"
                                + " 'utf8mb4_0900_bin', 'utf8mb4_bin') ORDER BY LENGTH(collation_name) DESC LIMIT 1), @@max_allowed_packet")
                .query(connection, row -> {
                    if (row.getString(1) == null) {
                        throw new JdbcSinkException(
                                "The URL names no database; add one after the port, as in :3306/copy");
                    }
                    return new MySqlDialect(row.getInt(2) != 0, row.getString(3), row.getLong(4), isMySqlsDriver);
                })
                .get(0);
    }

    @Override
    public String quote(String name) {
        // The driver would lose track of the quotes, and put values where a name has a question mark.
        if (misreadsBackslashes && (name + '`').contains("\\`")) {
            throw new JdbcSinkException("MySQL's driver misreads the backslash in the name " + name
                    + "; use MariaDB's driver, or the option table-names or exclude-columns");
        }
        return SqlWords.quote(name);
    }

    @Override
    public String table(String name) {
        return quote(name);
    }

    @Override
    public String tableName(String name) {
        return foldsTableNames ? name.toLowerCase(Locale.ROOT) : name;
    }

    @Override
    public boolean takesName(String name) {
        return !name.isEmpty()
                && name.length() <= LONGEST_NAME
                && " \t\n\u000B\f\r".indexOf(name.charAt(name.length() - 1)) < 0
                && name.codePoints().allMatch(c -> c > 0 && Character.isBmpCodePoint(c));
    }

    @Override
    public @Nullable TargetTable describe(Connection connection, String table) throws SQLException {
        List<Boolean> own = Sql.of(
                        "SELECT t.table_comment, t.engine, (SELECT e.transactions FROM information_schema.engines e"
                                + " WHERE e.engine = t.engine) FROM information_schema.tables t" + OF_TABLE,
                        table)
                .query(connection, row -> {
                    if (!"YES".equals(row.getString(3))) {
                        throw new JdbcSinkException("The target's " + table + " is a view, or its engine has no"
                                + " transactions; make it an InnoDB table");
                    }
                    return TargetTable.OWN_MARK.equals(row.getString(1));
                });
        if (own.isEmpty()) {
            return null;
        }
        List<TargetColumn> columns = Sql.of(
                        "SELECT column_name, column_type, LENGTH(generation_expression) > 0, is_nullable = 'NO' FROM"
                                + " information_schema.columns" + OF_TABLE + " ORDER BY ordinal_position",
                        table)
                .query(connection, row -> {
                    String declared = row.getString(2);
                    return new TargetColumn(
                            row.getString(1),
                            MySqlTypes.named(declared),
                            declared,
                            declared,
                            row.getBoolean(3),
                            row.getBoolean(4));
                });
        Map<String, List<String>> indexes = new HashMap<>();
        Set<String> unique = new HashSet<>();
        Sql.of(
                        "SELECT index_name, column_name, non_unique FROM information_schema.statistics" + OF_TABLE
                                + " ORDER BY seq_in_index",
                        table)
                .forEach(connection, row -> {
                    indexes.computeIfAbsent(row.getString(1), unused -> new ArrayList<>())
                            .add(Objects.toString(row.getString(2), ""));
                    if (!row.getBoolean(3)) {
                        unique.add(row.getString(1));
                    }
                });
        return new TargetTable(
                table,
                own.get(0),
                columns,
                columns.stream()
                        .map(TargetColumn::name)
                        .filter(indexes.getOrDefault("PRIMARY", List.of())::contains)
                        .toList(),
                unique.contains("PRIMARY") ? "PRIMARY" : null,
                unique.size(),
                linkedTables(connection).contains(table),
                indexes,
                TargetTable.byLowerCase(columns));
    }

    /** MariaDB opens every table of the database to tell which refer to one, so it is asked once for all. */
    private Set<String> linkedTables(Connection connection) throws SQLException {
        if (linkedTables == null) {
            Set<String> linked = new HashSet<>();
            Sql.of("SELECT table_name, referenced_table_name FROM information_schema.referential_constraints"
                            + " WHERE constraint_schema = DATABASE()")
                    .forEach(
                            connection,
                            row -> Collections.addAll(
                                    linked, tableName(row.getString(1)), tableName(row.getString(2))));
            linkedTables = linked;
        }
        return linkedTables;
    }

    @Override
    public void forgetNames() {
        linkedTables = linkedTables != null && linkedTables.isEmpty() ? linkedTables : null;
    }

    @Override
    public Object parameter(Object value, ColumnType type, TargetType target) {
        Object fitted = target.fit(value, type);
        MySqlValues.requireRange(fitted, target);
        return MySqlValues.parameter(fitted, type);
    }

    @Override
    public boolean takesRow(@Nullable Object[] parameters) {
        return Bulk.size(parameters) * MOST_BYTES_OF_CHAR < packetBytes
                || Arrays.stream(parameters).mapToLong(MySqlDialect::bytesSent).sum() < packetBytes;
    }

    /** A value's size in a statement, where a driver escapes quotes, backslashes and zeros. */
    private static long bytesSent(@Nullable Object value) {
        byte[] bytes =
                value instanceof byte[] given ? given : String.valueOf(value).getBytes(UTF_8);
        long size = (long) bytes.length + BYTES_AROUND_VALUE;
        for (byte b : bytes) {
            size += b == '\'' || b == '"' || b == '\\' || b == 0 ? 1 : 0;
        }
        return size;
    }

    @Override
    public boolean ddlCommits() {
        return true;
    }

    @Override
    public void lock(Connection connection) throws SQLException {
        if (!Sql.of("SELECT 1 FROM DUAL WHERE GET_LOCK(" + LOCK + ", 60) = 1").findsRows(connection)) {
            throw new SQLException("Another session is changing a table", "40000", LOCK_TIMEOUT);
        }
    }

    @Override
    public void unlock(Connection connection) throws SQLException {
        Sql.of("DO RELEASE_LOCK(" + LOCK + ")").run(connection);
    }

    @Override
    public RowSql rows() {
        return new MySqlRowSql(this);
    }

    @Override
    public TableSql ddl() {
        return new MySqlTableSql(this, exactCollation);
    }
}
