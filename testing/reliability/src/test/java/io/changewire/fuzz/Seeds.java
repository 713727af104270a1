package io.changewire.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.EventWriter;
import io.changewire.RowChange;
import io.changewire.testing.TestData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;

/** Real messages for the fuzzer to start from. */
final class Seeds {
    private static final int MOST_PER_FILE = 12;
    private static final int LONGEST = 24_000;

    private Seeds() {}

    static Stream<byte[]> canalProtobuf() {
        return captured("canal-protobuf-single", "canal-entry", "canal-protobuf.frames");
    }

    static Stream<byte[]> canalJson() throws IOException {
        try (Stream<Path> cases = Files.list(TestData.root().resolve("testdata/cases"))) {
            List<Path> files = cases.filter(file -> file.toString().endsWith(".jsonl"))
                    .sorted()
                    .toList();
            return Stream.concat(captured("canal-json.jsonl"), messages(files));
        }
    }

    static Stream<byte[]> debeziumJson() {
        return captured("debezium-json");
    }

    static Stream<byte[]> flattenedJson() {
        return flattened(".jsonl");
    }

    static Stream<byte[]> debeziumsRelatives() {
        String update = """
 {"before":"{'_id': {'$numberLong': '7'},'n': 1.5,'a': [1,{'b': null}]}","after":"{'_id': {'$numberLong': '7'},'n': {'$numberDecimal': '1.50'},'t': true}",\
 "updateDescription":{"removedFields":["a"],"updatedFields":"{'t': true}","truncatedArrays":null},"source":{"connector":"mongodb","db":"d","collection":"c"},"op":"u"}""";
        return Stream.concat(
                cases("debezium-mongodb.jsonl", "debezium-cloudevents.jsonl", "debezium-yugabyte-cells.jsonl"),
                Stream.of(update.replace("'", "\\\"").getBytes(UTF_8)));
    }

    static Stream<byte[]> registryFrames() {
        return Stream.concat(
                flattened(".frames"),
                cases(
                        "avro-glue-framing.frames",
                        "avro-apicurio-long-id.frames",
                        "ticdc-avro.frames",
                        "ogg-avro-rows.frames"));
    }

    static Stream<byte[]> hiding() {
        return Stream.of(captured("canal-json.jsonl"), dmsJson(), cases("debezium-mongodb.jsonl", "ddl-types.jsonl"))
                .flatMap(seeds -> seeds);
    }

    private static Stream<byte[]> cases(String... files) {
        return Stream.of(files).flatMap(file -> TestData.caseMessages(file).stream());
    }

    static Stream<byte[]> maxwellJson() {
        return captured("maxwell-json");
    }

    static Stream<byte[]> oggJson() {
        return """
            {"table":"SHOP.ORDERS","op_type":"I","op_ts":"2024-03-01 09:30:00.000000","current_ts":"2024-03-01T09:30:01.000000","pos":"00000000010000002000","primary_keys":["id"],"tokens":{"R":"AAB"},"after":{"id":7,"balance":250.00,"c_date":"2024-02-29","c_blob":"AQI="}}
            {"table":"DB.SHOP.ORDERS","op_type":"U","op_ts":"2024-03-01 09:30:01.000000","before":{"id":7,"balance":250.00},"after":{"id":7,"balance":null,"created_at":"2024-03-01 09:30:00.250"}}
            {"table":"SHOP.USERS","op_type":"D","before":{"id":1,"email":"mei@example.com"}}
            {"table":"SHOP.USERS","op_type":"T"}
            {"table":"SHOP.USERS","op_type":"U","op_ts":"2024-03-01 09:30:01.000000","primary_keys":["id"],"tokens":{"R":"AAB"},"id":1,"c_date":null}
            """.lines().map(line -> line.getBytes(UTF_8));
    }

    static Stream<byte[]> json() {
        List<ChangeEvent> nested = Codecs.decoder("avro").decode(everyAvroType());
        return Stream.of(events("basic"), events("types"), nested)
                .flatMap(events -> Codecs.encoder("json").encode(events).stream())
                .map(line -> line.toByteArray())
                .filter(line -> line.length < LONGEST);
    }

    static Stream<byte[]> dmsJson() {
        String prefixed = """
            {"data":{"id":2,"created_at":"2024-03-01T09:30:00.25Z","BI_id":1},"metadata":{"record-type":"data","operation":"update","table-name":"t"}}""";
        return Stream.concat(TestData.caseMessages("aws-dms-json.jsonl").stream(), Stream.of(prefixed.getBytes(UTF_8)));
    }

    static Stream<byte[]> aliyunJson() {
        return TestData.caseMessages("aliyun-json.jsonl").stream();
    }

    static Stream<byte[]> avroConfluent() {
        return captured("debezium-avro.frames");
    }

    private static Stream<byte[]> flattened(String ending) {
        return messages(TestData.postgresCaptures("debezium-").stream()
                .filter(file -> TestData.name(file).contains("-unwrap")
                        && TestData.name(file).endsWith(ending))
                .toList());
    }

    /** Containers, whose header lets the fuzzer change the schema too. */
    static Stream<byte[]> avro() {
        return Stream.concat(
                Stream.of("null", "deflate", "snappy", "zstandard", "bzip2", "xz")
                        .map(codec -> container(
                                codec,
                                events("basic").stream()
                                        .filter(RowChange.class::isInstance)
                                        .limit(1)
                                        .toList())),
                Stream.concat(
                        Stream.of(everyAvroType()),
                        Stream.concat(
                                Stream.concat(avroConfluent(), flattened(".frames"))
                                        .map(Seeds::container),
                                Stream.of("ticdc-avro/61", "ogg-avro-rows/71").flatMap(Seeds::containersOfCase))));
    }

    static List<ChangeEvent> events(String scenario) {
        return TestData.decodeAll(
                Codecs.decoder("canal-protobuf", Map.of("time-zone", "UTC")),
                TestData.messages(TestData.capture(scenario, "canal-protobuf.frames")));
    }

    static byte[] container(String compression, List<ChangeEvent> events) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (EventWriter writer =
                Codecs.writer("avro", Map.of("compression", compression, "changes-as-rows", "true"), file)) {
            writer.write(events);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toByteArray();
    }

    /** The argument is a case's name and the id of its schema. */
    private static Stream<byte[]> containersOfCase(String nameAndId) {
        try {
            Path file = TestData.root().resolve("testdata/cases/" + nameAndId.replace("/", "-schemas/") + ".avsc");
            Schema schema = new Schema.Parser().parse(file.toFile());
            return TestData.caseMessages(nameAndId.replaceFirst("/.*", ".frames")).stream()
                    .map(frame -> container(schema, ByteBuffer.wrap(frame).position(5)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] container(byte[] confluent) {
        ByteBuffer datum = ByteBuffer.wrap(confluent).position(1);
        return container(new Schema.Parser().parse(CapturedSchemas.text(datum.getInt())), datum);
    }

    private static byte[] everyAvroType() {
        Schema schema = new Schema.Parser().parse("""
            {"type":"record","name":"R","fields":[
            {"name":"a","type":{"type":"array","items":["null","R","double"]}},
            {"name":"m","type":{"type":"map","values":{"type":"enum","name":"E","symbols":["X","Y"]}}},
            {"name":"f","type":{"type":"fixed","name":"F","size":2,"logicalType":"decimal","precision":4,"scale":1}},
            {"name":"t","type":{"type":"long","logicalType":"timestamp-nanos"}},
            {"name":"d","type":{"type":"int","logicalType":"date"}},
            {"name":"b","type":{"type":"bytes","logicalType":"big-decimal"}}]}""");
        return container(
                schema,
                ByteBuffer.wrap(HexFormat.of().parseHex("020000" + "02026b0200" + "0102" + "04" + "06" + "06020702")));
    }

    private static byte[] container(Schema schema, ByteBuffer datum) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.create(schema, file, new byte[16]).appendEncoded(datum);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toByteArray();
    }

    private static Stream<byte[]> captured(String... prefixes) {
        return messages(TestData.captures(prefixes).stream()
                .filter(file -> !TestData.scenario(file).startsWith("perf"))
                .toList());
    }

    private static Stream<byte[]> messages(List<Path> files) {
        return files.stream()
                .flatMap(file -> TestData.messages(file).stream()
                        .filter(message -> message.length > 0 && message.length < LONGEST)
                        .limit(MOST_PER_FILE));
    }
}
