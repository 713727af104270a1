package io.changewire.benchmarks;

import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.Column;
import io.changewire.RowChange;
import io.changewire.avro.AvroEncoderProvider;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One table's changes, as messages of each format: a real capture where there is one, and otherwise written here. */
final class SparkWorkload {
    static final List<String> CAPTURED = List.of("perf-orders", "perf-wide");

    private static final String PROTOBUF = "canal-protobuf";

    private final String name;
    private final List<RowChange> changes;

    /** One of {@link #CAPTURED} or of {@link UnseenTables#NAMES}. */
    SparkWorkload(String name) {
        this.name = name;
        ChangeDecoder decoder = Codecs.decoder(PROTOBUF, Map.of("time-zone", "UTC"));
        changes = CAPTURED.contains(name)
                ? TestData.rows(TestData.decodeAll(decoder, Suites.messages(name, PROTOBUF + ".frames")))
                : UnseenTables.changes(name);
    }

    List<Column> columns() {
        return changes.get(0).schema().columns();
    }

    List<byte[]> canalProtobuf() {
        return CAPTURED.contains(name)
                ? Suites.messages(name, PROTOBUF + ".frames")
                : WrittenMessages.encoded(PROTOBUF, Map.of(), changes);
    }

    List<byte[]> canalJson() {
        return CAPTURED.contains(name)
                ? Suites.messages(name, "canal-json.jsonl")
                : WrittenMessages.encoded("canal-json", Map.of(), changes);
    }

    List<byte[]> debeziumJson() {
        return isOrders()
                ? Suites.messages(name, "debezium-json.jsonl")
                : WrittenMessages.encoded("debezium-json", Map.of("spelling", "debezium"), changes);
    }

    List<byte[]> bareDebeziumJson() {
        return isOrders()
                ? Suites.messages(name, "debezium-json-noschema.jsonl")
                : WrittenMessages.encoded(
                        "debezium-json", Map.of("schema-include", "false", "spelling", "debezium"), changes);
    }

    List<byte[]> maxwell() {
        return isOrders() ? Suites.messages(name, "maxwell-json.jsonl") : WrittenMessages.maxwell(changes);
    }

    List<byte[]> ogg() {
        return WrittenMessages.ogg(changes, (change, message) -> {
            message.put(
                    "table",
                    change.table().database() + ".dbo." + change.table().name());
            message.put("op_type", change.operation().name().substring(0, 1));
            message.put("op_ts", change.source().time().orElseThrow().toString().replaceAll("T(.{8}).*", " $1.000000"));
            message.put(
                    "pos",
                    "%020d".formatted(change.source().position().orElseThrow().offset()));
        });
    }

    List<byte[]> dms() {
        return WrittenMessages.dms(changes);
    }

    List<byte[]> avro() {
        return WrittenMessages.encoded("avro", Map.of("changes-as-rows", "true"), changes);
    }

    String avroSchema() {
        return AvroEncoderProvider.schemaOf(changes.get(0).schema());
    }

    /** Only for the captured tables, as are the next two. */
    List<byte[]> debeziumAvro() {
        return Suites.messages(name, "debezium-avro.frames");
    }

    Path debeziumAvroSchemas() {
        return TestData.capture(name, "debezium-avro-schemas");
    }

    String debeziumAvroSchema() {
        try (Stream<Path> files = Files.list(debeziumAvroSchemas())) {
            return Files.readString(files.findFirst().orElseThrow());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean isOrders() {
        return name.equals(CAPTURED.get(0));
    }
}
