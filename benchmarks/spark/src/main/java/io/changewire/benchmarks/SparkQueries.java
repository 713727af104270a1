package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import io.changewire.testing.RecordedChange;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Pairs of queries that give the same rows from a scenario's view {@code messages}. */
final class SparkQueries {
    /** Spark's type of each column, from the database's own record of its types. */
    private final Map<String, String> types = new LinkedHashMap<>();

    SparkQueries(String scenario) {
        requireNonNull(RecordedChange.all(scenario).get(0).types())
                .forEach((name, type) -> types.put(name, sparkType(type)));
    }

    private static String sparkType(String mysql) {
        boolean unsigned = mysql.contains("unsigned");
        return switch (mysql.replaceFirst("[( ].*", "")) {
            case "bigint" -> unsigned ? "DECIMAL(20,0)" : "BIGINT";
            case "int" -> unsigned ? "BIGINT" : "INT";
            case "tinyint" -> "TINYINT";
            case "timestamp" -> "TIMESTAMP";
            case "datetime" -> "TIMESTAMP_NTZ";
            case "varchar", "text" -> "STRING";
            default -> mysql;
        };
    }

    String fromCdc() {
        return "SELECT op, database, `table`, before, after" + changes();
    }

    /** {@code old} must be maps: in a struct, "was NULL" and "unchanged" look the same. */
    String fromJson() {
        String old = "if(map_contains_key(old, '%1$s'), old['%1$s'], data.%1$s)";
        return """
                SELECT lower(type) AS op, database, `table`,
                       CASE type WHEN 'UPDATE' THEN struct(%1$s) WHEN 'DELETE' THEN struct(%2$s) END AS before,
                       if(type = 'DELETE', NULL, struct(%2$s)) AS after
                FROM (SELECT m.type, m.database, m.table, data, m.old[i] AS old
                      FROM (%3$s) LATERAL VIEW posexplode_outer(m.data) AS i, data)
                WHERE data IS NOT NULL""".formatted(casts(old), casts("data.%s"), parsed(", old ARRAY<MAP<STRING, STRING>>"));
    }

    /** The new row, or the deleted one. {@code from_cdc} converts the before-image all the same. */
    String oneImageFromCdc() {
        return "SELECT op, database, `table`, coalesce(after, before) AS row" + changes();
    }

    String oneImageFromJson() {
        return """
                SELECT lower(m.type) AS op, m.database, m.table, struct(%s) AS row
                FROM (%s) LATERAL VIEW OUTER explode(m.data) AS data
                WHERE data IS NOT NULL""".formatted(casts("data.%s"), parsed(""));
    }

    private String changes() {
        return " FROM messages LATERAL VIEW from_cdc(value, 'canal-json', '" + each((name, type) -> name + " " + type)
                + "', map('time-zone', 'UTC')) change";
    }

    /** The peer's explodes are outer, which is its fastest form: before an inner one Spark may parse again to filter. */
    private String parsed(String more) {
        return "SELECT from_json(string(value), 'type STRING, database STRING, `table` STRING, data ARRAY<STRUCT<"
                + each((name, type) -> name + ": STRING") + ">>" + more + "') AS m FROM messages";
    }

    private String casts(String text) {
        return each((name, type) -> "CAST(" + text.formatted(name) + " AS " + type + ") AS " + name);
    }

    private String each(BiFunction<String, String, String> column) {
        return types.entrySet().stream()
                .map(entry -> column.apply(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining(", "));
    }
}
