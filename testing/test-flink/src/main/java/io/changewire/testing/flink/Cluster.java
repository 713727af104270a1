package io.changewire.testing.flink;

import io.changewire.testing.kafka.Broker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** One Flink cluster and one Kafka broker on 127.0.0.1. Each starts when first used, and lasts as long as the JVM. */
public final class Cluster {
    private static final String HOST = "127.0.0.1";

    /** The options that keep a local cluster on the loopback interface. */
    public static final Map<String, String> LOOPBACK = Map.of(
            "rest.bind-port", "0",
            "rest.bind-address", HOST,
            "rest.address", HOST,
            "jobmanager.bind-host", HOST,
            "jobmanager.rpc.address", HOST,
            "taskmanager.bind-host", HOST,
            "taskmanager.host", HOST);

    private static final int SLOTS = 4;
    private static final AtomicInteger TOPICS = new AtomicInteger();

    private static @Nullable MiniCluster flink;
    private static @Nullable Broker broker;

    private Cluster() {}

    /** The configuration of a client whose jobs run on the cluster, at parallelism 1, and fail at the first error. */
    public static Configuration client() throws Exception {
        return Configuration.fromMap(Map.of(
                "execution.target", "remote",
                "execution.attached", "true",
                "rest.address", HOST,
                "rest.port", Integer.toString(flink().getRestAddress().get().getPort()),
                "parallelism.default", "1",
                "restart-strategy.type", "none"));
    }

    static synchronized MiniCluster flink() throws Exception {
        if (flink == null) {
            flink = startFlink();
        }
        return flink;
    }

    private static MiniCluster startFlink() throws Exception {
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(LOOPBACK))
                .setCommonBindAddress(HOST)
                .setNumSlotsPerTaskManager(SLOTS)
                .build());
        cluster.start();
        atExit(cluster);
        return cluster;
    }

    /** An environment that refuses Kryo. */
    public static StreamExecutionEnvironment streams() throws Exception {
        Configuration config = client();
        config.setString("pipeline.generic-types", "false");
        return new StreamExecutionEnvironment(config);
    }

    public static TableEnvironment tables() throws Exception {
        return TableEnvironment.create(client());
    }

    /** Runs a query to its end, and gives its changelog. */
    public static List<Row> rows(Table query) throws Exception {
        List<Row> rows = new ArrayList<>();
        try (CloseableIterator<Row> results = query.execute().collect()) {
            results.forEachRemaining(rows::add);
        }
        return rows;
    }

    /** The rows that are left when a changelog with retractions has been applied. */
    public static List<Row> materialize(List<Row> changelog) {
        List<Row> rows = new ArrayList<>();
        for (Row change : changelog) {
            Row row = Row.copy(change);
            row.setKind(RowKind.INSERT);
            if (change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER) {
                rows.add(row);
            } else if (!rows.remove(row)) {
                throw new AssertionError("Retracts a row that is not there: " + change);
            }
        }
        return rows;
    }

    public static synchronized Broker broker() throws Exception {
        if (broker == null) {
            Path logs = Files.createTempDirectory("changewire-broker");
            Broker started = Broker.start(logs);
            atExit(() -> {
                started.close();
                FileUtils.deleteDirectory(logs.toFile());
            });
            broker = started;
        }
        return broker;
    }

    /** The name of a new topic of one partition that holds these values. */
    public static String topic(List<byte[]> values) throws Exception {
        String topic = "topic-" + TOPICS.incrementAndGet();
        broker().createTopic(topic, values);
        return topic;
    }

    private static void atExit(AutoCloseable server) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> IOUtils.closeQuietly(server)));
    }
}
