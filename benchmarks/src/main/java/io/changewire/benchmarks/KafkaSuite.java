package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.UnaryOperator.identity;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import io.changewire.benchmarks.Comparison.Side;
import io.changewire.benchmarks.KafkaContender.Entry;
import io.changewire.testing.TestData;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Each format through {@code ChangeDeserializer} with its defaults, against the peer that a user would put in a
 * deserializer. The peers get their bytes as they are: they pay for no copy from Kafka's buffer, no headers and no key.
 * Avro's does not reuse its records, since a poll returns many at once.
 */
final class KafkaSuite {
    private static final String PLAIN_KEY = "{\"id\":70000001}";
    private static final String KEY_WITH_SCHEMA = """
            {"schema":{"type":"struct","fields":[{"type":"int64","optional":false,"field":"id"}],"optional":false,\
            "name":"dbserver1.perf_orders.orders.Key"},"payload":{"id":70000001}}""";

    private KafkaSuite() {}

    /** The orders in every format, by both entry points. */
    static List<Comparison> headline() {
        List<Comparison> formats = Suites.eachFormat();
        Comparison withSchema = OtherJsonSuite.headline().get(0);
        Map<String, String> schemas = Map.of(
                "schema-dir",
                TestData.capture("perf-orders", "debezium-avro-schemas").toString());
        return Stream.of(Entry.values())
                .flatMap(entry -> Stream.of(
                        through(entry, formats.get(0), Map.of(), Work.TEXT, null),
                        through(entry, formats.get(1), Map.of(), Work.TEXT, null),
                        through(
                                entry,
                                withSchema.on("debezium-json with schema", withSchema.workloads()),
                                Map.of(),
                                Work.TYPED,
                                KEY_WITH_SCHEMA),
                        through(entry, formats.get(2), Map.of(), Work.TYPED, PLAIN_KEY),
                        through(entry, formats.get(3), Map.of(), Work.TYPED, null),
                        through(entry, ogg(formats.get(2)), Map.of(), Work.TYPED, null),
                        through(entry, formats.get(4), schemas, Work.TYPED, null),
                        through(entry, bareAvro(), Map.of("schema", Users.SCHEMA.toString()), Work.TYPED, null)))
                .toList();
    }

    /** {@link UnseenTables}, in the formats that have an encoder of messages. */
    static List<Comparison> unseen() {
        List<Comparison> formats = UnseenSuite.all();
        // Of Canal JSON's peers, eachFormat keeps only the faster.
        Comparison canalJson =
                Suites.eachFormat().get(1).on("canal-json", formats.get(1).workloads());
        return List.of(
                through(Entry.BUFFER, formats.get(0), Map.of(), Work.TEXT, null),
                through(Entry.BUFFER, canalJson, Map.of(), Work.TEXT, null),
                through(Entry.BUFFER, formats.get(2), Map.of(), Work.TYPED, PLAIN_KEY));
    }

    /** Kafka's interface against the last side of a comparison whose title starts with a format's id. */
    private static Comparison through(
            Entry entry, Comparison direct, Map<String, String> options, Work work, @Nullable String key) {
        String format = direct.title().replaceFirst(" .*", "");
        byte[] keyBytes = key == null ? null : key.getBytes(UTF_8);
        return new Comparison(
                direct.title() + ", " + entry.title,
                direct.workloads(),
                List.of(
                        Side.of("Changewire", () -> new KafkaContender(format, options, work, keyBytes, entry)),
                        direct.sides().get(direct.sides().size() - 1)),
                direct.normalize(),
                direct.inAnyOrder());
    }

    private static Comparison ogg(Comparison debezium) {
        Side fastjson = Side.of("fastjson2", () -> (json, sink) -> {
            JSONObject message = JSON.parseObject(json);
            String table = message.getString("table");
            sink.accept(table.substring(table.indexOf('.') + 1));
            for (String image : List.of("before", "after")) {
                if (message.get(image) instanceof JSONObject values) {
                    values.values().forEach(sink::accept);
                }
            }
        });
        return new Comparison(
                "ogg-json", Map.of("perf-orders", OggMessages::orders), List.of(fastjson), debezium.normalize(), true);
    }

    private static Comparison bareAvro() {
        Side avro = Side.of("Avro's fast reader", () -> {
            var reader = new GenericDatumReader<GenericRecord>(
                    Users.SCHEMA, Users.SCHEMA, new GenericData().setFastReaderEnabled(true));
            BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);
            int fields = Users.SCHEMA.getFields().size();
            return (datum, sink) -> {
                GenericRecord user = reader.read(null, DecoderFactory.get().binaryDecoder(datum, decoder));
                sink.accept(user.getSchema().getName());
                for (int field = 0; field < fields; field++) {
                    Object value = user.get(field);
                    sink.accept(value instanceof Utf8 text ? text.toString() : value);
                }
            };
        });
        return new Comparison(
                "avro",
                Map.of("three small fields", () -> AvroWorkloads.dataOf(Users.CONTAINER)),
                List.of(avro),
                identity());
    }

    /** The records of {@link AvroWorkloads#users()}, made when first needed. */
    private static final class Users {
        static final byte[] CONTAINER = AvroWorkloads.users().get(0);
        static final Schema SCHEMA = AvroWorkloads.schemaOf(CONTAINER);

        private Users() {}
    }
}
