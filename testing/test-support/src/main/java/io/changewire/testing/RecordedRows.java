package io.changewire.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.TableId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table at the end of a scenario without DDL, with values of the classes that a SQL engine gives. It knows the types
 * of MySQL, and those of {@code pg-perf}.
 *
 * @param rows the values of each row, in the table's order and {@linkplain #comparable comparable}
 */
public record RecordedRows(TableId table, List<List<@Nullable Object>> rows) {
    /** Every table that the scenario wrote to. */
    public static List<RecordedRows> of(String scenario) {
        ObjectMapper json = new ObjectMapper();
        Map<TableId, JsonNode> types = new HashMap<>();
        Map<TableId, List<JsonNode>> tables = new LinkedHashMap<>();
        for (byte[] line : TestData.messages(TestData.capture(scenario, "truth.jsonl"))) {
            JsonNode change;
            try {
                change = json.readTree(line);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            TableId table = new TableId(
                    change.path("database").asText(),
                    change.path("schema").asText(),
                    change.path("table").asText());
            types.putIfAbsent(table, change.path("types"));
            List<JsonNode> rows = tables.computeIfAbsent(table, unused -> new ArrayList<>());
            rows.remove(change.path("before"));
            if (change.path("after").isObject()) {
                rows.add(change.path("after"));
            }
        }
        List<RecordedRows> all = new ArrayList<>();
        tables.forEach((table, rows) -> all.add(new RecordedRows(
                table,
                rows.stream()
                        .map(row -> typed(row, types.getOrDefault(table, row)))
                        .toList())));
        return all;
    }

    /** The name's parts, each between backticks. */
    public String sqlName() {
        return Stream.of(table.database(), table.schema(), table.name())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("`.`", "`", "`"));
    }

    /** A value that is equal to another if they differ only in the class of a number. */
    public static @Nullable Object comparable(@Nullable Object value) {
        if (value instanceof Number number) {
            return new BigDecimal(number.toString()).stripTrailingZeros();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }

    private static List<@Nullable Object> typed(JsonNode row, JsonNode types) {
        List<@Nullable Object> values = new ArrayList<>();
        row.properties()
                .forEach(cell -> values.add(
                        cell.getValue().isNull()
                                ? null
                                : comparable(parse(
                                        types.path(cell.getKey()).asText(),
                                        cell.getValue().asText()))));
        return values;
    }

    /** Table formats have no type for MySQL's TIME or for a NUMERIC without bounds, so those stay text. */
    private static Object parse(String type, String text) {
        return switch (type.replaceFirst("\\(.*", "()")) {
            case "time", "time()", "numeric", "uuid", "jsonb", "order_status", "character()", "character varying()" ->
                text;
            case "numeric()" -> new BigDecimal(text);
            case "boolean" -> text.equals("t");
            case "text[]" ->
                text.equals("{}")
                        ? List.of()
                        : Arrays.asList(text.substring(1, text.length() - 1).split(","));
            case "timestamp with time zone" ->
                OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
            case "timestamp without time zone" -> TruthValues.parse("datetime", text);
            default -> TruthValues.parse(type, text);
        };
    }
}
