package io.changewire.jdbc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB. */
final class MySqlDialect implements Dialect {
    private static final int LONGEST_NAME = 64;
    private static final int LOCK_TIMEOUT = 1205;
    private static final String LOCK = "CONCAT('changewire.', CRC32(DATABASE()))";
    private static final String OF_TABLE = " WHERE table_schema = DATABASE() AND table_name = ?";

    private final boolean foldsTableNames;
    private final String exactCollation;
    private final long packetBytes;

    private MySqlDialect(boolean foldsTableNames, String exactCollation, long packetBytes) {
        this.packetBytes = packetBytes;
        this.foldsTableNames = foldsTableNames;
        this.exactCollation = exactCollation;
    }

    static Dialect setUp(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            // What the source stored must go in as it is: a key of 0, a zero date and the 30th of February.
            statement.execute(
                    MySqlValues.SET_UTC
                            + ", sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'");
        }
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
                    return new MySqlDialect(row.getInt(2) != 0, row.getString(3), row.getLong(4));
                })
                .get(0);
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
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
                && !name.endsWith(" ")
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
        Map<String, Set<String>> unique = Sql.of(
                        "SELECT index_name, column_name FROM information_schema.statistics" + OF_TABLE
                                + " AND non_unique = 0",
                        table)
                .query(connection, row -> Map.entry(row.getString(1), Objects.toString(row.getString(2), "")))
                .stream()
                .collect(groupingBy(Map.Entry::getKey, TreeMap::new, mapping(Map.Entry::getValue, toSet())));
        return new TargetTable(
                table,
                own.get(0),
                columns,
                columns.stream()
                        .map(TargetColumn::name)
                        .filter(unique.getOrDefault("PRIMARY", Set.of())::contains)
                        .toList(),
                unique.containsKey("PRIMARY") ? "PRIMARY" : null,
                unique.size(),
                hasForeignKeys(connection, table, own.get(0)));
    }

    /** MariaDB opens every table of the database to tell which refer to this one, and none refers to a new table. */
    private static boolean hasForeignKeys(Connection connection, String table, boolean isOwn) throws SQLException {
        String from = "SELECT 1 FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()";
        Sql query = isOwn
                ? Sql.of(from + " AND table_name = ?", table)
                : Sql.of(from + " AND ? IN (table_name, referenced_table_name)", table);
        return query.findsRows(connection);
    }

    @Override
    public Object parameter(Object value, ColumnType type, TargetType target) {
        Object fitted = target.fit(value, type);
        MySqlValues.requireRange(fitted, target);
        // The server would hang up, which looks like an outage.
        if ((fitted instanceof String text && text.length() >= packetBytes)
                || (fitted instanceof byte[] bytes && bytes.length >= packetBytes)) {
            throw new DecodeException("the value is larger than the server's max_allowed_packet")
                    .advise("raise that setting");
        }
        return MySqlValues.parameter(fitted, type);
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
