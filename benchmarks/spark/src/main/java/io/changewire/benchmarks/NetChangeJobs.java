package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.Column;
import io.changewire.RowChange;
import io.changewire.benchmarks.Comparison.Side;
import io.changewire.spark.NetChanges;
import io.changewire.spark.TableStep;
import io.changewire.testing.KeyedTopic;
import io.changewire.testing.TestData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/**
 * {@code NetChanges} beside {@code from_json} with a window by key. Each side runs whole jobs on a batch of Canal's JSON
 * from two partitions, and hashes every column of each table's net changes. The peer is told the tables' columns.
 */
final class NetChangeJobs {
    private static final String FORMAT = "canal-json";
    private static final Map<String, String> UTC = Map.of("time-zone", "UTC");

    private final SparkSession spark = PlanContender.newSession();
    private final Map<String, List<Column>> tables = new TreeMap<>();
    private final String file;

    /** Writes a batch of copies of a capture's messages for these tables. Each copy has keys of its own. */
    private NetChangeJobs(String scenario, String wanted, int copies) {
        ChangeDecoder decoder = Codecs.decoder(FORMAT, UTC);
        List<Row> once = new ArrayList<>();
        for (var message : KeyedTopic.of(TestData.capture(scenario, FORMAT + ".jsonl"), FORMAT, UTC, 2)) {
            for (RowChange change : TestData.rows(decoder.decode(message.value()))) {
                if (change.table().name().matches(wanted)) {
                    tables.put(change.table().name(), change.schema().columns());
                    once.add(RowFactory.create(
                            new String(message.value(), UTF_8), message.partition(), (long) once.size()));
                }
            }
        }
        file = TestData.root()
                .resolve("benchmarks/spark/target/batch-" + scenario + ".parquet")
                .toAbsolutePath()
                .toString();
        // The default of 200 would only slow the peer down.
        spark.conf().set("spark.sql.shuffle.partitions", 2);
        spark.range(1, copies + 1)
                .crossJoin(spark.createDataFrame(once, StructType.fromDDL("json STRING, partition INT, line BIGINT")))
                .selectExpr(
                        "binary(regexp_replace(json, '\"id\":\"(?=[0-9])', concat('\"id\":\"', 100 + id))) AS value",
                        "partition",
                        "id * " + once.size() + " + line AS offset")
                .repartitionByRange(2, functions.col("partition"))
                .sortWithinPartitions("partition", "offset")
                .write()
                .mode("overwrite")
                .parquet(file);
    }

    static List<Comparison> comparisons() {
        return List.of(
                comparison("perf-orders", "perf-orders", ".*", 20),
                comparison("25 of perf-many-tables", "perf-many-tables", ".*_0000", 160));
    }

    /** The harness's one "message" is a whole batch. */
    private static Comparison comparison(String name, String scenario, String tables, int copies) {
        Supplier<NetChangeJobs> jobs = () -> new NetChangeJobs(scenario, tables, copies);
        return new Comparison(
                "Net changes of a batch",
                Map.of(name, () -> List.of(new byte[0])),
                List.of(
                        Side.of("Changewire", () -> jobs.get()::ours),
                        Side.of("from_json and a window", () -> jobs.get()::theirs)),
                result -> result);
    }

    private Dataset<Row> batch() {
        return spark.read().schema("value BINARY, partition INT, offset BIGINT").parquet(file);
    }

    private void ours(byte[] unused, Sink sink) {
        try (NetChanges changes = NetChanges.of(batch(), FORMAT, UTC)) {
            for (TableStep step : changes.steps()) {
                if (step.count() > 0) {
                    sink.accept(digest(step.rows().select("op", "key.id", "row")));
                }
            }
        }
    }

    private void theirs(byte[] unused, Sink sink) {
        batch().createOrReplaceTempView("messages");
        if (tables.size() == 1) {
            SparkQueries sql = new SparkQueries(tables.values().iterator().next());
            sink.accept(digest(spark.sql(sql.netChanges("(" + sql.latestCanalRows() + ")"))));
            return;
        }
        // One schema cannot hold all tables, so rows are maps. They are cached, or each table would parse them again.
        Dataset<Row> latest = spark.sql(SparkQueries.latestCanalRowsAsMaps()).persist();
        latest.createOrReplaceTempView("latest");
        tables.forEach((table, columns) -> sink.accept(
                digest(spark.sql(new SparkQueries(columns).netChanges("latest WHERE name = '" + table + "'")))));
        latest.unpersist();
    }

    private static List<Row> digest(Dataset<Row> changes) {
        return changes.selectExpr("count(*)", "sum(hash(*))").collectAsList();
    }
}
