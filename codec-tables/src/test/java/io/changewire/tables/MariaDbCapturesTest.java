package io.changewire.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each capture's tables, whole and in batches, against a real MariaDB that ran the scenario's workload. */
class MariaDbCapturesTest {
    /** For the captures that a pattern matches, what their producer loses. The manual lists each loss. */
    private static final Map<String, String> LOSSES = Map.of(
            "minimal-image/canal-json.*",
            "doc stops",
            "odd-values/(debezium|maxwell).*",
            "odd_date.(d|dt|dt6|ts3|y)",
            "timezone/canal.*",
            "moment.ts6",
            "timezone/maxwell.*",
            "moment.t",
            "types/canal.*-1[.].*",
            "t_time.c_time[36]",
            "types/debezium.*altmodes.*",
            "t_enum.c_enum_odd|t_time.c_(time.?|datetime6)",
            "types/debezium-(avro|json)(-noschema)?[.].*",
            "t_enum.c_enum_odd|t_int.c_(big_zerofill|bigint_u)",
            "types/maxwell.*",
            "t_(bit|enum|geo|int|json) stops|t_time.c_time.?");

    static Stream<Path> captures() {
        return TestData.captures("canal-", "maxwell-", "debezium-").stream()
                .filter(file -> !TestData.name(file).matches(".*-(keys|schema-changes|snapshot|transactions).*"))
                .filter(file -> !TestData.scenario(file).equals("ddl"));
    }

    static Stream<Path> shortCaptures() {
        return captures().filter(file -> !TestData.scenario(file).startsWith("perf-"));
    }

    static Stream<Path> longCaptures() {
        return captures().filter(file -> TestData.scenario(file).startsWith("perf-"));
    }

    @ParameterizedTest
    @MethodSource("shortCaptures")
    void everyTableEqualsTheDatabases(Path capture) {
        check(capture, null, "");
    }

    /** Debezium's types are not those that the DDL declares. With the DDL, some of its losses can be detected. */
    @ParameterizedTest
    @ValueSource(strings = {"debezium-json.jsonl", "debezium-avro.frames"})
    void debeziumsRowsTakeTheTypesOfTheDdl(String name) {
        check(TestData.capture("types", name), TestData.capture("types", "canal-json.jsonl"), "|t_int stops");
    }

    private static void check(Path capture, Path ddl, String moreLosses) {
        String scenario = TestData.scenario(capture);
        Database truth = Server.afterWorkload(scenario);
        Set<String> differences = new TreeSet<>();
        List<ChangeEvent> events = new ArrayList<>();
        if (ddl != null) {
            events.addAll(TestData.decodeAll(Codecs.decoder("auto"), TestData.messages(ddl)));
            events.removeIf(RowChange.class::isInstance);
        }
        events.addAll(TestData.decodeAll(Codecs.decoder("auto", options(capture, truth)), TestData.messages(capture)));
        for (List<String> tables = new ArrayList<>(truth.tables()); ; ) {
            try {
                compare(events, tables, truth, differences);
                break;
            } catch (FoldException e) {
                // The other tables are compared without the one that stops.
                assertThat(tables.remove(e.table().name())).isTrue();
                events.removeIf(event -> event.table().equals(e.table()));
                differences.add(e.table().name() + " stops");
            }
        }
        String lost = LOSSES.entrySet().stream()
                .filter(loss -> (scenario + "/" + TestData.name(capture)).matches(loss.getKey()))
                .map(Map.Entry::getValue)
                .collect(Collectors.joining("|"));

        assertThat(differences).allMatch(difference -> difference.matches(lost + moreLosses));
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("longCaptures")
    void everyLargeTableEqualsTheDatabases(Path capture) {
        everyTableEqualsTheDatabases(capture);
    }

    private static void compare(
            List<ChangeEvent> events, List<String> tables, Database truth, Set<String> differences) {
        LatestState state = new LatestState();
        Fold fold = new Fold();
        Copy copy = new Copy();
        for (int index = 0; index < events.size(); index++) {
            state.add(events.get(index));
            fold.add(events.get(index));
            if (index % (3 + events.size() / 10) == 0) {
                copy.apply(fold.drain());
            }
        }
        copy.apply(fold.drain());
        for (String table : tables) {
            TableId id = TableId.of(state.tables().get(0).table().database(), table);
            List<Map<String, String>> rows = Texts.of(state, id);
            assertThat(sorted(copy.rows(id))).isEqualTo(sorted(rows));
            addDifferences(table, truth.rows(table), rows, differences);
        }
    }

    private static List<Map<String, String>> sorted(List<Map<String, String>> rows) {
        Map<String, List<Map<String, String>>> byText = new TreeMap<>();
        rows.forEach(
                row -> byText.computeIfAbsent(row.get("id") + " " + new TreeMap<>(row), unused -> new ArrayList<>())
                        .add(row));
        return byText.values().stream().flatMap(List::stream).toList();
    }

    private static void addDifferences(
            String table,
            List<Map<String, String>> expected,
            List<Map<String, String>> actual,
            Set<String> differences) {
        assertThat(actual).as(table).hasSameSizeAs(expected);
        Iterator<Map<String, String>> rows = sorted(actual).iterator();
        for (Map<String, String> truth : sorted(expected)) {
            Map<String, String> row = rows.next();
            truth.keySet().stream()
                    .filter(column -> !row.containsKey(column) || !Objects.equals(row.get(column), truth.get(column)))
                    .forEach(column -> differences.add(table + "." + column));
        }
    }

    /** What a user gives: the zone, and for a producer that does not send them, the keys and the types. */
    private static Map<String, String> options(Path capture, Database truth) {
        Map<String, String> options = new HashMap<>(TestData.options(capture));
        options.put("repeated-times", "earlier");
        if (TestData.name(capture).contains("avro")) {
            options.put(
                    "schema-dir",
                    capture.resolveSibling("debezium-avro-schemas").toString());
        }
        if (TestData.name(capture).startsWith("debezium")) {
            options.put("table-keys", list(truth, """
                    SELECT CONCAT('`', table_name, '`(', GROUP_CONCAT('`', column_name, '`'), ')') FROM information_schema.statistics
                    WHERE table_schema = database() AND index_name = 'PRIMARY' GROUP BY table_name"""));
        }
        if (TestData.name(capture).contains("noschema")) {
            options.put("column-types", list(truth, """
                    SELECT CONCAT('`', table_name, '`.`', column_name, '` ', column_type) FROM information_schema.columns
                    WHERE table_schema = database()"""));
        }
        return options;
    }

    private static String list(Database truth, String query) {
        return truth.query(query).stream().map(row -> row.get(0)).collect(Collectors.joining(", "));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "canal-json.jsonl",
                "canal-protobuf.frames",
                "canal-protobuf-nonraw-notx.frames",
                "canal-entry.frames",
                "debezium-json.jsonl",
                "debezium-avro.frames",
                "maxwell-json.jsonl"
            })
    void tablesEqualTheDatabasesAfterEachStatementOfTheDdlScenario(String name) {
        Iterator<ChangeEvent> events = ddlEvents(name).iterator();
        LatestState state = new LatestState();
        try (Database truth = Server.MARIADB.newDatabase()) {
            for (byte[] line : TestData.messages(TestData.capture("ddl", "workload.sql"))) {
                String sql = new String(line, UTF_8);
                // Maxwell sends no TRUNCATE, and nothing for an index.
                if (sql.matches("(--|SET|USE|CREATE DATABASE|\\w+ INDEX).*")
                        || (sql.startsWith("TRUNCATE") && name.startsWith("maxwell"))) {
                    continue;
                }
                truth.execute(sql);
                state.add(events.next());
                if (sql.startsWith("DROP TABLE widget, spare")) {
                    events.forEachRemaining(state::add);
                }

                assertThat(state.tables())
                        .extracting(table -> table.table().name())
                        .containsExactlyInAnyOrderElementsOf(truth.tables());
                for (String table : truth.tables()) {
                    assertThat(Texts.of(state, TableId.of("ddl", table)))
                            .as(sql)
                            .containsExactlyInAnyOrderElementsOf(truth.rows(table));
                }
            }
        }
    }

    /** Debezium has a topic of its own for DDL, which is merged in by position. */
    private static List<ChangeEvent> ddlEvents(String name) {
        List<ChangeEvent> events = new ArrayList<>();
        Map<String, String> options = name.contains("avro")
                ? Map.of(
                        "schema-dir",
                        TestData.capture("ddl", "debezium-avro-schemas").toString())
                : Map.of();
        events.addAll(
                TestData.decodeAll(Codecs.decoder("auto", options), TestData.messages(TestData.capture("ddl", name))));
        if (name.startsWith("debezium")) {
            TestData.decodeAll(
                            Codecs.decoder("auto"),
                            TestData.messages(TestData.capture("ddl", "debezium-json-schema-changes.jsonl")))
                    .forEach(events::add);
            events.sort(Comparator.comparing(event -> event.source().position().orElseThrow()));
        }
        events.removeIf(event -> event instanceof SchemaChange ddl
                ? TableChange.of(ddl).isEmpty()
                : !(event instanceof RowChange || event instanceof Truncate));
        return events;
    }
}
