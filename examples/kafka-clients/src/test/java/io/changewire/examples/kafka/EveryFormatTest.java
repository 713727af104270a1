package io.changewire.examples.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.kafka.ChangeDeserializer;
import io.changewire.tables.LatestState;
import io.changewire.testing.RecordedTable;
import io.changewire.testing.TestData;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's two ways to keep a table, against the databases' own records. Part of each log comes twice. */
class EveryFormatTest {
    @TempDir
    Path state;

    static Stream<Log> wholeRows() {
        return Stream.of(
                new Log("updates", "canal-protobuf.frames", "item", "id a b c"),
                new Log("updates", "canal-json.jsonl", "item", "id a b c"),
                new Log("updates", "maxwell-json.jsonl", "item", "id a b c"),
                new Log("updates", "debezium-json.jsonl", "item", "id a b c"),
                new Log("updates", "debezium-json-noschema.jsonl", "item", "id a b"),
                new Log("updates", "debezium-avro.frames", "item", "id a b c"),
                new Log("updates", "ogg-json", "item", "id a b c"),
                new Log("pg-identity", "debezium-json.jsonl", "acct_default", "id owner balance opened note"),
                new Log("pg-identity", "debezium-avro.frames", "acct_index", "code id visits note"));
    }

    static Stream<Log> longLogs() {
        return Stream.of(
                new Log("perf-orders", "canal-protobuf.frames", "orders", "id status remark version"),
                new Log("pg-perf", "debezium-avro.frames", "orders", "id status total note ship_by"),
                new Log("pg-perf", "debezium-json-noschema.jsonl", "orders", "id status note"));
    }

    static Stream<Log> partialRows() {
        return Stream.of(
                new Log("minimal-image", "canal-protobuf.frames", "doc", "id title note"),
                new Log("pg-identity", "debezium-json.jsonl", "toast_array", "id n"));
    }

    @ParameterizedTest
    @MethodSource({"wholeRows", "longLogs", "partialRows"})
    void aReplicaEqualsTheTable(Log log) {
        assertThat(replicaOf(log).stream().map(row -> log.text(row.toMap())))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(log.truth());
    }

    @ParameterizedTest
    @MethodSource("wholeRows")
    void theLatestChangesEqualTheTable(Log log) {
        assertThat(latestOf(log).map(row -> log.text(row.toMap()))).containsExactlyInAnyOrderElementsOf(log.truth());
    }

    @ParameterizedTest
    @MethodSource("partialRows")
    void theLatestChangesStopAtAPartialRow(Log log) {
        assertThatThrownBy(() -> latestOf(log)).rootCause().hasMessageContaining("whole row");
    }

    private static List<RowImage> replicaOf(Log log) {
        var deserializer = new ChangeDeserializer(log.properties());
        LatestState state = new LatestState();
        log.messages()
                .forEach(message -> deserializer.deserialize("topic", message).forEach(state::add));
        return state.rows(state.tables().get(0).table());
    }

    private Stream<RowImage> latestOf(Log log) {
        Properties config = new Properties();
        config.put("state.dir", state.toString());
        config.put(
                "dsl.store.suppliers.class",
                "org.apache.kafka.streams.state.BuiltInDslStoreSuppliers$InMemoryDslStoreSuppliers");
        try (var driver = new TopologyTestDriver(LatestChanges.topology("in", log.properties(), "out"), config)) {
            driver.createInputTopic("in", new ByteArraySerializer(), new ByteArraySerializer())
                    .pipeValueList(log.messages());
            var debezium = new ChangeDeserializer(Map.of("changewire.format", "debezium-json"));
            return driver
                    .createOutputTopic("out", new StringDeserializer(), debezium)
                    .readKeyValuesToMap()
                    .values()
                    .stream()
                    .filter(events -> events != null && !events.isEmpty())
                    .map(events -> ((RowChange) events.get(0)).after())
                    .filter(Objects::nonNull);
        }
    }

    /** The first of {@code columns} is the key. */
    record Log(String scenario, String file, String table, String columns) {
        Map<String, String> properties() {
            Map<String, String> properties = new HashMap<>(Map.of(
                    "changewire.format", "auto",
                    "changewire.include-tables", ".*\\." + table,
                    "changewire.table-keys", table + "(" + columns.split(" ", -1)[0] + ")"));
            if (file.contains("avro")) {
                properties.put(
                        "changewire.schema-dir",
                        TestData.capture(scenario, "debezium-avro-schemas").toString());
            }
            return properties;
        }

        List<byte[]> messages() {
            return new RecordedTable(scenario, table).redelivered(file);
        }

        List<String> text(Map<String, ?> row) {
            return Stream.of(columns.split(" "))
                    .map(name -> String.valueOf(row.get(name)))
                    .toList();
        }

        List<List<String>> truth() {
            return new RecordedTable(scenario, table)
                    .finalRows().stream()
                            .map(row -> Stream.of(columns.split(" "))
                                    .map(name -> row.get(name).asText())
                                    .toList())
                            .toList();
        }
    }
}
