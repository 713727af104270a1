package io.changewire.jdbc;

import io.changewire.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What differs between the targets, apart from their statements on {@linkplain #rows() rows} and {@linkplain #ddl() tables}. */
interface Dialect {
    /** Gives a new connection the settings that the dialect relies on. */
    static Dialect setUp(Connection connection) throws SQLException {
        return switch (Product.of(connection)) {
            case MYSQL -> MySqlDialect.setUp(connection);
            case POSTGRESQL -> PostgresDialect.setUp(connection);
            case OTHER -> throw new JdbcSinkException("The target must be MySQL, MariaDB or PostgreSQL");
        };
    }

    /** A column's name in SQL. */
    String quote(String name);

    /** A table's name in SQL. */
    String table(String name);

    /** A table's name as the database keeps it, so that two spellings of one table are equal. */
    String tableName(String name);

    /** Whether the database keeps this name whole. */
    boolean takesName(String name);

    /** The table of this name in the connection's own schema; null if there is none. */
    @Nullable
    TargetTable describe(Connection connection, String table) throws SQLException;

    /** A value as a parameter for a column. If the column cannot hold it, that is a DecodeException. */
    Object parameter(Object value, ColumnType type, TargetType target);

    /** Whether one statement can carry these parameters. MySQL would hang up, which looks like an outage. */
    boolean takesRow(@Nullable Object[] parameters);

    /** Whether DDL commits the transaction that it is in. */
    boolean ddlCommits();

    /** Waits until no other session changes tables, and keeps the others waiting until {@link #unlock} or the commit. */
    void lock(Connection connection) throws SQLException;

    void unlock(Connection connection) throws SQLException;

    RowSql rows();

    TableSql ddl();

    default String column(TargetColumn column) {
        return quote(column.name());
    }

    default Sql alter(String table, String clauses) {
        return Sql.of("ALTER TABLE " + table(table) + " " + clauses);
    }

    default Sql drop(TargetTable table) {
        return Sql.of("DROP TABLE " + table(table.name()));
    }

    /** MySQL's TRUNCATE would commit, and PostgreSQL's refuses a table that another refers to. */
    default Sql clear(TargetTable table) {
        return Sql.of("DELETE FROM " + table(table.name()));
    }

    /** Sets a column to a parameter, or compares the two. */
    default String assignment(TargetColumn column) {
        return column(column) + " = " + rows().placeholder(column);
    }

    /** Call it when a table has been renamed. */
    default void forgetNames() {}

    static <T> String join(List<T> items, String separator, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(separator));
    }
}
