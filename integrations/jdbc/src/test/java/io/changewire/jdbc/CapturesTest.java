package io.changewire.jdbc;

import static io.changewire.jdbc.Sinks.apply;
import static io.changewire.jdbc.Sinks.assertCopied;
import static io.changewire.jdbc.Sinks.copies;
import static io.changewire.jdbc.Sinks.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What real producers wrote, against the tables that their workloads leave in a real database. */
class CapturesTest {
    private static final String[] POSTGRESQL_KEYS = {
        "table-keys=acct_index(code), line(order_id, line_no), acct_*(id), t*(id), item(id), orders(id), customer(id)",
        "full-row-tables=.*\\.(t_.*|keyless|.*_full)"
    };

    @ParameterizedTest
    @CsvSource({
        "MARIADB, types, canal-protobuf.frames, 5000",
        "MYSQL, types, canal-json.jsonl, 5000",
        "MARIADB, odd-values, canal-json.jsonl, 5000",
        "MYSQL, odd-values, canal-protobuf.frames, 5000",
        "MYSQL, timezone, debezium-json.jsonl, 1",
        "POSTGRESQL, timezone, debezium-avro.frames, 5000",
        "MARIADB, updates, debezium-json.jsonl, 1",
        "POSTGRESQL, updates, debezium-avro.frames, 1",
        "POSTGRESQL, updates, maxwell-json.jsonl, 5000",
        "MYSQL, updates, canal-json.jsonl, 1",
        "MARIADB, minimal-image, canal-protobuf.frames, 1",
        "POSTGRESQL, minimal-image, maxwell-json.jsonl, 1",
        "POSTGRESQL, minimal-image, canal-protobuf.frames, 5000",
        "POSTGRESQL, perf-orders, canal-protobuf.frames, 1000"
    })
    void theCopyEqualsTheSource(Driver driver, String scenario, String capture, int batchSize) {
        Database source = Server.afterWorkload(scenario);
        try (Database target = driver.server.newDatabase()) {
            apply(driver.url(target), read(scenario, capture), "batch-size=" + batchSize);

            assertThat(copies(target)).isEqualTo(source.tables());
            assertCopied(source, target, source.tables());
        }
    }

    static Stream<Arguments> everyFormat() {
        return Stream.of(Driver.values())
                .flatMap(driver -> Stream.of("basic", "updates", "rows-query", "perf-orders")
                        .flatMap(scenario -> Stream.of(
                                        "canal-protobuf.frames",
                                        "canal-json.jsonl",
                                        "debezium-json.jsonl",
                                        "debezium-avro.frames",
                                        "maxwell-json.jsonl")
                                .map(capture -> Arguments.of(driver, scenario, capture))));
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource
    void everyFormat(Driver driver, String scenario, String capture) {
        theCopyEqualsTheSource(driver, scenario, capture, scenario.startsWith("perf") ? 700 : 3);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"MARIADB, perf-wide", "POSTGRESQL, perf-wide", "MYSQL, perf-bulk", "POSTGRESQL, perf-many-tables"})
    void wideLargeAndManyTables(Driver driver, String scenario) {
        theCopyEqualsTheSource(driver, scenario, "canal-protobuf.frames", 5000);
    }

    @Test
    void postgresqlTakesMysqlsTypes() {
        Database source = Server.afterWorkload("types");
        Database target = Server.POSTGRESQL.newDatabase();

        apply(target, read("types", "canal-json.jsonl", "exclude-tables=types\\.t_text"));

        assertCopied(
                source,
                target,
                source.tables().stream()
                        .filter(table -> !table.equals("t_text"))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, types, t_text, t_text.c_char, U+0000",
        "POSTGRESQL, odd-values, odd_date, odd_date.d, invalid-dates=null",
        "MARIADB, pg-types, t_float, t_float.c_real, NaN",
        "MARIADB, pg-types, t_date, t_date.c_date, year",
        "MARIADB, pg-types, t_interval, t_interval.c_interval, range"
    })
    void aValueThatTheTargetLacksStopsTheRun(
            Server server, String scenario, String table, String column, String cause) {
        Database target = server.newDatabase();
        List<ChangeEvent> events = read(
                scenario,
                scenario.startsWith("pg-") ? "debezium-json.jsonl" : "canal-json.jsonl",
                POSTGRESQL_KEYS[0],
                "include-tables=.*\\." + table);

        assertThatThrownBy(() -> apply(target, events))
                .isInstanceOf(JdbcSinkException.class)
                .hasMessageContainingAll(column, cause, "exclude-columns");
        assertThat(target.rows(table)).isEmpty();
    }

    @Test
    void aColumnThatTheUserMadeTextTakesAnyValue() {
        Database target = Server.POSTGRESQL.newDatabase();
        target.execute("CREATE TABLE odd_date (id int PRIMARY KEY, d text)");

        apply(
                target,
                read(
                        "odd-values",
                        "canal-json.jsonl",
                        "include-tables=.*\\.odd_date",
                        "exclude-columns=dt,dt6,ts,ts3"));

        assertThat(target.query("SELECT d FROM odd_date ORDER BY id"))
                .isEqualTo(Server.afterWorkload("odd-values").query("SELECT concat(d) FROM odd_date ORDER BY id"));
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, debezium-avro.frames, 1",
        "MARIADB, debezium-json.jsonl, 1",
        "POSTGRESQL, debezium-json.jsonl, 5000"
    })
    void everyReplicaIdentityAndLargeValuesThatWereNotLogged(Server server, String capture, int batchSize) {
        Database source = Server.afterWorkload("pg-identity");
        Database target = server.newDatabase();
        List<ChangeEvent> events =
                read("pg-identity", capture, POSTGRESQL_KEYS[0], POSTGRESQL_KEYS[1], "exclude-tables=.*\\.evolving");

        apply(target, events, "table-names=eu.*={schema}_{table}, us.*={schema}_{table}", "batch-size=" + batchSize);

        assertCopied(
                source,
                target,
                List.of("acct_default", "acct_full", "acct_index", "line", "keyless", "toast_scalar", "toast_full"));
        assertThat(target.rows("eu_customer")).isEqualTo(source.rows("eu.customer"));
        assertThat(target.rows("us_customer")).isEqualTo(source.rows("us.customer"));
    }

    @Test
    void aChangeOfKeyKeepsALargeValueThatOnlyTheTargetHas() {
        Database target = Server.POSTGRESQL.newDatabase();
        List<ChangeEvent> events =
                read("pg-identity", "debezium-json.jsonl", POSTGRESQL_KEYS[0], "include-tables=.*\\.toast_scalar");

        try (JdbcSink sink = Sinks.open(target.url())) {
            // All but the last delete. The third event is the delete of the old key.
            assertThat(events.subList(0, 4).stream().map(event -> {
                        sink.write(event);
                        return sink.tryFlush();
                    }))
                    .containsExactly(true, true, false, true);
        }

        assertThat(target.query("SELECT id, n, c_text FROM toast_scalar"))
                .containsExactly(List.of("2", "1", "t".repeat(2100)));
    }

    @Test
    void postgresqlsOwnTypesArriveInTablesThatHaveThem() {
        Database source = Server.afterWorkload("pg-types");
        Database target = Server.POSTGRESQL.newDatabase();
        target.runWorkload("pg-types");
        // The others have values that Debezium loses.
        List<String> tables = List.of(
                "t_int",
                "t_numeric",
                "t_numeric_scale",
                "t_float",
                "t_text",
                "t_doc",
                "t_date",
                "t_timestamp",
                "t_timestamptz",
                "t_net",
                "t_range",
                "t_point");
        target.execute("TRUNCATE t_bit, t_array, " + String.join(", ", tables), "ALTER TABLE t_doc DROP c_tsvector");

        apply(
                target,
                read(
                        "pg-types",
                        "debezium-json.jsonl",
                        POSTGRESQL_KEYS[1],
                        "exclude-columns=c_tsvector",
                        "include-tables=.*\\.(t_bit|t_array|" + String.join("|", tables) + ")"));

        assertThat(tables)
                .allSatisfy(
                        table -> assertThat(target.rows(table)).isEqualTo(without(source.rows(table), "c_tsvector")));
        assertThat(without(target.rows("t_bit"), "c_varbit", "c_varbit12"))
                .isEqualTo(without(source.rows("t_bit"), "c_varbit", "c_varbit12"));
        assertThat(without(target.rows("t_array"), "a_free", "a_mood"))
                .isEqualTo(without(source.rows("t_array"), "a_free", "a_mood"));
    }

    private static List<Map<String, String>> without(List<Map<String, String>> rows, String... columns) {
        rows.forEach(row -> List.of(columns).forEach(row::remove));
        return rows;
    }

    @ParameterizedTest
    @EnumSource
    void columnsWithoutTypesGrowWithTheirValues(Server server) {
        Database target = server.newDatabase();
        List<ChangeEvent> rowsAlone = read("updates", "maxwell-json.jsonl").stream()
                .filter(event -> event.kind() == ChangeEvent.Kind.ROW)
                .toList();

        apply(target, rowsAlone, "batch-size=1");

        assertCopied(Server.afterWorkload("updates"), target, List.of("item", "line", "no_key", "unique_only"));
    }
}
