package io.changewire.testing.flink;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.testing.TestData;
import io.changewire.testing.TruthValues;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A scenario's tables at its end, as the database recorded them, in a form to compare a lakehouse's rows with. */
public final class TrueTables {
    private TrueTables() {}

    /** The sorted rows of each table that has a key, by {@code database.table} or {@code database_schema.table}. */
    public static Map<String, List<String>> of(String... scenarios) throws IOException {
        ObjectMapper json = new ObjectMapper();
        Map<String, Map<List<JsonNode>, String>> tables = new TreeMap<>();
        Map<String, JsonNode> types = new HashMap<>();
        for (String scenario : scenarios) {
            for (byte[] line : TestData.messages(TestData.capture(scenario, "truth.jsonl"))) {
                JsonNode change = json.readTree(line);
                boolean isPostgres = change.has("schema");
                String table = change.path("database").asText()
                        + (isPostgres ? "_" + change.path("schema").asText() : "") + "."
                        + change.path("table").asText();
                if (change.has("types")) {
                    types.put(table, change.get("types"));
                }
                if (change.path("key").isEmpty()) {
                    continue;
                }
                Map<List<JsonNode>, String> rows = tables.computeIfAbsent(table, name -> new HashMap<>());
                rows.remove(key(change, "before"));
                if (change.hasNonNull("after")) {
                    rows.put(
                            key(change, "after"),
                            row(change.get("after"), requireNonNull(types.get(table)), isPostgres));
                }
            }
        }
        Map<String, List<String>> sorted = new TreeMap<>();
        tables.forEach((table, rows) ->
                sorted.put(table, rows.values().stream().sorted().toList()));
        return sorted;
    }

    private static List<JsonNode> key(JsonNode change, String image) {
        List<JsonNode> key = new ArrayList<>();
        change.path("key").forEach(column -> key.add(change.path(image).path(column.asText())));
        return key;
    }

    private static String row(JsonNode image, JsonNode types, boolean isPostgres) {
        Map<String, @Nullable Object> row = new HashMap<>();
        image.properties().forEach(cell -> {
            String type = types.path(cell.getKey()).asText();
            String text = cell.getValue().textValue();
            row.put(cell.getKey(), text == null ? null : isPostgres ? ofPostgres(type, text) : ofMySql(type, text));
        });
        return text(row);
    }

    private static Object ofMySql(String type, String text) {
        return type.matches("time(\\(\\d\\))?") ? text : TruthValues.parse(type, text);
    }

    private static Object ofPostgres(String type, String text) {
        return switch (type) {
            case "boolean" -> text.equals("t");
            case "timestamp with time zone" ->
                Instant.parse(text.replace(' ', 'T').replace("+00", "Z"));
            case "timestamp without time zone" -> TruthValues.parse("datetime", text);
            case "text[]" -> List.of(text.substring(1, text.length() - 1).split(",", -1));
            default -> text;
        };
    }

    /** A row of the JDK's values, such as {@code LocalDateTime}, {@code Instant}, {@code byte[]} and {@code List}. */
    public static String text(Map<String, @Nullable Object> row) {
        Map<String, String> cells = new TreeMap<>();
        row.forEach((column, value) -> cells.put(
                column,
                value == null
                        ? "NULL"
                        : value instanceof byte[] bytes
                                ? HexFormat.of().formatHex(bytes)
                                : value instanceof BigDecimal number ? number.toPlainString() : value.toString()));
        return cells.toString();
    }
}
