package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.changewire.testing.TestData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** The schemas of the Avro captures, and container files that Avro's own writer makes of their rows and of others. */
final class AvroWorkloads {
    static final String CAPTURE = "debezium-avro.frames";

    private static final int RECORDS = 10_000;

    private AvroWorkloads() {}

    /** The text of a capture's schema. Ids are unique over all scenarios. */
    static String schema(String id) throws IOException {
        if (id.equals("" + CatalogMessages.SCHEMA_ID)) {
            return CatalogMessages.avroSchema();
        }
        for (String scenario : Suites.workloads(CAPTURE).keySet()) {
            Path file = TestData.capture(scenario, "debezium-avro-schemas").resolve(id + ".avsc");
            if (Files.exists(file)) {
                return Files.readString(file);
            }
        }
        throw new IOException("No capture has schema " + id);
    }

    /** A file for each of a scenario's tables, with the current row of each change. */
    static List<byte[]> containers(String scenario, String codec) {
        Map<Integer, GenericDatumReader<GenericRecord>> readers = new HashMap<>();
        Map<Integer, List<GenericRecord>> rows = new LinkedHashMap<>();
        try {
            for (byte[] message : Suites.messages(scenario, CAPTURE)) {
                if (message.length == 0) {
                    continue;
                }
                int id = ByteBuffer.wrap(message).getInt(1);
                if (!readers.containsKey(id)) {
                    readers.put(id, new GenericDatumReader<>(new Schema.Parser().parse(schema(Integer.toString(id)))));
                }
                GenericRecord envelope = requireNonNull(readers.get(id))
                        .read(null, DecoderFactory.get().binaryDecoder(message, 5, message.length - 5, null));
                rows.computeIfAbsent(id, unused -> new ArrayList<>())
                        .add((GenericRecord) envelope.get(envelope.get("after") == null ? "before" : "after"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows.values().stream().map(table -> container(table, codec)).toList();
    }

    /** A one-table scenario's container without Connect's names for types, which only Changewire would read. */
    static byte[] plainContainer(String scenario) {
        try (DataFileStream<GenericRecord> named =
                open(containers(scenario, "null").get(0))) {
            Schema plain =
                    new Schema.Parser().parse(named.getSchema().toString().replace("\"connect.", "\"unused."));
            List<GenericRecord> records = new ArrayList<>();
            named.forEach(row -> records.add(record(
                    plain,
                    plain.getFields().stream()
                            .map(field -> row.get(field.pos()))
                            .toArray())));
            return container(records, "null");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The orders, each from one of a thousand databases, so that no two messages in a row have the same source. */
    static List<byte[]> shards() {
        Random random = new Random(1);
        return Suites.messages("perf-orders", CAPTURE).stream()
                .map(message -> new String(message, ISO_8859_1)
                        .replace("perf_orders", "orders_" + (1000 + random.nextInt(1000)))
                        .getBytes(ISO_8859_1))
                .toList();
    }

    static List<byte[]> users() {
        Schema user = SchemaBuilder.record("User")
                .fields()
                .requiredString("name")
                .optionalInt("favorite_number")
                .optionalString("favorite_color")
                .endRecord();
        return generated(random ->
                record(user, text(random, 10), random.nextInt(1000), random.nextBoolean() ? null : text(random, 6)));
    }

    static List<byte[]> longText() {
        Schema post = SchemaBuilder.record("Post")
                .fields()
                .requiredLong("id")
                .requiredLong("author")
                .optionalString("body")
                .optionalString("summary")
                .requiredDouble("score")
                .requiredBoolean("hidden")
                .endRecord();
        return generated(random -> record(
                post,
                random.nextLong() >>> 3,
                random.nextLong(),
                text(random, 2000),
                random.nextInt(4) == 0 ? text(random, 100) + "é中" : null,
                random.nextDouble(),
                random.nextBoolean()));
    }

    static List<byte[]> nested() {
        Schema visit = new Schema.Parser().parse("""
                {"type":"record","name":"Visit","fields":[
                  {"name":"id","type":"long"},
                  {"name":"tags","type":{"type":"array","items":"string"}},
                  {"name":"timings","type":{"type":"array","items":"int"}},
                  {"name":"counts","type":{"type":"map","values":"long"}},
                  {"name":"place","type":{"type":"record","name":"Place","fields":[
                    {"name":"city","type":"string"},{"name":"x","type":"double"},{"name":"y","type":"double"}]}}]}""");
        return generated(random -> record(
                visit,
                (long) random.nextInt(),
                Stream.generate(() -> text(random, 12)).limit(random.nextInt(6)).toList(),
                random.ints(random.nextInt(20), 0, 5000).boxed().toList(),
                Map.of("clicks", (long) random.nextInt(50), "views", (long) random.nextInt(5000)),
                record(visit.getField("place").schema(), text(random, 12), random.nextDouble(), random.nextDouble())));
    }

    static Schema schemaOf(byte[] container) {
        try (DataFileStream<GenericRecord> records = open(container)) {
            return records.getSchema();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A container's records, each as a bare datum. */
    static List<byte[]> dataOf(byte[] container) {
        List<byte[]> data = new ArrayList<>();
        try (DataFileStream<GenericRecord> records = open(container)) {
            var writer = new GenericDatumWriter<GenericRecord>(records.getSchema());
            for (GenericRecord record : records) {
                ByteArrayOutputStream datum = new ByteArrayOutputStream();
                writer.write(record, EncoderFactory.get().directBinaryEncoder(datum, null));
                data.add(datum.toByteArray());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return data;
    }

    static DataFileStream<GenericRecord> open(byte[] container) throws IOException {
        return new DataFileStream<>(new ByteArrayInputStream(container), new GenericDatumReader<>());
    }

    private static List<byte[]> generated(Function<Random, GenericRecord> next) {
        Random random = new Random(1);
        return List.of(container(
                Stream.generate(() -> next.apply(random)).limit(RECORDS).toList(), "null"));
    }

    private static String text(Random random, int longest) {
        return random.ints(1 + random.nextInt(longest), 'a', 'z' + 1)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    private static GenericRecord record(Schema schema, @Nullable Object... values) {
        GenericRecord record = new GenericData.Record(schema);
        for (int field = 0; field < values.length; field++) {
            record.put(field, values[field]);
        }
        return record;
    }

    private static byte[] container(List<GenericRecord> records, String codec) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (DataFileWriter<GenericRecord> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
            file.setCodec(CodecFactory.fromString(codec)).create(records.get(0).getSchema(), out);
            for (GenericRecord record : records) {
                file.append(record);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }
}
