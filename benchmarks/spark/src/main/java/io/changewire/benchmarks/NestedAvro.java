package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import io.changewire.benchmarks.Comparison.Side;
import java.util.List;
import java.util.Map;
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
                Map.of("arrays, maps and records", () -> AvroWorkloads.dataOf(container())),
                List.of(Side.of("Changewire", () -> plan(OURS)), Side.of("from_avro", () -> plan(THEIRS))),
                // Not the binary rows, since a map's entries can come in any order.
                row -> CatalystTypeConverters.convertToScala(requireNonNull(row), StructType.fromDDL(COLUMNS)));
    }

    private static Contender plan(String query) {
        return new PlanContender(query.formatted(AvroWorkloads.schemaOf(container()), COLUMNS), message -> 1);
    }

    private static byte[] container() {
        return AvroWorkloads.nested().get(0);
    }
}
