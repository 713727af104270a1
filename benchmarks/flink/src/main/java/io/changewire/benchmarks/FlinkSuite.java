package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.changewire.testing.RecordedChange;
import io.changewire.testing.flink.Cluster;
import io.changewire.testing.flink.DeclaredTypes;
import io.changewire.testing.flink.FormatTable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.util.Collector;

/** Format {@code changewire} beside Flink's {@code canal-json}, on the same messages and the same declared columns. */
final class FlinkSuite implements Supplier<List<Comparison>> {
    private static final String FILE = "canal-json.jsonl";
    private static final String PEER = "Flink's canal-json";
    // Enough for a job's work to outweigh its start.
    private static final long TOPIC_BYTES = 400 << 20;

    /** Runs the comparisons that match a regular expression, or all. */
    public static void main(String[] args) throws Exception {
        // The threads of the broker and the cluster would keep this JVM alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            thread.getThreadGroup().uncaughtException(thread, failure);
            System.exit(1);
        });
        Report.main(new String[] {FlinkSuite.class.getName(), args.length > 0 ? args[0] : ""});
        System.exit(0);
    }

    @Override
    public List<Comparison> get() {
        return Stream.of("perf-orders", "perf-wide")
                .flatMap(scenario -> Stream.of(rows(scenario), binaryRows(scenario), wholeJob(scenario)))
                .toList();
    }

    private static Comparison rows(String scenario) {
        return formats("Bytes to RowData", scenario, type -> row -> row);
    }

    /** Flink's format leaves text as strings until a row is shuffled or stored, and ours starts with UTF-8. */
    private static Comparison binaryRows(String scenario) {
        return formats("Bytes to BinaryRowData", scenario, type -> {
            RowDataSerializer serializer = new RowDataSerializer(type);
            return row -> serializer.toBinaryRow(row).copy();
        });
    }

    private static Comparison formats(String title, String scenario, Function<RowType, UnaryOperator<RowData>> finish) {
        Function<FormatTable, Contender> contender = table -> {
            DeserializationSchema<RowData> reader = unchecked(table::reader);
            UnaryOperator<RowData> finisher = finish.apply(rowType(scenario));
            return (message, sink) -> reader.deserialize(message, new Collector<>() {
                @Override
                public void collect(RowData row) {
                    sink.accept(finisher.apply(row));
                }

                @Override
                public void close() {}
            });
        };
        String columns = columns(scenario);
        return new Comparison(
                title,
                Map.of(scenario, () -> Suites.messages(scenario, FILE)),
                List.of(
                        Comparison.Side.of(
                                "Changewire",
                                () -> contender.apply(
                                        new FormatTable("changewire", columns).with("format", "canal-json"))),
                        Comparison.Side.of(PEER, () -> contender.apply(new FormatTable("canal-json", columns)))),
                row -> row);
    }

    /** The one "message" is a topic's name. Kafka's connector pushes no filter down, so each side makes every row. */
    private static Comparison wholeJob(String scenario) {
        Function<String, Contender> job = format -> (topic, sink) -> unchecked(() -> {
                    TableEnvironment tables = Cluster.tables();
                    tables.executeSql("""
                            CREATE TABLE t (%s) WITH ('connector'='kafka', 'topic'='%s', %s,
                              'properties.bootstrap.servers'='%s', 'scan.startup.mode'='earliest-offset',
                              'scan.bounded.mode'='latest-offset')""".formatted(
                                    columns(scenario),
                                    new String(topic, UTF_8),
                                    format,
                                    Cluster.broker().address()));
                    return Cluster.rows(tables.sqlQuery("SELECT * FROM t WHERE MOD(id, 500) = 1"));
                })
                .forEach(sink::accept);
        return new Comparison(
                "Whole job",
                Map.of(scenario, () -> List.of(unchecked(() -> topic(scenario)).getBytes(UTF_8))),
                List.of(
                        Comparison.Side.of(
                                "Changewire",
                                () -> job.apply("'format'='changewire', 'changewire.format'='canal-json'")),
                        Comparison.Side.of(PEER, () -> job.apply("'format'='canal-json'"))),
                row -> row);
    }

    private static String topic(String scenario) throws Exception {
        List<byte[]> messages = Suites.messages(scenario, FILE);
        long bytes = messages.stream().mapToLong(message -> message.length).sum();
        return Cluster.topic(Collections.nCopies((int) (TOPIC_BYTES / bytes), messages).stream()
                .flatMap(List::stream)
                .toList());
    }

    /** Flink's format refuses Canal's TIMESTAMP text as an instant, so both sides read it as a wall-clock time. */
    private static String columns(String scenario) {
        Map<String, String> types =
                requireNonNull(RecordedChange.all(scenario).get(0).types());
        return DeclaredTypes.columns(types).replace("TIMESTAMP_LTZ", "TIMESTAMP");
    }

    private static RowType rowType(String scenario) {
        return (RowType) LogicalTypeParser.parse("ROW<" + columns(scenario) + ">", FlinkSuite.class.getClassLoader());
    }

    private static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
