package io.changewire.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.WireMessage;
import io.changewire.testing.PostgresText;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Debezium's captures from PostgreSQL, cell by cell against what the database held and what it logged. */
class PostgresCorpusTest {
    private static final String FULL_IDENTITY = ".*[.](acct_full|keyless|toast_full|t_.*)";

    static Stream<Path> withSchemas() {
        return TestData.postgresCaptures("debezium-").stream()
                .filter(file -> !TestData.name(file).matches(".*-(noschema|keys|headers|unwrap).*"));
    }

    @ParameterizedTest
    @MethodSource("withSchemas")
    void everyValueIsTheDatabasesAndNoneIsInvented(Path capture) throws IOException {
        // A row of zeros under the full identity looks like the fillers of any other.
        assertThat(faults(capture, decode(capture, null, Map.of())))
                .allMatch(fault -> fault.matches("(acct_full|t_int|t_numeric|t_point)\\..*: absent from a delete"));
    }

    @ParameterizedTest
    @MethodSource("withSchemas")
    void everyLoggedValueIsThereOnceTheTablesWithWholeRowsAreNamed(Path capture) throws IOException {
        assertThat(faults(capture, decode(capture, null, Map.of("full-row-tables", FULL_IDENTITY))))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"json.jsonl", "json-noschema.jsonl", "avro.frames"})
    void aDeletesKeyIsTheDatabasesOrAbsentButNeverAnInventedZero(String name) throws IOException {
        Path capture = TestData.capture("pg-identity", "debezium-" + name);
        List<RowChange> rows =
                decode(capture, TestData.capture("pg-identity", "debezium-" + name.replace(".", "-keys.")), Map.of());

        assertThat(rows.stream()
                        .filter(row -> row.operation() == Operation.DELETE)
                        .filter(row -> !row.keyColumns().stream().allMatch(row.row()::isPresent)))
                .extracting(row -> row.table().name())
                .containsExactly("acct_index", "acct_index");
        assertThat(faults(capture, rows)).noneMatch(fault -> fault.endsWith("invented"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pg-identity", "pg-types", "pg-modes", "pg-perf"})
    void postgresTypesInColumnTypesGiveTheTruthWithoutASchema(String scenario) throws IOException {
        Path capture = TestData.capture(scenario, "debezium-json-noschema.jsonl");
        Map<String, String> own =
                Map.of("mood", "text", "order_status", "text", "email", "text", "price", "numeric(9,3)");
        Map<String, String> types = new HashMap<>();
        Set<String> keys = new TreeSet<>();
        for (JsonNode truth : truth(capture)) {
            String table =
                    truth.path("schema").asText() + "." + truth.path("table").asText();
            truth.path("types").properties().forEach(column -> {
                String type = column.getValue().asText();
                String element = type.replace("[]", "");
                types.put(
                        table + "." + column.getKey(),
                        own.getOrDefault(element, element) + type.substring(element.length()));
            });
            List<String> key = names(truth.path("key"));
            if (!key.isEmpty()) {
                keys.add(table + "("
                        + (truth.path("identity").asText().equals("index") ? "code" : String.join(",", key)) + ")");
            }
        }
        types.values().removeIf(type -> type.matches("pair|int4multirange|pg_lsn|sparsevec.*"));
        String columnTypes = types.entrySet().stream()
                .map(entry -> entry.getKey() + " " + entry.getValue())
                .collect(Collectors.joining(", "));
        List<RowChange> rows = decode(
                capture,
                null,
                Map.of(
                        "column-types",
                        columnTypes,
                        "table-keys",
                        String.join(",", keys),
                        "full-row-tables",
                        FULL_IDENTITY));

        // One list of types cannot follow an ALTER.
        assertThat(faults(capture, rows)).allMatch(fault -> fault.matches("(evolving.amount|t_vector.c_sparsevec):.*"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"json-unwrap-rewrite.jsonl", "avro-unwrap-rewrite.frames"})
    void rewrittenFlattenedRowsAreTheDatabasesChanges(String name) throws IOException {
        Path capture = TestData.capture("pg-modes", "debezium-" + name);

        assertThat(faults(capture, decode(capture, null, Map.of()))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "json-unwrap.jsonl,json-keys.jsonl",
        "avro-unwrap.frames,avro-keys.frames",
        "avro-unwrap.frames,json-keys.jsonl"
    })
    void flattenedRowsAndTheirTombstonesHoldTheDatabasesValues(String name, String keyName) throws IOException {
        Path capture = TestData.capture("pg-modes", "debezium-" + name);
        List<byte[]> keys = new ArrayList<>(TestData.messages(TestData.capture("pg-modes", "debezium-" + keyName)));
        // The keys were captured beside envelopes, where a delete and its tombstone have one each.
        keys.remove(4);
        Iterator<byte[]> key = keys.iterator();
        ChangeDecoder decoder = Codecs.decoder(
                "auto",
                Map.of(
                        "tombstones-as-deletes",
                        "true",
                        "schema-dir",
                        capture.resolveSibling("debezium-avro-schemas").toString()));
        List<String> faults = new ArrayList<>();
        Iterator<byte[]> value = TestData.messages(capture).iterator();

        for (JsonNode change : truth(capture)) {
            RowChange row =
                    (RowChange) decoder.decode(WireMessage.of(value.next()).withKey(key.next()))
                            .get(0);
            boolean isDelete = change.path("op").asText().equals("delete");
            assertThat(row.operation()).isEqualTo(isDelete ? Operation.DELETE : Operation.UPDATE);
            assertThat(row.table()).hasToString("public." + change.path("table").asText());
            assertThat(row.key().toMap())
                    .containsExactly(Map.entry(
                            "id",
                            change.at(isDelete ? "/before/id" : "/after/id").asInt()));
            List<String> unlogged = names(change.path("unlogged_after"));
            Cells cells = new Cells(name, change, faults);
            cells.check("before", row.before(), column -> isDelete && column.equals("id"), row.operation());
            cells.check("after", row.after(), column -> !unlogged.contains(column), row.operation());
        }
        assertThat(value).isExhausted();
        assertThat(faults).isEmpty();
    }

    private static List<RowChange> decode(Path capture, Path keys, Map<String, String> given) {
        Map<String, String> options = new HashMap<>(given);
        options.put(
                "schema-dir", capture.resolveSibling("debezium-avro-schemas").toString());
        ChangeDecoder decoder = Codecs.decoder("auto", options);
        Iterator<byte[]> key = keys == null ? null : TestData.messages(keys).iterator();
        return TestData.rows(TestData.messages(capture).stream()
                .map(value -> key == null
                        ? WireMessage.of(value)
                        : WireMessage.of(value).withKey(key.next()))
                .flatMap(message -> decoder.decode(message).stream())
                .toList());
    }

    /** The recorded changes that the capture holds, each with its table's types at that time. */
    private static List<JsonNode> truth(Path capture) throws IOException {
        String name = TestData.name(capture);
        String file = name.contains("-snapshot") ? "truth-snapshot.jsonl" : "truth.jsonl";
        ObjectMapper json = new ObjectMapper();
        Map<String, JsonNode> types = new HashMap<>();
        List<JsonNode> changes = new ArrayList<>();
        for (byte[] line : TestData.messages(TestData.capture(TestData.scenario(capture), file))) {
            ObjectNode change = (ObjectNode) json.readTree(line);
            String table = change.path("schema") + "." + change.path("table");
            change.set(
                    "types",
                    types.compute(table, (unused, known) -> change.has("types") ? change.get("types") : known));
            if (change.path("op").asText().matches("insert|update|delete")
                    && !(name.contains("-transactions")
                            && change.path("snapshot").asBoolean())) {
                changes.add(change);
            }
        }
        return changes;
    }

    private static List<String> faults(Path capture, List<RowChange> decoded) throws IOException {
        List<JsonNode> truth = truth(capture);
        List<RowChange> rows = new ArrayList<>(decoded);
        // A snapshot has its own order of tables and rows.
        int copied = (int) rows.stream().filter(RowChange::isSnapshot).count();
        truth.subList(0, copied)
                .sort(Comparator.comparing(it ->
                        it.path("table").asText() + " " + it.at("/after/id").asText()));
        rows.subList(0, copied)
                .sort(Comparator.comparing(
                        it -> it.table().name() + " " + it.row().getInt("id")));
        if (capture.endsWith("pg-perf/debezium-json.jsonl.gz")) {
            truth = truth.subList(0, rows.size());
        }
        List<String> faults = new ArrayList<>();
        Iterator<RowChange> next = rows.iterator();
        for (JsonNode change : truth) {
            RowChange first = next.next();
            // Debezium sends a change of the identity as a delete and an insert.
            boolean split = change.path("op").asText().equals("update") && first.operation() == Operation.DELETE;
            RowChange last = split ? next.next() : first;
            assertThat(last.operation().name())
                    .isEqualToIgnoringCase(split ? "insert" : change.path("op").asText());
            assertThat(last.table())
                    .isEqualTo(new TableId(
                            change.path("database").asText(),
                            change.path("schema").asText(),
                            change.path("table").asText()));
            Cells cells = new Cells(TestData.name(capture), change, faults);
            List<String> logged = names(change.path("logged_before"));
            List<String> unlogged = names(change.path("unlogged_after"));
            cells.check("before", first.before(), logged::contains, first.operation());
            cells.check("after", last.after(), column -> !unlogged.contains(column), last.operation());
        }
        assertThat(next).isExhausted();
        return faults;
    }

    private static List<String> names(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    private record Cells(String capture, JsonNode truth, List<String> faults) {
        void check(String image, RowImage row, Predicate<String> isLogged, Operation operation) {
            truth.path(image).properties().forEach(cell -> {
                String column = cell.getKey();
                String where = truth.path("table").asText() + "." + column;
                String text = cell.getValue().textValue();
                boolean isTold =
                        isLogged.test(column) || truth.path("identity").asText().equals("full");
                if (row == null || !row.isPresent(column)) {
                    if (isLogged.test(column) && !where.matches("t_unknown.c_(pair|multirange|lsn)")) {
                        faults.add(where + ": absent from " + (operation == Operation.DELETE ? "a delete" : image));
                    }
                    return;
                }
                try {
                    Object value = row.get(column);
                    String type = truth.path("types").path(column).asText();
                    if (isDebeziumsLoss(where, text, value, isTold || image.equals("before"))) {
                        return;
                    }
                    if (!isTold) {
                        faults.add(where + ": invented");
                    } else if (!PostgresText.spells(type, text, value)) {
                        faults.add(where + ": " + text + " became " + row.getString(column));
                    }
                } catch (DecodeException | ClassCastException | NumberFormatException e) {
                    faults.add(where + ": " + e.getMessage());
                }
            });
        }

        /** The losses that the manual lists. */
        private boolean isDebeziumsLoss(String where, String text, Object value, boolean isTold) {
            if (!isTold) {
                return value == null
                        && (where.matches("toast_other.(a_numeric|a_double|c_vector|c_geometry)")
                                || (where.equals("item.raw") && capture.contains("-strings")));
            }
            if (text == null) {
                return where.startsWith("t_default.") && !capture.contains("-keepnulls");
            }
            return (value == null
                            && where.matches("(t_numeric_special|special)\\..*")
                            && text.matches("NaN|-?Infinity"))
                    || (value == null && where.equals("t_array.a_mood") && text.contains("NULL"))
                    || text.startsWith("{{")
                    || (capture.contains("-time-connect") && text.matches(".*:\\d\\d\\.\\d{6}"))
                    || (capture.contains("-time-isostring") && text.equals("24:00:00"));
        }
    }
}
