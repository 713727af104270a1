package io.changewire.benchmarks;

import io.changewire.Column;
import io.changewire.ColumnType.Kind;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.avro.Schema;

/**
 * Queries on the view {@code messages} of one table. Each peer's gives the same rows as ours. The peers' explodes are
 * outer, which is their fastest form: before an inner one Spark may parse again to filter.
 */
final class SparkQueries {
    private static final String TEXTS = "MAP<STRING, STRING>";
    private static final String DEBEZIUMS_OP =
            "CASE m.op WHEN 'u' THEN 'update' WHEN 'd' THEN 'delete' ELSE 'insert' END AS op, m.source.db, m.source.table";
    /** A decimal from its bytes in two's complement and its scale, for which Spark has no function. */
    private static final String FROM_BYTES = """
            (CAST(conv(hex(%1$s), 16, 10) AS BIGINT) - if(%1$s >= X'80', shiftleft(1L, 8 * length(%1$s)), 0)) * 1E-%2$sBD""";

    private final List<Column> columns;

    private final String hashed;

    SparkQueries(List<Column> columns) {
        this(columns, "");
    }

    private SparkQueries(List<Column> columns, String hashed) {
        this.columns = columns;
        this.hashed = hashed;
    }

    /** The peers leave a column out by not naming it, and hash another with a UDF, since Spark has no HMAC. */
    SparkQueries hiding(String excluded, String toHash) {
        return new SparkQueries(
                columns.stream()
                        .filter(column -> !column.name().equals(excluded))
                        .toList(),
                toHash);
    }

    String fromCdc(String selected, String format, Map<String, String> options) {
        return "SELECT %s FROM messages LATERAL VIEW from_cdc(value, '%s', '%s', %s) change"
                .formatted(selected, format, each(column -> name(column) + " " + type(column)), map(options));
    }

    static String cdcEvents(String format, Map<String, String> options) {
        return """
                SELECT op, database, `table`, before, after
                FROM messages LATERAL VIEW inline(cdc_events(value, '%s', %s)) event
                WHERE kind = 'row'""".formatted(format, map(options));
    }

    /** For the option {@code column-types}. */
    String mysqlTypes() {
        return each(column -> name(column) + " " + column.type().declared());
    }

    /** {@code old} must be maps: in a struct, "was NULL" and "unchanged" look the same. */
    String canalJson() {
        return withOld(canalRows(struct(column -> "STRING")), "UPDATE", "DELETE");
    }

    String canalJsonsNewImage() {
        return """
                SELECT lower(m.type) AS op, m.database, m.table, %s AS row
                FROM (%s) LATERAL VIEW OUTER explode(m.data) AS data
                WHERE data IS NOT NULL""".formatted(
                        casts(column -> "data." + name(column)),
                        parsed("type STRING, database STRING, `table` STRING, data ARRAY<%s>"
                                .formatted(struct(column -> "STRING"))));
    }

    static String canalJsonAsMaps() {
        return """
                SELECT lower(type), database, `table`,
                       CASE type WHEN 'UPDATE' THEN map_concat(data, old) WHEN 'DELETE' THEN data END,
                       if(type = 'DELETE', NULL, data)
                FROM (%s)""".formatted(canalRows(TEXTS));
    }

    private static String canalRows(String row) {
        return """
                SELECT m.type, m.database, m.table, data, m.old[i] AS old
                FROM (%s) LATERAL VIEW posexplode_outer(m.data) AS i, data
                WHERE data IS NOT NULL""".formatted(parsed(
                "type STRING, database STRING, `table` STRING, data ARRAY<%s>, old ARRAY<%s>".formatted(row, TEXTS)));
    }

    /** Each key's last row as text, for {@link #netChanges}. It ignores changes of key, which the captures do not have. */
    String latestCanalRows() {
        return latestCanalRows(struct(column -> "STRING"));
    }

    static String latestCanalRowsAsMaps() {
        return latestCanalRows(TEXTS);
    }

    private static String latestCanalRows(String row) {
        return """
                SELECT name, type, data FROM (
                  SELECT m.table AS name, m.type, data,
                         row_number() OVER (PARTITION BY m.table, data.id ORDER BY offset DESC, i DESC) AS place
                  FROM (SELECT offset, from_json(string(value), 'type STRING, `table` STRING, data ARRAY<%s>') AS m
                        FROM messages)
                  LATERAL VIEW posexplode_outer(m.data) AS i, data
                  WHERE data IS NOT NULL)
                WHERE place = 1""".formatted(row);
    }

    /** Casts only the rows that are left after the window. */
    String netChanges(String latest) {
        return """
                SELECT if(type = 'DELETE', 'delete', 'put') AS op, CAST(data.id AS %s) AS id,
                       if(type = 'DELETE', NULL, %s) AS row
                FROM %s""".formatted(type(columns.get(0)), casts(column -> "data." + name(column)), latest);
    }

    String maxwell() {
        String envelope = "type STRING, database STRING, `table` STRING, data %s, old %s";
        return withOld(
                "SELECT m.* FROM (" + parsed(envelope.formatted(struct(SparkQueries::plainType), TEXTS)) + ")",
                "update",
                "delete");
    }

    private String withOld(String rows, String update, String delete) {
        String row = casts(column -> "data." + name(column));
        String old =
                casts(column -> "if(map_contains_key(old, '%1$s'), CAST(old['%1$s'] AS %2$s), CAST(data.%3$s AS %2$s))"
                        .formatted(column.name(), type(column), name(column)));
        return """
                SELECT lower(type) AS op, database, `table`,
                       CASE type WHEN '%1$s' THEN %3$s WHEN '%2$s' THEN %4$s END AS before,
                       if(type = '%2$s', NULL, %4$s) AS after
                FROM (%5$s)""".formatted(update, delete, old, row, rows);
    }

    String ogg() {
        String envelope = "`table` STRING, op_type STRING, before %1$s, after %1$s";
        return """
                SELECT CASE m.op_type WHEN 'U' THEN 'update' WHEN 'D' THEN 'delete' ELSE 'insert' END,
                       substring_index(m.table, '.', 1), substring_index(m.table, '.', -1), %s
                FROM (%s)""".formatted(
                        images((image, column) -> image + "." + name(column)),
                        parsed(envelope.formatted(struct(SparkQueries::plainType))));
    }

    String dms() {
        String envelope =
                "data %1$s, `before-image` %1$s, metadata STRUCT<operation: STRING, `schema-name`: STRING, `table-name`: STRING>";
        return """
                SELECT m.operation, m.`schema-name`, m.`table-name`, %s
                FROM (SELECT struct(m.metadata.*, if(m.metadata.operation = 'delete', m.data, m.`before-image`) AS before,
                                    if(m.metadata.operation = 'delete', NULL, m.data) AS after) AS m
                      FROM (%s))""".formatted(
                        images((image, column) -> image + "." + name(column)),
                        parsed(envelope.formatted(struct(SparkQueries::plainType))));
    }

    String canalProtobuf() {
        return "SELECT m.op, m.database, m.table, %s FROM (%s)"
                .formatted(images((image, column) -> image + "[" + columns.indexOf(column) + "]"), udf("canal_rows"));
    }

    static String canalProtobufAsMaps() {
        return "SELECT m.* FROM (" + udf("canal_maps") + ")";
    }

    private static String udf(String name) {
        return "SELECT m FROM messages LATERAL VIEW OUTER explode(" + name + "(value)) AS m WHERE m IS NOT NULL";
    }

    String debeziumJson() {
        return debezium("SELECT m.payload AS m FROM (%s)"
                .formatted(parsed("payload STRUCT<" + envelope(struct(SparkQueries::debeziumsType)) + ">")));
    }

    String bareDebeziumJson() {
        return debezium(parsed(envelope(struct(SparkQueries::debeziumsType))));
    }

    static String bareDebeziumJsonAsMaps() {
        return "SELECT %s, m.before, m.after FROM (%s)".formatted(DEBEZIUMS_OP, parsed(envelope(TEXTS)));
    }

    private static String envelope(String image) {
        return "op STRING, source STRUCT<db: STRING, `table`: STRING>, before %1$s, after %1$s".formatted(image);
    }

    private String debezium(String envelopes) {
        ImageValue value = (image, column) -> (column.type().kind() == Kind.DECIMAL
                        ? FROM_BYTES
                        : debeziumsTime(column))
                .formatted(image + "." + name(column), column.type().scale().orElse(0));
        return "SELECT %s, %s FROM (%s)".formatted(DEBEZIUMS_OP, images(value), envelopes);
    }

    /** The peer drops Confluent's five bytes, and is given the one schema. */
    String debeziumAvro(String schema) {
        return "SELECT %s, %s FROM (SELECT from_avro(substring(value, 6), r'%s', map()) AS m FROM messages)"
                .formatted(
                        DEBEZIUMS_OP,
                        images((image, column) -> debeziumsTime(column).formatted(image + "." + name(column))),
                        schema);
    }

    /** Avro forbids some names, so the schema's fields go by their place. */
    String avro(String schema) {
        List<Schema.Field> fields = new Schema.Parser().parse(schema).getFields();
        return "SELECT %s FROM (SELECT from_avro(value, r'%s', map()) AS m FROM messages)"
                .formatted(
                        casts(column ->
                                "m." + fields.get(columns.indexOf(column)).name()),
                        schema);
    }

    private static String parsed(String schema) {
        return "SELECT from_json(string(value), '" + schema + "') AS m FROM messages";
    }

    private String images(ImageValue value) {
        Function<String, String> image = name -> "if(m.%1$s IS NULL, NULL, %2$s) AS %1$s"
                .formatted(name, casts(column -> value.of("m." + name, column)));
        return image.apply("before") + ", " + image.apply("after");
    }

    private String casts(Function<Column, String> value) {
        return "struct("
                + each(it -> "%s(CAST(%s AS %s)) AS %s"
                        .formatted(it.name().equals(hashed) ? "hmac" : "", value.apply(it), type(it), name(it)))
                + ")";
    }

    private String struct(Function<Column, String> type) {
        return "STRUCT<" + each(column -> name(column) + ": " + type.apply(column)) + ">";
    }

    private String each(Function<Column, String> text) {
        return columns.stream().map(text).collect(Collectors.joining(", "));
    }

    private static String map(Map<String, String> options) {
        return options.entrySet().stream()
                .map(option -> "'" + option.getKey() + "', r'" + option.getValue() + "'")
                .collect(Collectors.joining(", ", "map(", ")"));
    }

    private static String name(Column column) {
        return "`" + column.name() + "`";
    }

    private static String type(Column column) {
        String mysql = column.type().declared();
        boolean unsigned = mysql.contains("unsigned");
        return switch (mysql.replaceFirst("[( ].*", "")) {
            case "bigint" -> unsigned ? "DECIMAL(20,0)" : "BIGINT";
            case "int" -> unsigned ? "BIGINT" : "INT";
            case "tinyint" -> "TINYINT";
            case "timestamp" -> "TIMESTAMP";
            case "datetime" -> "TIMESTAMP_NTZ";
            case "varchar", "text", "mediumtext" -> "STRING";
            default -> mysql;
        };
    }

    /** Numbers are parsed as such, and dates are cast from their text. */
    private static String plainType(Column column) {
        return column.type().kind().hasDate() ? "STRING" : type(column);
    }

    private static String debeziumsType(Column column) {
        return switch (column.type().kind()) {
            case DECIMAL -> "BINARY";
            case BIG_INTEGER, DATETIME -> "BIGINT";
            case DATE -> "INT";
            default -> plainType(column);
        };
    }

    private static String debeziumsTime(Column column) {
        return switch (column.type().kind()) {
            case DATETIME -> "timestamp_millis(%s)";
            case DATE -> "date_from_unix_date(%s)";
            default -> "%s";
        };
    }

    private interface ImageValue {
        String of(String image, Column column);
    }
}
