package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.testing.flink.Cluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.util.Collector;

/** Changewire in Flink beside what its users have today, on the same messages and with the same values. */
final class FlinkSuite implements Supplier<List<Comparison>> {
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
        List<Comparison> all = new ArrayList<>();
        for (FlinkTable table : FlinkTable.ALL) {
            all.addAll(SqlFormats.of(table));
            all.addAll(Shuffles.of(table));
            if (table.isCaptured()) {
                all.add(wholeJob(table));
            }
        }
        all.add(SqlFormats.hiding());
        all.add(PaimonFormats.canalJson());
        all.addAll(IcebergRecords.canalJson());
        return all;
    }

    /** Gives the sink each record that the schema makes. */
    static <T> Contender reading(DeserializationSchema<T> schema) {
        return (message, sink) -> schema.deserialize(message, new Collector<T>() {
            @Override
            public void collect(T record) {
                sink.accept(record);
            }

            @Override
            public void close() {}
        });
    }

    /** The one "message" is a topic's name. Kafka's connector pushes no filter down, so each side makes every row. */
    private static Comparison wholeJob(FlinkTable table) {
        Function<String, Contender> job = format -> (topic, sink) -> unchecked(() -> {
                    TableEnvironment tables = Cluster.tables();
                    tables.executeSql("""
                            CREATE TABLE t (%s) WITH ('connector'='kafka', 'topic'='%s', %s,
                              'properties.bootstrap.servers'='%s', 'scan.startup.mode'='earliest-offset',
                              'scan.bounded.mode'='latest-offset')""".formatted(
                                    table.columns(),
                                    new String(topic, UTF_8),
                                    format,
                                    Cluster.broker().address()));
                    return Cluster.rows(tables.sqlQuery("SELECT * FROM t WHERE MOD(id, 500) = 1"));
                })
                .forEach(sink::accept);
        return new Comparison(
                "Whole job",
                Map.of(
                        table.name(),
                        () -> List.of(unchecked(() -> topic(table.canalJson())).getBytes(UTF_8))),
                List.of(
                        Comparison.Side.of(
                                "Changewire",
                                () -> job.apply("'format'='changewire', 'changewire.format'='canal-json'")),
                        Comparison.Side.of(PEER, () -> job.apply("'format'='canal-json'"))),
                row -> row);
    }

    private static String topic(List<byte[]> messages) throws Exception {
        long bytes = messages.stream().mapToLong(message -> message.length).sum();
        return Cluster.topic(Collections.nCopies((int) (TOPIC_BYTES / bytes), messages).stream()
                .flatMap(List::stream)
                .toList());
    }

    static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
