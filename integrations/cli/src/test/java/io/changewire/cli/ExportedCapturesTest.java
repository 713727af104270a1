package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB reads, in each capture's export, the rows that the database recorded. */
class ExportedCapturesTest {
    /** The columns with zero dates, infinite ones or a NaN, which only text holds. */
    private static final String TEXT_COLUMNS = "odd_date.*, special.*, t_date.*, t_timestamp*.*, t_numeric_special.*";

    /** For the captures whose paths start so, the columns that the producer changes. The manual lists these losses. */
    private static final Map<String, String> LOSSES = Map.of(
            "odd-values/canal", "odd_charset.(g|gt|l|lt)",
            "odd-values/debezium", "odd_date.(d|dt|dt6|ts|ts3|y)",
            "odd-values/maxwell", "odd_date.(d|dt|dt6|y)|odd_enum.e",
            "timezone/maxwell", "moment.t",
            "timezone/canal", "moment.ts6",
            "updates/debezium-avro", "Order Book.(a.b|first name|say.q|价格)",
            "types/debezium", "t_int.c_big(int_u|_zerofill)|t_enum.c_enum_odd",
            "types/maxwell",
                    "t_int.c_(big_)?zerofill|t_bit.c_bit(32|64)|t_time.c_time[36]?|t_enum.*_odd|t_json.c_json|t_geo.*",
            "pg-",
                    "toast_other.*|special.(price|ratio)|t_numeric_special.*|t_default.*|t_unknown.*|t_array.a_(mood|free)");

    /** PostgreSQL has a notation of its own for these, so a test below spells some out. */
    private static final String OWN_NOTATION =
            "(bytea|jsonb|text|boolean|double precision|timestamp.*)\\[]|hstore|bit.*|interval|time with time zone|geo.*"
                    + "|point|box|.*vec.*";

    /** One has a column renamed without DDL, and the other's deletes do not hold its primary key. */
    private static final String UNTOLD_TABLES = "pg_identity.*[.](evolving|acct_index)";

    @TempDir
    Path folder;

    static Stream<Path> captures() {
        return Stream.concat(
                        TestData.captures(
                                "canal-protobuf.", "canal-json.", "debezium-json.", "debezium-avro.", "maxwell-json.")
                                .stream(),
                        TestData.postgresCaptures("debezium-json.", "debezium-avro.").stream())
                // One list of types cannot follow an ALTER.
                .filter(capture -> !capture.endsWith("ddl/maxwell-json.jsonl"));
    }

    static Stream<Path> smallCaptures() {
        return captures().filter(capture -> !TestData.scenario(capture).contains("perf"));
    }

    static Stream<Path> largeCaptures() {
        return captures()
                .filter(capture -> TestData.scenario(capture).contains("perf"))
                // It holds only the first few changes.
                .filter(capture -> !capture.endsWith("pg-perf/debezium-json.jsonl.gz"));
    }

    @ParameterizedTest
    @MethodSource("smallCaptures")
    void theChangeLogHoldsEachNewRowOfTheDatabase(Path capture) throws IOException {
        export(capture);
        Set<String> faults = new TreeSet<>();

        newRowsByTable(capture).forEach((table, changes) -> {
            List<Map<String, ExportedCell>> rows = filesOf(table).stream()
                    .flatMap(file -> ExportedCell.rowsOf(file).stream())
                    .filter(row -> !row.get("_op").text().equals("delete"))
                    .sorted(Comparator.comparing(
                            row -> Long.valueOf(row.get("_seq").text())))
                    .toList();
            assertThat(rows).as(table).hasSameSizeAs(changes);
            for (int i = 0; i < rows.size(); i++) {
                faults.addAll(faultsOf(changes.get(i), rows.get(i), capture));
            }
        });

        assertThat(faults).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("smallCapturesThatTellTheirTables")
    void theLatestRowsAreTheDatabases(Path capture) {
        Map<String, List<JsonNode>> tables = changesByTable(capture);
        tables.keySet().removeIf(table -> table.matches(UNTOLD_TABLES));
        export(
                capture,
                "--latest",
                "--exclude-tables=" + UNTOLD_TABLES,
                "-otable-keys=" + keys(tables),
                "-ofull-row-tables=.*[.](acct_full|keyless|toast_full|t_.*)");
        Set<String> faults = new TreeSet<>();

        tables.forEach((table, changes) -> {
            List<JsonNode> expected = lastChangeOfEachRow(changes);
            List<Map<String, ExportedCell>> rows =
                    new ArrayList<>(ExportedCell.rowsOf(folder.resolve(table + ".parquet")));
            assertThat(rows).as(table).hasSameSizeAs(expected);
            for (JsonNode change : expected) {
                Map.Entry<String, JsonNode> first =
                        change.path("after").properties().iterator().next();
                int match = IntStream.range(0, rows.size())
                        .filter(row -> Objects.equals(
                                rows.get(row).get(first.getKey()).text(),
                                first.getValue().textValue()))
                        .filter(row -> faultsOf(change, rows.get(row), capture).isEmpty())
                        .findFirst()
                        .orElse(0);
                faults.addAll(faultsOf(change, rows.remove(match), capture));
            }
        });

        assertThat(faults).isEmpty();
    }

    static Stream<Path> smallCapturesThatTellTheirTables() {
        // The scenario ddl drops its tables, and Canal's JSON leaves the key out of a minimal update.
        return smallCaptures()
                .filter(capture -> !TestData.scenario(capture).equals("ddl"))
                .filter(capture -> !capture.endsWith("minimal-image/canal-json.jsonl"));
    }

    private static List<JsonNode> lastChangeOfEachRow(List<JsonNode> changes) {
        List<JsonNode> live = new ArrayList<>();
        for (JsonNode change : changes) {
            if (change.path("op").asText().equals("truncate")) {
                live.clear();
            }
            live.stream()
                    .filter(last -> last.path("after").equals(change.path("before")))
                    .findFirst()
                    .ifPresent(live::remove);
            if (change.path("after").isObject()) {
                live.add(change);
            }
        }
        return live;
    }

    private static String keys(Map<String, List<JsonNode>> tables) {
        return tables.values().stream()
                .map(changes -> changes.get(0))
                .filter(first -> !first.path("key").isEmpty())
                .map(first -> first.path("key")
                        .valueStream()
                        .map(JsonNode::asText)
                        .collect(Collectors.joining(
                                "`,`", "`" + first.path("table").asText() + "`(`", "`)")))
                .distinct()
                .collect(Collectors.joining(","));
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("largeCaptures")
    void soDoesThatOfALargeCapture(Path capture) throws IOException {
        theChangeLogHoldsEachNewRowOfTheDatabase(capture);
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("largeCaptures")
    void soAreThoseOfALargeCapture(Path capture) {
        theLatestRowsAreTheDatabases(capture);
    }

    @ParameterizedTest
    @ValueSource(strings = {"debezium-json.jsonl", "debezium-avro.frames"})
    void postgresOwnTypesAreValuesThatDuckDbCanUse(String name) throws IOException {
        export(TestData.capture("pg-types", name));
        String first = "SELECT %s FROM '" + folder + "/pg_types.public.%s.1.parquet' WHERE id = %d LIMIT 1";

        assertThat(DuckDb.lines(first.formatted(
                        "a_text[4], a_bool, a_double[2], a_tstz[1], a_jsonb[1] ->> 'a', a_bytea[1]", "t_array", 1)))
                .containsExactly("q\"r | [true, false] | 1e+300 | 2024-02-29 10:34:56.123456+00 | 1 | \\x00\\xFF");
        assertThat(DuckDb.lines(first.formatted("a_int, a_bool, a_double", "t_array", 3)))
                .containsExactly("[1, NULL] | [NULL, true] | [NULL, nan]");
        assertThat(DuckDb.lines(first.formatted("to_microseconds(c_interval)", "t_interval", 2)))
                .containsExactly("26:03:04.000005");
        assertThat(DuckDb.lines(first.formatted("c_vector, c_sparsevec.dimensions", "t_vector", 1)))
                .containsExactly("[1.0, 0.1, -3.5] | 6");
    }

    private static boolean isLoss(Path capture, String fault) {
        return LOSSES.entrySet().stream()
                .anyMatch(loss ->
                        (TestData.scenario(capture) + "/" + TestData.name(capture)).matches(loss.getKey() + ".*")
                                && fault.matches("(?s)(" + loss.getValue() + "): .*"));
    }

    private void export(Path capture, String... flags) {
        List<Object> args = new ArrayList<>(List.of("export", "--out", folder, capture));
        Map<String, String> options = new HashMap<>(TestData.options(capture));
        options.put("text-columns", TEXT_COLUMNS);
        options.put("repeated-times", "earlier");
        if (TestData.name(capture).contains("avro")) {
            options.put(
                    "schema-dir",
                    capture.resolveSibling("debezium-avro-schemas").toString());
        }
        if (TestData.name(capture).contains("maxwell")) {
            options.put("column-types", columnTypes(capture));
            // Maxwell sends values that these columns' types cannot hold.
            options.put(
                    "exclude-columns",
                    "t_int.*zerofill, t_bit.c_bit32, t_bit.c_bit64, t_enum.*_odd, t_geo.c_*, c_json");
        }
        options.forEach((key, value) -> args.addAll(List.of("-o", key + "=" + value)));
        args.addAll(List.of(flags));
        Run run = Run.of(args.toArray());
        assertThat(run.status()).as(run.err()).isZero();
    }

    private static String columnTypes(Path capture) {
        return newRowsByTable(capture).values().stream()
                .map(changes -> changes.get(0))
                .flatMap(first -> first.path("types")
                        .propertyStream()
                        .map(column -> "`%s`.`%s` %s"
                                .formatted(
                                        first.path("table").asText(),
                                        column.getKey(),
                                        column.getValue().asText())))
                .collect(Collectors.joining(", "));
    }

    private List<Path> filesOf(String table) {
        return Stream.iterate(1, number -> number + 1)
                .map(number -> folder.resolve(table + "." + number + ".parquet"))
                .takeWhile(Files::exists)
                .toList();
    }

    private static Map<String, List<JsonNode>> newRowsByTable(Path capture) {
        Map<String, List<JsonNode>> tables = changesByTable(capture);
        tables.values()
                .forEach(changes ->
                        changes.removeIf(change -> !change.path("after").isObject()));
        return tables;
    }

    /** The recorded changes, each with its table's types at that time. */
    private static Map<String, List<JsonNode>> changesByTable(Path capture) {
        Map<String, List<JsonNode>> tables = new TreeMap<>();
        Map<String, JsonNode> types = new HashMap<>();
        for (byte[] line : TestData.messages(TestData.capture(TestData.scenario(capture), "truth.jsonl"))) {
            ObjectNode change = (ObjectNode) Samples.parse(new String(line, UTF_8));
            String table = change.path("database").asText()
                    + (change.has("schema") ? "." + change.path("schema").asText() : "")
                    + "." + change.path("table").asText();
            if (change.has("table")) {
                change.set("types", types.merge(table, change.path("types"), (old, own) -> own.isObject() ? own : old));
                tables.computeIfAbsent(table, unused -> new ArrayList<>()).add(change);
            }
        }
        return tables;
    }

    private static List<String> faultsOf(JsonNode change, Map<String, ExportedCell> row, Path capture) {
        List<String> faults = new ArrayList<>();
        boolean isLog = row.containsKey("_absent");
        List<String> absent = isLog ? List.of(row.get("_absent").text().split(",")) : List.of();
        for (Map.Entry<String, JsonNode> truth : change.path("after").properties()) {
            String column = truth.getKey();
            String where = change.path("table").asText() + "." + column + ": ";
            ExportedCell cell = row.get(column);
            String type = change.path("types").path(column).asText();
            String text = truth.getValue().textValue();
            boolean hasOwnNotation = change.has("schema")
                    && text != null
                    && (type.matches(OWN_NOTATION) || text.endsWith(" BC") || text.startsWith("{{"));
            if (cell == null || absent.contains(column)) {
                if (!isLog
                        || (!TestData.scenario(capture).equals("minimal-image")
                                && change.path("unlogged_after")
                                        .valueStream()
                                        .noneMatch(it -> it.asText().equals(column)))) {
                    faults.add(where + "absent");
                }
            } else if (!hasOwnNotation && !cell.is(type, text)) {
                faults.add(where + truth.getValue() + " became " + cell);
            }
        }
        faults.removeIf(fault -> isLoss(capture, fault));
        return faults;
    }
}
