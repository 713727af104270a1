package io.changewire.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.changewire.ChangeDecoder;
import io.changewire.ChangeEncoder;
import io.changewire.Codecs;
import io.changewire.Column;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.WireMessage;
import io.changewire.avro.AvroEncoderProvider;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's changes, as messages of each format: a real capture where there is one, and otherwise written here. */
final class SparkWorkload {
    static final List<String> CAPTURED = List.of("perf-orders", "perf-wide");

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String PROTOBUF = "canal-protobuf";

    private final String name;
    private final List<RowChange> changes;

    /** One of {@link #CAPTURED} or of {@link UnseenTables#NAMES}. */
    SparkWorkload(String name) {
        this.name = name;
        ChangeDecoder decoder = Codecs.decoder(PROTOBUF, Map.of("time-zone", "UTC"));
        changes = CAPTURED.contains(name)
                ? Suites.messages(name, PROTOBUF + ".frames").stream()
                        .flatMap(message -> rows(decoder, message))
                        .toList()
                : UnseenTables.changes(name);
    }

    static Stream<RowChange> rows(ChangeDecoder decoder, byte[] message) {
        return decoder.decode(message).stream()
                .filter(RowChange.class::isInstance)
                .map(RowChange.class::cast);
    }

    List<Column> columns() {
        return changes.get(0).schema().columns();
    }

    List<byte[]> canalProtobuf() {
        return CAPTURED.contains(name) ? Suites.messages(name, PROTOBUF + ".frames") : encode(PROTOBUF, Map.of(), 20);
    }

    List<byte[]> canalJson() {
        return CAPTURED.contains(name) ? Suites.messages(name, "canal-json.jsonl") : encode("canal-json", Map.of(), 1);
    }

    List<byte[]> debeziumJson() {
        return isOrders() ? Suites.messages(name, "debezium-json.jsonl") : encode("debezium-json", Map.of(), 1);
    }

    List<byte[]> bareDebeziumJson() {
        return isOrders()
                ? Suites.messages(name, "debezium-json-noschema.jsonl")
                : encode("debezium-json", Map.of("schema-include", "false"), 1);
    }

    List<byte[]> maxwell() {
        if (isOrders()) {
            return Suites.messages(name, "maxwell-json.jsonl");
        }
        return write(change -> JSON.createObjectNode()
                .put("database", change.table().database())
                .put("table", change.table().name())
                .put("type", change.operation().name().toLowerCase(Locale.ROOT))
                .put("ts", change.source().time().orElseThrow().getEpochSecond())
                .<ObjectNode>set("data", object(change.row(), column -> true))
                .set("old", change.after() == null ? null : object(change.before(), change::isChanged)));
    }

    List<byte[]> ogg() {
        return write(change -> JSON.createObjectNode()
                .put(
                        "table",
                        change.table().database() + ".dbo." + change.table().name())
                .put("op_type", change.operation().name().substring(0, 1))
                .put("op_ts", change.source().time().orElseThrow().toString().replaceAll("T(.{8}).*", " $1.000000"))
                .put(
                        "pos",
                        "%020d"
                                .formatted(
                                        change.source().position().orElseThrow().offset()))
                .<ObjectNode>set("before", object(change.before(), column -> true))
                .set("after", object(change.after(), column -> true)));
    }

    List<byte[]> avro() {
        return encode("avro", Map.of("changes-as-rows", "true"), 1);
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

    private List<byte[]> encode(String format, Map<String, String> options, int perMessage) {
        ChangeEncoder encoder = Codecs.encoder(format, options);
        return IntStream.range(0, changes.size() / perMessage)
                .mapToObj(n -> encoder.encode(changes.subList(n * perMessage, (n + 1) * perMessage)))
                .flatMap(List::stream)
                .map(WireMessage::toByteArray)
                .toList();
    }

    private List<byte[]> write(Function<RowChange, ObjectNode> message) {
        return changes.stream()
                .map(message)
                .map(SparkWorkload::dense)
                .map(json -> json.toString().getBytes(StandardCharsets.UTF_8))
                .toList();
    }

    /** Both producers leave out an image that they do not have. */
    private static ObjectNode dense(ObjectNode message) {
        message.properties().removeIf(member -> member.getValue().isNull());
        return message;
    }

    private static @Nullable ObjectNode object(@Nullable RowImage row, IntPredicate wanted) {
        if (row == null) {
            return null;
        }
        ObjectNode object = JSON.createObjectNode();
        IntStream.range(0, row.size())
                .filter(wanted)
                .forEach(i -> object.putPOJO(
                        row.schema().column(i).name(),
                        row.get(i) instanceof Number number ? number : row.getString(i)));
        return object;
    }
}
