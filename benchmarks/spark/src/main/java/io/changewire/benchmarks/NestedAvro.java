package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import io.changewire.benchmarks.Comparison.Side;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.types.StructType;

/** {@code from_cdc} beside {@code from_avro} on bare data with arrays, maps and records, which MySQL's tables lack. */
final class NestedAvro {
    private static final String COLUMNS = "id BIGINT, tags ARRAY<STRING>, timings ARRAY<INT>,"
            + " counts MAP<STRING, BIGINT>, place STRUCT<city: STRING, x: DOUBLE, y: DOUBLE>";
    private static final String OURS =
            "SELECT after.* FROM messages LATERAL VIEW from_cdc(value, 'avro', '%2$s', map('schema', '%1$s')) change";
    private static final String THEIRS = "SELECT m.* FROM (SELECT from_avro(value, '%s', map()) AS m FROM messages)";

    private NestedAvro() {}

    static Comparison comparison() {
        return new Comparison(
                "avro",
                Map.of("arrays, maps and records", NestedAvro::data),
                List.of(Side.of("Changewire", () -> plan(OURS)), Side.of("from_avro", () -> plan(THEIRS))),
                // Not the binary rows, since a map's entries can come in any order.
                row -> CatalystTypeConverters.convertToScala(requireNonNull(row), StructType.fromDDL(COLUMNS)));
    }

    private static Contender plan(String query) {
        try (DataFileStream<GenericRecord> records = records()) {
            return new PlanContender(query.formatted(records.getSchema(), COLUMNS), message -> 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<byte[]> data() {
        List<byte[]> data = new ArrayList<>();
        try (DataFileStream<GenericRecord> records = records()) {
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

    private static DataFileStream<GenericRecord> records() throws IOException {
        return new DataFileStream<>(
                new ByteArrayInputStream(AvroWorkloads.nested().get(0)), new GenericDatumReader<>());
    }
}
