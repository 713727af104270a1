package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.testing.RecordedChange;
import io.changewire.testing.TestData;
import io.changewire.testing.flink.DeclaredTypes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A captured table or one of the {@link UnseenTables}, in each format: as captured where it was, and otherwise encoded. */
record FlinkTable(String name) {
    static final List<FlinkTable> ALL = Stream.concat(
                    Stream.of("perf-orders", "perf-wide"), UnseenTables.NAMES.stream())
            .map(FlinkTable::new)
            .toList();

    boolean isCaptured() {
        return !UnseenTables.NAMES.contains(name);
    }

    private boolean isCapturedInEveryFormat() {
        return name.equals("perf-orders");
    }

    Map<String, String> mysqlTypes() {
        if (isCaptured()) {
            return requireNonNull(RecordedChange.all(name).get(0).types());
        }
        Map<String, String> types = new LinkedHashMap<>();
        changes()
                .get(0)
                .schema()
                .columns()
                .forEach(it -> types.put(it.name(), it.type().declared()));
        return types;
    }

    /** Flink's formats refuse a TIMESTAMP without its zone as an instant, so both sides read a wall-clock time. */
    String columns() {
        return DeclaredTypes.columns(mysqlTypes()).replace("TIMESTAMP_LTZ", "TIMESTAMP");
    }

    /** Debezium sends a TIMESTAMP with its zone, and a BIGINT UNSIGNED as a long. */
    String debeziumColumns() {
        return DeclaredTypes.columns(debeziumTypes()).replace("DECIMAL(20,0)", "BIGINT");
    }

    /** Our encoder writes a DATETIME in microseconds where Canal told no precision. */
    Map<String, String> debeziumTypes() {
        Map<String, String> types = new LinkedHashMap<>(mysqlTypes());
        types.replaceAll(
                (column, type) -> type.equals("datetime") && !isCapturedInEveryFormat() ? "datetime(6)" : type);
        return types;
    }

    List<byte[]> canalJson() {
        return isCaptured() ? captured("canal-json.jsonl") : WrittenMessages.encoded("canal-json", Map.of(), changes());
    }

    List<byte[]> canalProtobuf() {
        return isCaptured()
                ? captured("canal-protobuf.frames")
                : WrittenMessages.encoded("canal-protobuf", Map.of(), changes());
    }

    List<byte[]> debeziumJson(String schemaInclude) {
        return isCapturedInEveryFormat()
                ? captured(schemaInclude.equals("true") ? "debezium-json.jsonl" : "debezium-json-noschema.jsonl")
                : WrittenMessages.encoded(
                        "debezium-json", Map.of("schema-include", schemaInclude, "spelling", "debezium"), changes());
    }

    List<byte[]> maxwellJson() {
        return isCapturedInEveryFormat() ? captured("maxwell-json.jsonl") : WrittenMessages.maxwell(changes());
    }

    List<byte[]> oggJson() {
        return WrittenMessages.ogg(changes(), (change, message) -> {
            String time = change.source().time().orElseThrow().toString().substring(0, 19) + ".000000";

            message.put("table", change.table().toString());
            message.put("op_type", change.operation().name().substring(0, 1));
            message.put("op_ts", time.replace('T', ' '));
            message.put("current_ts", time);
            message.put("primary_keys", change.keyColumns());
        });
    }

    List<byte[]> dmsJson() {
        return WrittenMessages.dms(changes());
    }

    /** Without tombstones and Maxwell's DDL, at which Flink's formats fail. */
    List<byte[]> captured(String file) {
        return Suites.messages(name, file).stream()
                .filter(message -> message.length > 0)
                .filter(message -> !(file.startsWith("maxwell") && new String(message, UTF_8).contains("\"sql\":")))
                .toList();
    }

    private List<RowChange> changes() {
        return isCaptured()
                ? TestData.rows(TestData.decodeAll(Codecs.decoder("canal-json"), canalJson()))
                : UnseenTables.changes(name);
    }

    String schemaDirectory() {
        return TestData.capture(name, "debezium-avro-schemas").toString();
    }
}
