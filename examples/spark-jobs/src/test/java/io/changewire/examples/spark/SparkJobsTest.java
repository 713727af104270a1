package io.changewire.examples.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.testing.KeyedTopic;
import io.changewire.testing.Manual;
import io.changewire.testing.RecordedChange;
import io.changewire.testing.RecordedRows;
import io.changewire.testing.TestData;
import io.changewire.testing.kafka.Broker;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class SparkJobsTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    static Path directory;

    private static Broker broker;
    private static SparkSession spark;

    @BeforeAll
    static void start() throws Exception {
        broker = Broker.start(Files.createDirectory(directory.resolve("broker")));
        spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.sql.extensions", "io.changewire.spark.ChangewireExtensions")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.sql.warehouse.dir", directory.resolve("tables").toString())
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.sql.datetime.java8API.enabled", true)
                .config("spark.changewire.time-zone", "UTC")
                .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                .config("spark.sql.catalog.lake.type", "hadoop")
                .config("spark.sql.catalog.lake.cache-enabled", false)
                .config(
                        "spark.sql.catalog.lake.warehouse",
                        directory.resolve("lake").toString())
                .getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
        broker.close();
    }

    @Test
    void theFirstJobGivesEachBalanceBeforeAndAfter() throws Exception {
        broker.createTopic("cdc", TestData.messages(TestData.capture("basic", "canal-protobuf.frames")));

        assertThat(run(BalanceJob.balances(spark, broker.address(), "cdc"), "balances"))
                .isEqualTo(RecordedChange.of("basic", "account").stream()
                        .map(it -> RowFactory.create(
                                it.op(), Long.valueOf(it.row().get("id")), balance(it.before()), balance(it.after())))
                        .toList());
        assertThat(manual())
                .contains(((org.apache.spark.sql.classic.Dataset<Row>) spark.table("balances"))
                        .showString(20, 20, false));
    }

    @Test
    void theJobEmitsEachEntrysTypeAndTheDatabasesRows() throws Exception {
        List<byte[]> entries = TestData.messages(TestData.capture("updates", "canal-entry.frames"));
        List<byte[]> withTombstone = new ArrayList<>(entries);
        withTombstone.add(3, null);
        broker.createTopic("entries", withTombstone);

        List<Row> emitted = run(CanalEntriesJob.entries(spark, broker.address(), "entries"), "entries");

        List<List<Object>> rows = new ArrayList<>();
        for (Row entry : emitted) {
            for (JsonNode row : JSON.readTree(entry.getString(1)).required("rowdata")) {
                rows.add(List.of(entry.getString(0), row));
            }
        }
        assertThat(rows)
                .isEqualTo(RecordedChange.all("updates").stream()
                        .map(change -> List.of(change.op().toUpperCase(Locale.ROOT), rowData(change)))
                        .toList());
        assertThat(emitted)
                .hasSameSizeAs(entries)
                .contains(
                        RowFactory.create("CREATE", "{\"rowdata\":[]}"),
                        RowFactory.create("COMMIT", "{\"rowdata\":[]}"));
    }

    @Test
    void aStreamGivesTypedChangesAndRoutesABadMessage() throws Exception {
        List<byte[]> messages = new ArrayList<>(TestData.messages(TestData.capture("basic", "canal-protobuf.frames")));
        messages.add(0, "garbage".getBytes(UTF_8));
        broker.createTopic("packets", messages);
        spark.readStream()
                .format("kafka")
                .option("kafka.bootstrap.servers", broker.address())
                .option("subscribe", "packets")
                .option("startingOffsets", "earliest")
                .option("includeHeaders", true)
                .load()
                .createTempView("kafka");

        Dataset<Row> changes = spark.sql("""
                SELECT op, before.balance AS was, after.balance AS now, error.message
                FROM kafka
                LATERAL VIEW from_cdc(struct(value, key, topic, headers), 'canal-protobuf',
                                      'id BIGINT, balance DECIMAL(10,2)',
                                      map('include-tables', 'basic[.]account', 'on-error', 'route')) change""");

        List<Row> rows = run(changes, "changes");
        assertThat(rows.get(0)).isEqualTo(RowFactory.create("error", null, null, messages.get(0)));
        assertThat(rows.subList(1, rows.size()))
                .isEqualTo(RecordedChange.of("basic", "account").stream()
                        .map(it -> RowFactory.create(it.op(), balance(it.before()), balance(it.after()), null))
                        .toList());
    }

    @Test
    void theLakehouseJobGoesOnFromItsCheckpoint() throws Exception {
        keepInIceberg("basic", "canal-protobuf.frames", Map.of("include-tables", "basic[.]account"));
    }

    @Tag("full")
    @Timeout(1800)
    @ParameterizedTest
    @ValueSource(strings = {"updates", "perf-many-tables"})
    void theLakehouseJobKeepsAWholeDatabase(String scenario) throws Exception {
        Map<String, String> options = new HashMap<>(TestData.options(TestData.capture(scenario, "truth.jsonl")));
        options.put("exclude-tables", "updates[.]no_key");
        options.put("table-keys", "unique_only(code)");
        keepInIceberg(scenario, "canal-protobuf.frames", options);
    }

    /** Runs the job on half of a capture, takes the commit of its batch back, and runs it again with the rest. */
    private static void keepInIceberg(String scenario, String file, Map<String, String> options) throws Exception {
        List<ProducerRecord<byte[], byte[]>> records = keyed(scenario, file, options);
        Path checkpoint = directory.resolve("checkpoint-" + scenario);
        options.forEach((key, value) -> spark.conf().set("spark.changewire." + key, value));
        try {
            broker.send(records.subList(0, records.size() / 2));
            runLakehouseJob(scenario, checkpoint);
            Files.delete(checkpoint.resolve("commits/0"));
            Files.deleteIfExists(checkpoint.resolve("commits/.0.crc"));
            broker.send(records.subList(records.size() / 2, records.size()));
            runLakehouseJob(scenario, checkpoint);
        } finally {
            options.keySet().forEach(key -> spark.conf().unset("spark.changewire." + key));
        }
        assertLakeEqualsTruth(scenario, scenario.equals("basic") ? "account" : "(?!no_key).*");
    }

    /** Makes a topic of two partitions, and gives its records. */
    private static List<ProducerRecord<byte[], byte[]>> keyed(String scenario, String file, Map<String, String> options)
            throws Exception {
        broker.createTopic(scenario, 2);
        return KeyedTopic.of(TestData.capture(scenario, file), "canal-protobuf", options, 2).stream()
                .map(it -> new ProducerRecord<byte[], byte[]>(scenario, it.partition(), null, it.value()))
                .toList();
    }

    private static void runLakehouseJob(String topic, Path checkpoint) throws Exception {
        FutureTask<Void> job = new FutureTask<>(() -> {
            LakehouseJob.main(new String[] {broker.address(), topic, checkpoint.toString()});
            return null;
        });
        new Thread(job).start();
        while (spark.streams().active().length == 0 && !job.isDone()) {
            Thread.sleep(20);
        }
        for (StreamingQuery query : spark.streams().active()) {
            query.processAllAvailable();
            query.stop();
        }
        job.get();
    }

    private static void assertLakeEqualsTruth(String scenario, String tables) {
        assertThat(RecordedRows.of(scenario))
                .filteredOn(truth -> truth.table().name().matches(tables))
                .isNotEmpty()
                .allSatisfy(truth -> assertThat(
                                spark.table("lake." + truth.sqlName()).collectAsList())
                        .map(row -> IntStream.range(0, row.size())
                                .mapToObj(i -> RecordedRows.comparable(row.get(i)))
                                .toList())
                        .containsExactlyInAnyOrderElementsOf(truth.rows()));
    }

    @Test
    @Tag("full")
    void pySparkKeepsADatabaseInIceberg() throws Exception {
        broker.send(keyed("perf-bulk", "canal-protobuf.frames", Map.of("time-zone", "UTC")));

        String output = python("lakehouse.py", broker.address(), "perf-bulk", directory + "/checkpoint-python");

        assertThat(output).doesNotContain("Traceback");
        assertLakeEqualsTruth("perf-bulk", ".*");
    }

    @Test
    @Tag("full")
    void pySparkReadsEachStep() throws Exception {
        String output = python(
                "net_changes.py",
                TestData.capture("timezone", "canal-json.jsonl").toString());

        assertThat(output.lines().filter(line -> line.matches("(step|change) .*")))
                .as(output)
                .hasSize(7)
                .endsWith("change delete 2", "change put 1", "change put 3", "change put 4", "change put 5");
    }

    /** The output of a program in PySpark, which has the catalog {@code lake} and Kafka's source. */
    private static String python(String program, String... arguments) throws Exception {
        assumeTrue(
                new ProcessBuilder("python3", "-c", "import pyspark").start().waitFor() == 0,
                "python3 needs PySpark 4.1");
        String jars = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(jar ->
                        jar.matches(".*(changewire-spark|iceberg-|-kafka-0-10|kafka-clients|commons-pool2)[^/]*jar"))
                .collect(Collectors.joining(","));
        ProcessBuilder python = new ProcessBuilder(
                        "python3",
                        Path.of("src/main/python", program).toAbsolutePath().toString())
                .directory(directory.toFile())
                .redirectErrorStream(true);
        python.command().addAll(List.of(arguments));
        String settings = Stream.of(spark.sparkContext().getConf().getAll())
                .filter(setting -> setting._1().matches("spark[.](ui|changewire|sql[.]catalog|driver[.](host|bind)).*"))
                .map(setting -> " --conf '" + setting._1() + "=" + setting._2() + "'")
                .collect(Collectors.joining());
        python.environment()
                .put("PYSPARK_SUBMIT_ARGS", "--master local[2]" + settings + " --jars '" + jars + "' pyspark-shell");
        return new String(python.start().getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    @Tag("full")
    void pySparkReadsTheDatabasesBalances() throws Exception {
        String output = python(
                "balances.py", TestData.capture("basic", "canal-json.jsonl").toString());

        assertThat(output.lines().filter(line -> line.startsWith("change ")))
                .as(output)
                .containsExactlyElementsOf(RecordedChange.of("basic", "account").stream()
                        .map(it -> {
                            Map<String, String> row = it.after() != null ? it.after() : it.before();
                            return String.join(" ", "change", it.op(), row.get("id"), row.get("balance"));
                        })
                        .toList());
    }

    @Test
    void theManualsSnippetsAreFromTestedCode() throws IOException {
        assertThat(Manual.snippetsMissingFrom("spark.md", "examples/spark-jobs/src"))
                .isEmpty();
        assertThat(manual()).contains(Files.readString(Path.of("src/main/python/balances.py")));
        assertThat(Manual.snippetsMissingFrom("spark-lakehouse.md", "examples/spark-jobs/src"))
                .isEmpty();
        assertThat(TestData.root().resolve("docs/spark-lakehouse.md"))
                .content(UTF_8)
                .contains(
                        Files.readString(Path.of("src/main/python/lakehouse.py")),
                        Files.readString(Path.of("src/main/python/net_changes.py")));
    }

    private static String manual() throws IOException {
        return Files.readString(TestData.root().resolve("docs/spark.md"));
    }

    private static List<Row> run(Dataset<Row> stream, String name) throws Exception {
        stream.writeStream()
                .format("memory")
                .queryName(name)
                .option("checkpointLocation", directory.resolve(name).toString())
                .trigger(Trigger.AvailableNow())
                .start()
                .awaitTermination();
        return spark.table(name).collectAsList();
    }

    private static JsonNode rowData(RecordedChange change) {
        return JSON.valueToTree(Map.of(
                "row_data",
                Map.of(
                        "before", Objects.requireNonNullElse(change.before(), Map.of()),
                        "after", Objects.requireNonNullElse(change.after(), Map.of()))));
    }

    private static BigDecimal balance(Map<String, String> image) {
        return image == null ? null : new BigDecimal(image.get("balance"));
    }
}
