package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.testing.PostgresText;
import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each capture's tables against a real PostgreSQL that ran the scenario's workload. */
class PostgresCapturesTest {
    /**
     * A column that is renamed without DDL, and the losses that the manual lists: NaN, NULL in a column with a default,
     * odd arrays, unknown types, a large bytea in base64, and times under {@code time.precision.mode=connect}.
     */
    private static final String LOSSES =
            "evolving stops|special.(price|ratio|at_time)|t_numeric_special.*|t_default.c_.*"
                    + "|item.raw|t_array.a_mood|t_array_nested.a_int|t_unknown.c_.*";

    static Stream<Path> captures() {
        return TestData.postgresCaptures("debezium-").stream()
                .filter(file -> !TestData.name(file).matches(".*-(keys|headers|snapshot|unwrap[.]).*"))
                // PostgreSQL's type names describe only the connector's default modes.
                .filter(file -> !TestData.name(file).contains("noschema")
                        || TestData.name(file).contains("json-noschema"));
    }

    static Stream<Path> shortCaptures() {
        return captures().filter(file -> !TestData.scenario(file).equals("pg-perf"));
    }

    @ParameterizedTest
    @MethodSource("shortCaptures")
    void everyTableEqualsTheDatabases(Path capture) {
        Database truth = Server.afterWorkload(TestData.scenario(capture));
        Map<TableId, List<ChangeEvent>> byTable =
                TestData.decodeAll(Codecs.decoder("auto", options(capture, truth)), TestData.messages(capture)).stream()
                        .filter(event -> event instanceof RowChange || event instanceof Truncate)
                        .collect(Collectors.groupingBy(ChangeEvent::table));
        Set<String> differences = new TreeSet<>();
        byTable.forEach((table, events) -> {
            // The test's server has no PostGIS or pgvector.
            if (!table.name().matches("toast_other|t_postgis|t_vector")) {
                try {
                    compare(table, Events.stateOf(events), truth, differences);
                } catch (FoldException e) {
                    differences.add(table.name() + " stops");
                }
            }
        });

        assertThat(byTable).isNotEmpty();
        assertThat(differences).allMatch(difference -> difference.matches(LOSSES));
    }

    /** The capture with JSON schemas holds only the start of this workload. */
    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"debezium-json-noschema.jsonl", "debezium-avro.frames"})
    void everyLargeTableEqualsTheDatabases(String name) {
        everyTableEqualsTheDatabases(TestData.capture("pg-perf", name));
    }

    private static void compare(TableId table, LatestState state, Database truth, Set<String> differences) {
        String name = table.schema() + "." + table.name();
        List<List<String>> columns =
                truth.query("SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = '"
                        + name + "'::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum");
        List<List<String>> expected = new ArrayList<>(truth.query("SELECT * FROM " + name));
        List<RowImage> rows = state.rows(table);
        assertThat(rows).as(name).hasSameSizeAs(expected);
        for (RowImage row : rows) {
            List<String> twin = Collections.min(
                    expected,
                    Comparator.comparing(
                            texts -> mismatches(columns, texts, row).size()));
            expected.remove(twin);
            mismatches(columns, twin, row).forEach(column -> differences.add(table.name() + "." + column));
        }
    }

    /** A row with another first column is another row, and differs in all. */
    private static List<String> mismatches(List<List<String>> columns, List<String> texts, RowImage row) {
        List<String> names = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            String name = columns.get(index).get(0);
            if (names.contains(columns.get(0).get(0))
                    || !row.isPresent(name)
                    || !PostgresText.spells(columns.get(index).get(1), texts.get(index), row.get(name))) {
                names.add(name);
            }
        }
        return names;
    }

    private static Map<String, String> options(Path capture, Database truth) {
        Map<String, String> options = new HashMap<>();
        if (TestData.name(capture).contains("avro")) {
            options.put(
                    "schema-dir",
                    capture.resolveSibling("debezium-avro-schemas").toString());
        }
        if (TestData.name(capture).contains("noschema")) {
            options.put("column-types", truth.query("""
                    SELECT string_agg(c.relnamespace::regnamespace || '.' || c.relname || '.' || a.attname || ' '
                      || regexp_replace(replace(format_type(a.atttypid, a.atttypmod), 'price', 'numeric(9,3)'),
                                        '^(mood|order_status|email|pair|int4multirange|pg_lsn)', 'text'), ', ')
                    FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
                    WHERE c.relkind = 'r' AND a.attnum > 0 AND NOT a.attisdropped AND c.relname <> 'evolving'
                    AND c.relnamespace::regnamespace::text IN ('public', 'eu', 'us')""").get(0).get(0));
        }
        options.put("full-row-tables", ".*[.](acct_full|keyless|toast_full|t_.*)");
        options.put(
                "table-keys", truth.query("""
                SELECT c.relnamespace::regnamespace || '.' || c.relname || '(' || string_agg(a.attname, ',') || ')'
                FROM pg_index i JOIN pg_class c ON c.oid = i.indrelid
                JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (i.indkey)
                WHERE CASE c.relreplident WHEN 'i' THEN i.indisreplident ELSE i.indisprimary END
                AND c.relnamespace::regnamespace::text NOT LIKE 'pg\\_%' GROUP BY c.relnamespace, c.relname""").stream().map(row -> row.get(0)).collect(Collectors.joining(", ")));
        return options;
    }
}
