package io.changewire.jdbc;

import static io.changewire.jdbc.Dialect.join;
import static java.util.Collections.nCopies;

import io.changewire.jdbc.TargetType.Family;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MySQL's statements on rows. Many rows go in one statement, whatever the driver does with JDBC's batches. */
final class MySqlRowSql implements RowSql {
    private static final int MOST_PARTS_OF_INDEX = 16;

    private final Dialect dialect;

    MySqlRowSql(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public Sql insert(String table, List<TargetColumn> columns, List<TargetColumn> key, List<@Nullable Object[]> rows) {
        String row = "(" + String.join(",", nCopies(columns.size(), "?")) + ")";
        String text = "INSERT INTO " + dialect.table(table) + " (" + join(columns, ",", dialect::column) + ") VALUES "
                + String.join(",", nCopies(rows.size(), row));
        String update = key.isEmpty()
                ? ""
                : " ON DUPLICATE KEY UPDATE "
                        + join(columns, ",", column -> {
                            String value = "VALUES(" + dialect.column(column) + ")";
                            return dialect.column(column) + "="
                                    + (key.contains(column) ? sameKey(column, value) : value);
                        });
        return new Sql(text + update, flatten(rows));
    }

    @Override
    public Sql delete(String table, List<TargetColumn> key, List<@Nullable Object[]> keys) {
        return new Sql("DELETE FROM " + dialect.table(table) + " WHERE " + hasAny(key, keys.size()), flatten(keys));
    }

    @Override
    public Sql find(String table, List<TargetColumn> key, List<@Nullable Object[]> keys, String more) {
        return new Sql(
                "SELECT 1 FROM " + dialect.table(table) + " t WHERE (" + hasAny(key, keys.size()) + ")" + more
                        + " LIMIT 1",
                flatten(keys));
    }

    /** MariaDB's DELETE scans the whole table for an IN of several columns. */
    private String hasAny(List<TargetColumn> key, int keys) {
        return key.size() == 1
                ? dialect.column(key.get(0)) + " IN (" + String.join(",", nCopies(keys, "?")) + ")"
                : String.join(" OR ", nCopies(keys, join(key, " AND ", column -> dialect.column(column) + "=?")));
    }

    @Override
    public List<Sql> deleteEqual(String table, List<TargetColumn> columns, List<@Nullable Object[]> rows) {
        String text = "DELETE FROM " + dialect.table(table) + " WHERE " + join(columns, " AND ", this::isEqual);
        List<Sql> statements = new ArrayList<>();
        int first = 0;
        for (int next = 1; next <= rows.size(); next++) {
            if (next == rows.size() || rows.get(next) != rows.get(first)) {
                statements.add(new Sql(text + " LIMIT " + (next - first), twiceIfText(columns, rows.get(first))));
                first = next;
            }
        }
        return statements;
    }

    /** A collation can take different texts for equal, and so the wrong row would go. An index needs its comparison too. */
    private String isEqual(TargetColumn column) {
        if (column.declared().equals("json")) {
            return dialect.column(column) + " <=> CAST(? AS JSON)";
        }
        return dialect.column(column) + " <=> ?"
                + (isText(column) ? " AND " + exact(dialect.column(column)) + " <=> " + exact("?") : "");
    }

    private static List<@Nullable Object> twiceIfText(List<TargetColumn> columns, @Nullable Object[] row) {
        List<@Nullable Object> parameters = new ArrayList<>();
        for (int i = 0; i < row.length; i++) {
            parameters.addAll(nCopies(isText(columns.get(i)) ? 2 : 1, row[i]));
        }
        return parameters;
    }

    private static boolean isText(TargetColumn column) {
        return column.type().family() == Family.TEXT && !column.declared().equals("json");
    }

    private static String exact(String text) {
        return "CAST(CONVERT(" + text + " USING utf8mb4) AS BINARY)";
    }

    @Override
    public String placeholder(TargetColumn column) {
        return "?";
    }

    @Override
    public List<TargetColumn> lackingIndex(TargetTable table) {
        return table.columns().stream()
                .filter(column ->
                        table.indexes().isEmpty() && !column.declared().equals("geometry"))
                .limit(MOST_PARTS_OF_INDEX)
                .toList();
    }

    /** The drivers would move a time to the JVM's zone, and take a tinyint(1) for a boolean. */
    @Override
    public String asParameter(TargetColumn column) {
        return switch (column.type().family()) {
            case BINARY -> dialect.column(column);
            case INTEGER, DECIMAL, FLOAT, DOUBLE -> dialect.column(column) + " + 0";
            default -> "CAST(" + dialect.column(column) + " AS CHAR)";
        };
    }

    @Override
    public @Nullable String sameKey(TargetColumn column) {
        // A CHAR keeps no spaces at its end.
        return isText(column) ? sameKey(column, column.declared().startsWith("char") ? "RTRIM(?)" : "?") : null;
    }

    /** A collation can take 'a' and 'A' for one key. No function raises an error, so an overflow does: see {@link SqlErrors}. */
    private String sameKey(TargetColumn column, String value) {
        String name = dialect.column(column);
        return isText(column)
                ? "IF(" + exact(name) + " = " + exact(value) + ", " + name + ", ~0 + (LENGTH(" + name + ") + 1))"
                : value;
    }

    private static List<@Nullable Object> flatten(List<@Nullable Object[]> rows) {
        List<@Nullable Object> parameters = new ArrayList<>(rows.size() * rows.get(0).length);
        for (@Nullable Object[] row : rows) {
            Collections.addAll(parameters, row);
        }
        return parameters;
    }
}
