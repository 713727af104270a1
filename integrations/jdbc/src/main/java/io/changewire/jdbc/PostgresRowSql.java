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
 * PostgreSQL's statements on rows. Each column's values go in one array, so a statement is the same for any number
 * of rows, and the server parses it once.
 */
final class PostgresRowSql implements RowSql {
    private final Dialect dialect;

    PostgresRowSql(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public Sql insert(String table, List<TargetColumn> columns, List<TargetColumn> key, List<@Nullable Object[]> rows) {
        String text = "INSERT INTO " + dialect.table(table) + " AS t (" + join(columns, ",", dialect::column)
                + ") OVERRIDING SYSTEM VALUE SELECT " + values(columns) + " FROM " + unnest(columns);
        if (!key.isEmpty()) {
            List<TargetColumn> others =
                    columns.stream().filter(column -> !key.contains(column)).toList();
            String set = join(others, ",", column -> dialect.column(column) + "=excluded." + dialect.column(column));
            text += " ON CONFLICT (" + join(key, ",", dialect::column) + ") DO "
                    + (others.isEmpty() ? "NOTHING" : "UPDATE SET " + set);
        }
        return new Sql(text, byColumn(columns, rows));
    }

    @Override
    public Sql delete(String table, List<TargetColumn> key, List<@Nullable Object[]> keys) {
        return new Sql("DELETE FROM " + dialect.table(table) + " t USING " + withKeys(key), byColumn(key, keys));
    }

    @Override
    public Sql find(String table, List<TargetColumn> key, List<@Nullable Object[]> keys, String more) {
        // With a LIMIT the planner would scan the table in the hope of an early row.
        return new Sql("SELECT 1 FROM " + dialect.table(table) + " t, " + withKeys(key) + more, byColumn(key, keys));
    }

    private String withKeys(List<TargetColumn> key) {
        return unnest(key) + " WHERE (" + join(key, ",", column -> "t." + dialect.column(column)) + ") = ("
                + values(key) + ")";
    }

    /** Rows are compared as text, since json and some other types have no equality. It takes one pass over the table. */
    @Override
    public List<Sql> deleteEqual(String table, List<TargetColumn> columns, List<@Nullable Object[]> rows) {
        String stored = join(columns, ",", column -> comparable("t." + dialect.column(column), column));
        String given = each(columns, i -> {
            TargetColumn column = columns.get(i);
            return comparable("CAST(" + cast("v.c" + i, column) + " AS " + column.declared() + ")", column);
        });
        String text = "DELETE FROM " + dialect.table(table) + " d USING (SELECT t.tableoid AS part, t.ctid AS place,"
                + " g.copies, row_number() OVER (PARTITION BY g.image) AS copy FROM " + dialect.table(table)
                + " t JOIN (SELECT ROW(" + given + ")::text AS image, count(*) AS copies FROM " + unnest(columns)
                + " GROUP BY 1) g ON g.image = ROW(" + stored + ")::text) f"
                + " WHERE f.copy <= f.copies AND d.tableoid = f.part AND d.ctid = f.place";
        // A plan for any number of rows would expect ten, and could compare each of them with each stored row.
        return List.of(Sql.of("SET LOCAL plan_cache_mode = force_custom_plan"), new Sql(text, byColumn(columns, rows)));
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

    @Override
    public @Nullable String sameKey(TargetColumn column) {
        return null;
    }

    /** One pass removes all rows of a statement. */
    @Override
    public List<TargetColumn> lackingIndex(TargetTable table) {
        return List.of();
    }

    @Override
    public String asParameter(TargetColumn column) {
        return dialect.column(column) + "::text";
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
        IntFunction<String> type = i -> isInteger(columns.get(i)) ? "int8" : "text";
        return "(SELECT " + each(columns, i -> "unnest(CAST(? AS " + type.apply(i) + "[])) AS c" + i) + ") v";
    }

    private static String each(List<TargetColumn> columns, IntFunction<String> text) {
        return IntStream.range(0, columns.size()).mapToObj(text).collect(Collectors.joining(","));
    }

    private static boolean isInteger(TargetColumn column) {
        return column.type().family() == Family.INTEGER;
    }

    private static List<@Nullable Object> byColumn(List<TargetColumn> columns, List<@Nullable Object[]> rows) {
        List<@Nullable Object> arrays = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            @Nullable
            Object[] values = isInteger(columns.get(column)) ? new Long[rows.size()] : new String[rows.size()];
            for (int row = 0; row < values.length; row++) {
                values[row] = rows.get(row)[column];
            }
            arrays.add(values);
        }
        return arrays;
    }
}
