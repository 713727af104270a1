package io.changewire.jdbc;

import static io.changewire.jdbc.Dialect.join;

import io.changewire.jdbc.TargetType.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's statements on rows. Each column's values go in one array of text, so a statement is the same for any number
 * of rows, and the server parses it once.
 */
final class PostgresRowSql implements RowSql {
    private final Dialect dialect;

    PostgresRowSql(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public Sql insert(String table, List<TargetColumn> columns, List<TargetColumn> key, List<@Nullable Object[]> rows) {
        String text = "INSERT INTO " + dialect.table(table) + " (" + join(columns, ",", this::name)
                + ") OVERRIDING SYSTEM VALUE SELECT " + values(columns) + " FROM " + unnest(columns);
        if (!key.isEmpty()) {
            List<TargetColumn> others =
                    columns.stream().filter(column -> !key.contains(column)).toList();
            text += " ON CONFLICT (" + join(key, ",", this::name) + ") DO "
                    + (others.isEmpty()
                            ? "NOTHING"
                            : "UPDATE SET " + join(others, ",", column -> name(column) + "=excluded." + name(column)));
        }
        return new Sql(text, byColumn(rows));
    }

    @Override
    public Sql delete(String table, List<TargetColumn> key, List<@Nullable Object[]> keys) {
        return new Sql(
                "DELETE FROM " + dialect.table(table) + " t USING " + unnest(key) + " WHERE ("
                        + join(key, ",", column -> "t." + name(column)) + ") = (" + values(key) + ")",
                byColumn(keys));
    }

    /** Rows are compared as text, since json and some other types have no equality. It takes one pass over the table. */
    @Override
    public List<Sql> deleteEqual(String table, List<TargetColumn> columns, List<@Nullable Object[]> rows) {
        String stored = join(columns, ",", column -> comparable("t." + name(column), column));
        String given = each(columns, i -> {
            TargetColumn column = columns.get(i);
            return comparable("CAST(" + cast("v.c" + i, column) + " AS " + column.declared() + ")", column);
        });
        String text = "DELETE FROM " + dialect.table(table) + " d USING (SELECT t.tableoid AS part, t.ctid AS place,"
                + " g.copies, row_number() OVER (PARTITION BY g.image) AS copy FROM " + dialect.table(table)
                + " t JOIN (SELECT ROW(" + given + ")::text AS image, count(*) AS copies FROM " + unnest(columns)
                + " GROUP BY 1) g ON g.image = ROW(" + stored + ")::text) f"
                + " WHERE f.copy <= f.copies AND d.tableoid = f.part AND d.ctid = f.place";
        return List.of(new Sql(text, byColumn(rows)));
    }

    private static String comparable(String value, TargetColumn column) {
        return column.type().family() == Family.DECIMAL ? "trim_scale(" + value + ")" : value;
    }

    @Override
    public String placeholder(TargetColumn column) {
        return column.type().name().equals("hstore")
                ? "(SELECT " + cast("p.c", column) + " FROM (SELECT CAST(? AS text) AS c) p)"
                : cast("CAST(? AS text)", column);
    }

    /** The type has no size here: a cast to a size would cut a value, where an assignment refuses it. */
    private static String cast(String text, TargetColumn column) {
        // Debezium sends an hstore as JSON.
        return column.type().name().equals("hstore")
                ? "(SELECT coalesce(hstore(array_agg(key), array_agg(value)), '') FROM json_each_text(" + text
                        + "::json) HAVING " + text + " IS NOT NULL)"
                : "CAST(" + text + " AS " + column.unsized() + ")";
    }

    private static String values(List<TargetColumn> columns) {
        return each(columns, i -> cast("v.c" + i, columns.get(i)));
    }

    /** In a select list the arrays are read side by side. In FROM, each would first be copied. */
    private static String unnest(List<TargetColumn> columns) {
        return "(SELECT " + each(columns, i -> "unnest(CAST(? AS text[])) AS c" + i) + ") v";
    }

    private static String each(List<TargetColumn> columns, IntFunction<String> text) {
        return IntStream.range(0, columns.size()).mapToObj(text).collect(Collectors.joining(","));
    }

    private String name(TargetColumn column) {
        return dialect.quote(column.name());
    }

    private static List<@Nullable Object> byColumn(List<@Nullable Object[]> rows) {
        List<@Nullable Object> arrays = new ArrayList<>();
        for (int column = 0; column < rows.get(0).length; column++) {
            @Nullable String[] values = new String[rows.size()];
            for (int row = 0; row < values.length; row++) {
                values[row] = (String) rows.get(row)[column];
            }
            arrays.add(values);
        }
        return arrays;
    }
}
