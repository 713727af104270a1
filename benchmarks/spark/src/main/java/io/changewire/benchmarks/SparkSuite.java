package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.benchmarks.Comparison.Side;
import io.changewire.testing.TestData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** {@code from_cdc} and {@code cdc_events} beside what a Spark user would otherwise write for each format. */
final class SparkSuite implements Supplier<List<Comparison>> {
    private static final String BOTH_IMAGES = "op, database, `table`, before, after";
    private static final String FROM_JSON = "from_json";
    private static final String FROM_AVRO = "from_avro";
    private static final String UDF = "a UDF on Canal's classes";
    private static final Map<String, String> UTC = Map.of("time-zone", "UTC");
    private static final Pattern TIME =
            Pattern.compile("(.*\\d\\d:\\d\\d:\\d\\d)(?:\\.0+|(\\.\\d*[1-9])0*)?(?:\\+00:00)?");
    private static final StructType AS_MAPS = StructType.fromDDL(
            "op STRING, database STRING, name STRING, before MAP<STRING, STRING>, after MAP<STRING, STRING>");

    private static final Input CANAL_PROTOBUF = new Input("canal-protobuf", SparkWorkload::canalProtobuf, it -> UTC);
    private static final Input CANAL_JSON = new Input("canal-json", SparkWorkload::canalJson, it -> UTC);
    private static final Input DEBEZIUM = new Input("debezium-json", SparkWorkload::debeziumJson, it -> Map.of());
    private static final Input UNTYPED_DEBEZIUM =
            new Input("debezium-json", SparkWorkload::bareDebeziumJson, it -> Map.of());
    private static final Input BARE_DEBEZIUM =
            new Input("debezium-json", SparkWorkload::bareDebeziumJson, SparkSuite::columnTypes);
    private static final Input MAXWELL = new Input("maxwell-json", SparkWorkload::maxwell, SparkSuite::columnTypes);
    private static final Input OGG = new Input("ogg-json", SparkWorkload::ogg, SparkSuite::columnTypes);
    private static final Input DMS = new Input(
            "dms-json",
            SparkWorkload::dms,
            it -> Map.of(
                    "time-zone",
                    "UTC",
                    "full-row-tables",
                    ".*",
                    "column-types",
                    queries(it).mysqlTypes()));
    private static final Input AVRO = new Input("avro", SparkWorkload::avro, it -> Map.of("schema", it.avroSchema()));
    private static final Input CONFLUENT = new Input(
            "avro-confluent",
            SparkWorkload::debeziumAvro,
            it -> Map.of("schema-dir", it.debeziumAvroSchemas().toString()));

    private final List<Comparison> comparisons = new ArrayList<>();

    SparkSuite() {
        for (String table : Stream.concat(SparkWorkload.CAPTURED.stream(), UnseenTables.NAMES.stream())
                .toList()) {
            typed("canal-protobuf", table, CANAL_PROTOBUF, BOTH_IMAGES, UDF, (it, sql) -> sql.canalProtobuf());
            typed("canal-json", table, CANAL_JSON, BOTH_IMAGES, FROM_JSON, (it, sql) -> sql.canalJson());
            // Our encoder would write this table's DATETIMEs in microseconds, which the connector does not.
            if (!table.equals("perf-wide")) {
                typed("Debezium with schema", table, DEBEZIUM, BOTH_IMAGES, FROM_JSON, (it, sql) -> sql.debeziumJson());
                typed(
                        "Debezium without",
                        table,
                        BARE_DEBEZIUM,
                        BOTH_IMAGES,
                        FROM_JSON,
                        (it, sql) -> sql.bareDebeziumJson());
            }
            typed("maxwell-json", table, MAXWELL, BOTH_IMAGES, FROM_JSON, (it, sql) -> sql.maxwell());
            typed("ogg-json", table, OGG, BOTH_IMAGES, FROM_JSON, (it, sql) -> sql.ogg());
            typed("avro", table, AVRO, "after", FROM_AVRO, (it, sql) -> sql.avro(it.avroSchema()));
            events("cdc_events of Canal protobuf", table, CANAL_PROTOBUF, UDF, SparkQueries.canalProtobufAsMaps());
            events("cdc_events of Canal JSON", table, CANAL_JSON, FROM_JSON, SparkQueries.canalJsonAsMaps());
            events("cdc_events of Debezium", table, UNTYPED_DEBEZIUM, FROM_JSON, SparkQueries.bareDebeziumJsonAsMaps());
        }
        for (String table : SparkWorkload.CAPTURED) {
            typed(
                    "avro-confluent",
                    table,
                    CONFLUENT,
                    BOTH_IMAGES,
                    FROM_AVRO,
                    (it, sql) -> sql.debeziumAvro(it.debeziumAvroSchema()));
            // from_cdc converts the before-image all the same.
            String oneImage = "op, database, `table`, coalesce(after, before)";
            typed(
                    "One image of Canal JSON",
                    table,
                    CANAL_JSON,
                    oneImage,
                    FROM_JSON,
                    (it, sql) -> sql.canalJsonsNewImage());

            jobs(table);
        }
        // These messages have no TIMESTAMP, which they would spell otherwise than DMS does.
        typed("dms-json", "perf-wide", DMS, BOTH_IMAGES, FROM_JSON, (it, sql) -> sql.dms());
        hiding("address", "order_no");
        comparisons.add(NestedAvro.comparison());
        comparisons.addAll(NetChangeJobs.comparisons());
    }

    @Override
    public List<Comparison> get() {
        return comparisons;
    }

    private static Map<String, String> columnTypes(SparkWorkload workload) {
        return Map.of("time-zone", "UTC", "column-types", queries(workload).mysqlTypes());
    }

    private static SparkQueries queries(SparkWorkload workload) {
        return new SparkQueries(workload.columns());
    }

    /** From a message's bytes to Spark's binary rows, which the check compares byte for byte. */
    private void typed(
            String title,
            String table,
            Input input,
            String selected,
            String peer,
            BiFunction<SparkWorkload, SparkQueries, String> theirs) {
        plans(
                title,
                table,
                input,
                it -> queries(it).fromCdc(selected, input.format, input.options.apply(it)),
                peer,
                it -> theirs.apply(it, queries(it)),
                row -> ((InternalRow) requireNonNull(row)).copy());
    }

    private void hiding(String excluded, String hashed) {
        Map<String, String> options = Map.of("time-zone", "UTC", "exclude-columns", excluded, "hash-columns", hashed);
        plans(
                "Hidden columns of Canal JSON",
                "perf-orders",
                CANAL_JSON,
                it -> queries(it).hiding(excluded, hashed).fromCdc(BOTH_IMAGES, CANAL_JSON.format, options),
                "from_json and a hash",
                it -> queries(it).hiding(excluded, hashed).canalJson(),
                row -> ((InternalRow) requireNonNull(row)).copy());
    }

    /** From a message's bytes to rows whose images are maps of text. */
    private void events(String title, String table, Input input, String peer, String theirs) {
        plans(
                title,
                table,
                input,
                it -> SparkQueries.cdcEvents(input.format, input.options.apply(it)),
                peer,
                it -> theirs,
                SparkSuite::inOneSpelling);
    }

    private static Object inOneSpelling(@Nullable Object internal) {
        Row row = (Row) CatalystTypeConverters.convertToScala(internal, AS_MAPS);
        List<Object> values = new ArrayList<>(List.of(row.get(0), row.get(1), row.get(2)));
        for (int image = 3; image < row.size(); image++) {
            Map<String, @Nullable Object> texts = new HashMap<>(row.isNullAt(image) ? Map.of() : row.getJavaMap(image));
            texts.replaceAll((name, text) -> inOneSpellingOfTime(text));
            values.add(texts);
        }
        return values;
    }

    /** Canal leaves out the zeros that end a fraction, and a TIMESTAMP's offset, which is UTC's here. */
    private static @Nullable Object inOneSpellingOfTime(@Nullable Object value) {
        Matcher time = TIME.matcher(String.valueOf(value));
        return time.matches() ? time.group(1) + Objects.toString(time.group(2), "") : Comparison.inOneSpelling(value);
    }

    private void plans(
            String title,
            String table,
            Input input,
            Function<SparkWorkload, String> ours,
            String peer,
            Function<SparkWorkload, String> theirs,
            UnaryOperator<@Nullable Object> normalize) {
        comparisons.add(new Comparison(
                title,
                Map.of(table, () -> input.withRows(new SparkWorkload(table))),
                List.of(
                        Side.of("Changewire", () -> input.plan(new SparkWorkload(table), ours)),
                        new Side(peer, () -> input.plan(new SparkWorkload(table), theirs), peer.equals(UDF))),
                normalize));
    }

    /** The harness's one "message" is a whole job. */
    private void jobs(String table) {
        Supplier<SparkQueries> sql = () -> queries(new SparkWorkload(table));
        comparisons.add(new Comparison(
                "Whole job of Canal JSON",
                Map.of(table, () -> List.of(new byte[0])),
                List.of(
                        Side.of("Changewire", () -> job(table, sql.get().fromCdc(BOTH_IMAGES, CANAL_JSON.format, UTC))),
                        Side.of(FROM_JSON, () -> job(table, sql.get().canalJson()))),
                result -> result));
    }

    /** Plans, schedules and runs a query that reads ten copies of the capture from Parquet and hashes every column. */
    private static Contender job(String scenario, String query) {
        SparkSession spark = PlanContender.newSession();
        String file = TestData.root()
                .resolve("benchmarks/spark/target/" + scenario + ".parquet")
                .toAbsolutePath()
                .toString();
        spark.createDataset(Suites.messages(scenario, "canal-json.jsonl"), Encoders.BINARY())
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

    /** A workload's messages in one format, and the options that our decoder needs for them. */
    private record Input(
            String format,
            Function<SparkWorkload, List<byte[]>> messages,
            Function<SparkWorkload, Map<String, String>> options) {

        List<byte[]> withRows(SparkWorkload workload) {
            Function<byte[], Integer> rowCount = rowCount(workload);
            return messages.apply(workload).stream()
                    .filter(message -> rowCount.apply(message) > 0)
                    .toList();
        }

        Contender plan(SparkWorkload workload, Function<SparkWorkload, String> query) {
            return new PlanContender(query.apply(workload), rowCount(workload));
        }

        private Function<byte[], Integer> rowCount(SparkWorkload workload) {
            ChangeDecoder decoder = Codecs.decoder(format, options.apply(workload));
            return message -> TestData.rows(decoder.decode(message)).size();
        }
    }
}
