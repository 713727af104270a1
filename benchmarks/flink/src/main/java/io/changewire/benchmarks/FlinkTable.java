package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.ChangeEncoder;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.WireMessage;
import io.changewire.testing.RecordedChange;
import io.changewire.testing.TestData;
import io.changewire.testing.flink.DeclaredTypes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A captured table or one of the {@link UnseenTables}, in each format: as captured where it was, and otherwise encoded. */
record FlinkTable(String name) {
    static final List<FlinkTable> ALL = Stream.concat(
                    Stream.of("perf-orders", "perf-wide"), UnseenTables.NAMES.stream())
            .map(FlinkTable::new)
            .toList();

    private static final int ROWS_PER_PACKET = 20;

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
        return isCaptured() ? captured("canal-json.jsonl") : encoded(Codecs.encoder("canal-json"), changes(), 1);
    }

    List<byte[]> canalProtobuf() {
        return isCaptured()
                ? captured("canal-protobuf.frames")
                : encoded(Codecs.encoder("canal-protobuf"), changes(), ROWS_PER_PACKET);
    }

    List<byte[]> debeziumJson(String schemaInclude) {
        return isCapturedInEveryFormat()
                ? captured(schemaInclude.equals("true") ? "debezium-json.jsonl" : "debezium-json-noschema.jsonl")
                : encoded(Codecs.encoder("debezium-json", Map.of("schema-include", schemaInclude)), changes(), 1);
    }

    List<byte[]> maxwellJson() {
        if (isCapturedInEveryFormat()) {
            return captured("maxwell-json.jsonl");
        }
        return json(change -> {
            Map<String, @Nullable Object> message = new LinkedHashMap<>();
            message.put("database", change.table().database());
            message.put("table", change.table().name());
            message.put("type", change.operation().name().toLowerCase(Locale.ROOT));
            message.put("ts", change.source().time().orElseThrow().getEpochSecond());
            message.put("data", printed(change.row(), column -> true));
            message.put("old", change.after() == null ? null : printed(change.before(), change::isChanged));
            return message;
        });
    }

    List<byte[]> oggJson() {
        return json(change -> {
            String time = change.source().time().orElseThrow().toString().substring(0, 19) + ".000000";
            Map<String, @Nullable Object> message = new LinkedHashMap<>();
            message.put("table", change.table().toString());
            message.put("op_type", change.operation().name().substring(0, 1));
            message.put("op_ts", time.replace('T', ' '));
            message.put("current_ts", time);
            message.put("primary_keys", change.keyColumns());
            message.put("before", printed(change.before(), column -> true));
            message.put("after", printed(change.after(), column -> true));
            return message;
        });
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

    private static List<byte[]> encoded(ChangeEncoder encoder, List<RowChange> changes, int perMessage) {
        return IntStream.range(0, changes.size() / perMessage)
                .mapToObj(n -> encoder.encode(changes.subList(n * perMessage, (n + 1) * perMessage)))
                .flatMap(List::stream)
                .map(WireMessage::toByteArray)
                .toList();
    }

    private List<byte[]> json(Function<RowChange, Map<String, @Nullable Object>> toMessage) {
        ObjectMapper json = new ObjectMapper();
        return changes().stream()
                .map(toMessage)
                .map(message -> {
                    message.values().removeIf(value -> value == null);
                    return FlinkSuite.unchecked(() -> json.writeValueAsBytes(message));
                })
                .toList();
    }

    /** Numbers as numbers, and all else as MySQL's text. */
    private static @Nullable Map<String, @Nullable Object> printed(@Nullable RowImage row, IntPredicate listed) {
        if (row == null) {
            return null;
        }
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        IntStream.range(0, row.size())
                .filter(listed)
                .forEach(column -> values.put(
                        row.schema().column(column).name(),
                        row.get(column) instanceof Number number ? number : row.getString(column)));
        return values;
    }
}
