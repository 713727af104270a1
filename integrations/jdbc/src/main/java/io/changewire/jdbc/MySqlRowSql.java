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
    private final Dialect dialect;

    MySqlRowSql(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public Sql insert(String table, List<TargetColumn> columns, List<TargetColumn> key, List<@Nullable Object[]> rows) {
        String row = "(" + String.join(",", nCopies(columns.size(), "?")) + ")";
        String text = "INSERT INTO " + dialect.table(table) + " (" + join(columns, ",", this::name) + ") VALUES "
                + String.join(",", nCopies(rows.size(), row));
        // The key is set too, since the target can take 'a' and 'A' for the same.
        String update = key.isEmpty()
                ? ""
                : " ON DUPLICATE KEY UPDATE "
                        + join(columns, ",", column -> name(column) + "=VALUES(" + name(column) + ")");
        return new Sql(text + update, flatten(rows));
    }

    @Override
    public Sql delete(String table, List<TargetColumn> key, List<@Nullable Object[]> keys) {
        // MariaDB's DELETE scans the whole table for an IN of several columns.
        String condition = key.size() == 1
                ? name(key.get(0)) + " IN (" + String.join(",", nCopies(keys.size(), "?")) + ")"
                : String.join(" OR ", nCopies(keys.size(), join(key, " AND ", column -> name(column) + "=?")));
        return new Sql("DELETE FROM " + dialect.table(table) + " WHERE " + condition, flatten(keys));
    }

    @Override
    public List<Sql> deleteEqual(String table, List<TargetColumn> columns, List<@Nullable Object[]> rows) {
        String text = "DELETE FROM " + dialect.table(table) + " WHERE " + join(columns, " AND ", this::isEqual);
        List<Sql> statements = new ArrayList<>();
        int first = 0;
        for (int next = 1; next <= rows.size(); next++) {
            if (next == rows.size() || rows.get(next) != rows.get(first)) {
                statements.add(Sql.of(text + " LIMIT " + (next - first), rows.get(first)));
                first = next;
            }
        }
        return statements;
    }

    /** A collation can take different texts for equal, and so the wrong row would go. */
    private String isEqual(TargetColumn column) {
        if (column.declared().equals("json")) {
            return name(column) + " <=> CAST(? AS JSON)";
        }
        return column.type().family() == Family.TEXT
                ? "CAST(CONVERT(" + name(column) + " USING utf8mb4) AS BINARY) <=> CAST(? AS BINARY)"
                : name(column) + " <=> ?";
    }

    @Override
    public String placeholder(TargetColumn column) {
        return "?";
    }

    private String name(TargetColumn column) {
        return dialect.quote(column.name());
    }

    private static List<@Nullable Object> flatten(List<@Nullable Object[]> rows) {
        List<@Nullable Object> parameters = new ArrayList<>(rows.size() * rows.get(0).length);
        for (@Nullable Object[] row : rows) {
            Collections.addAll(parameters, row);
        }
        return parameters;
    }
}
