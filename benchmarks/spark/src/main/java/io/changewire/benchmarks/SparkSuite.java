package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import io.changewire.benchmarks.Comparison.Side;
import io.changewire.testing.TestData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** {@code from_cdc} beside {@code from_json} with explode and casts, on Canal's JSON. */
final class SparkSuite implements Supplier<List<Comparison>> {
    private static final String CAPTURE = "canal-json.jsonl";

    @Override
    public List<Comparison> get() {
        List<Comparison> comparisons = new ArrayList<>();
        for (String scenario : List.of("perf-orders", "perf-wide")) {
            SparkQueries queries = new SparkQueries(scenario);
            comparisons.add(rows("Both images", scenario, queries.fromCdc(), queries.fromJson()));
            comparisons.add(rows("One image", scenario, queries.oneImageFromCdc(), queries.oneImageFromJson()));
            comparisons.add(job(scenario, queries));
        }
        return comparisons;
    }

    /** From a message's bytes to Spark's binary rows, which the check compares byte for byte. */
    private static Comparison rows(String title, String scenario, String ours, String theirs) {
        return new Comparison(
                title,
                Map.of(scenario, () -> Suites.messages(scenario, CAPTURE)),
                List.of(
                        Side.of("Changewire", () -> new PlanContender(ours)),
                        Side.of("from_json", () -> new PlanContender(theirs))),
                row -> ((InternalRow) requireNonNull(row)).copy());
    }

    /** The harness's one "message" is a whole job. */
    private static Comparison job(String scenario, SparkQueries queries) {
        return new Comparison(
                "Whole job",
                Map.of(scenario, () -> List.of(new byte[0])),
                List.of(
                        Side.of("Changewire", () -> job(scenario, queries.fromCdc())),
                        Side.of("from_json", () -> job(scenario, queries.fromJson()))),
                result -> result);
    }

    /** Plans, schedules and runs a query that reads ten copies of the capture from Parquet and hashes every column. */
    private static Contender job(String scenario, String query) {
        SparkSession spark = PlanContender.newSession();
        String file = TestData.root()
                .resolve("benchmarks/spark/target/" + scenario + ".parquet")
                .toAbsolutePath()
                .toString();
        spark.createDataset(Suites.messages(scenario, CAPTURE), Encoders.BINARY())
                .crossJoin(spark.range(10))
                .select("value")
                .coalesce(1)
                .write()
                .mode("overwrite")
                // Or Parquet would store the copies once.
                .option("parquet.enable.dictionary", false)
                .parquet(file);
        return (message, sink) -> {
            spark.read().schema("value BINARY").parquet(file).createOrReplaceTempView("messages");
            sink.accept(spark.sql("SELECT count(*), sum(hash(*)) FROM (" + query + ")")
                    .collectAsList());
        };
    }
}
