package io.changewire.testing.flink;

import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.testing.TestData;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Feeds a job a topic of two partitions, at parallelism 2. The job takes a checkpoint after the first half, is cancelled
 * after more, and is restored from that checkpoint for the rest. Its consumer group must be named as its topic is.
 */
public final class RestoredJob {
    /** The decoder's options for the scenarios. Debezium's captures lack the records' keys. */
    public static final Map<String, String> OPTIONS = Map.of(
            "time-zone", "UTC",
            "exclude-tables", "updates.(no_key|unique_only)",
            "table-keys", "moment(id), orders(id)",
            "schema-dir", TestData.capture("pg-perf", "debezium-avro-schemas").toString());

    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(10);
    private static final long POLL_MILLIS = 200;

    private final String topic;
    private final Path checkpoints;
    private final List<List<ProducerRecord<byte[], byte[]>>> captures = new ArrayList<>();
    private long sent;

    /** Builds the job in an environment. */
    public interface Builder {
        void build(StreamExecutionEnvironment env) throws Exception;
    }

    public RestoredJob(String topic, Path checkpoints) throws Exception {
        this.topic = topic;
        this.checkpoints = checkpoints;
        Cluster.broker().createTopic(topic, 2);
    }

    /** The scenarios updates, timezone and pg-perf, each in another format. */
    public static RestoredJob ofThreeDatabases(Path checkpoints) throws Exception {
        return new RestoredJob("three", checkpoints)
                .with("updates", "canal-entry.frames", 0)
                .with("timezone", "debezium-json.jsonl", 0)
                .with("pg-perf", "debezium-avro.frames", 1);
    }

    public String topic() {
        return topic;
    }

    /** Adds messages, all in one partition. */
    public RestoredJob with(List<byte[]> messages, int partition) {
        captures.add(
                messages.stream().map(message -> record(message, partition)).toList());
        return this;
    }

    private RestoredJob with(String scenario, String capture, int partition) {
        return with(TestData.messages(TestData.capture(scenario, capture)), partition);
    }

    /** Adds a scenario's Canal JSON, with each table in one of the partitions. */
    public RestoredJob withTablesSpread(String scenario) {
        ChangeDecoder decoder = Codecs.decoder("canal-json", Map.of());
        captures.add(TestData.messages(TestData.capture(scenario, "canal-json.jsonl")).stream()
                .map(message ->
                        record(message, decoder.decode(message).get(0).table().hashCode() & 1))
                .toList());
        return this;
    }

    private ProducerRecord<byte[], byte[]> record(byte[] message, int partition) {
        return new ProducerRecord<>(topic, partition, null, message.length == 0 ? null : message);
    }

    /** Runs the job to the topic's end, and gives what {@code read} finds once its commits have settled. */
    public <T> T run(Builder job, Callable<T> read) throws Exception {
        send(0, 2);
        JobID first = start(job, "");
        String checkpoint;
        try {
            checkpoint = checkpointAtEnd(first);
            send(2, 3);
            // Time to write some of these rows, which the restore must then take back.
            Thread.sleep(5 * POLL_MILLIS);
        } finally {
            cancel(first);
        }
        send(3, 4);
        JobID second = start(job, checkpoint);
        try {
            checkpointAtEnd(second);
            // A task commits a checkpoint's files before it takes part in the next.
            checkpointAtEnd(second);
            checkpointAtEnd(second);
            return read.call();
        } finally {
            cancel(second);
        }
    }

    private void send(int fromQuarter, int toQuarter) throws Exception {
        for (List<ProducerRecord<byte[], byte[]>> all : captures) {
            var part = all.subList(all.size() * fromQuarter / 4, all.size() * toQuarter / 4);
            Cluster.broker().send(part);
            sent += part.size();
        }
    }

    private JobID start(Builder job, String checkpoint) throws Exception {
        Configuration config = Cluster.client();
        config.setString("parallelism.default", "2");
        config.setString("execution.checkpointing.interval", "1 h");
        config.setString("execution.checkpointing.dir", checkpoints.toUri().toString());
        config.setString("execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
        if (!checkpoint.isEmpty()) {
            config.setString("execution.state-recovery.path", checkpoint);
            // Paimon fails once on purpose if a restore has files to commit.
            config.setString("restart-strategy.type", "fixed-delay");
            config.setString("restart-strategy.fixed-delay.attempts", "2");
        }
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(config);
        job.build(env);
        return env.executeAsync().getJobID();
    }

    /** Takes checkpoints until one has all messages so far, and gives its path. */
    private String checkpointAtEnd(JobID job) throws Exception {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        try (Admin admin =
                Admin.create(Map.of("bootstrap.servers", Cluster.broker().address()))) {
            while (System.nanoTime() - deadline < 0) {
                if (Cluster.flink().getJobStatus(job).get().isGloballyTerminalState()) {
                    Cluster.flink()
                            .requestJobResult(job)
                            .get()
                            .toJobExecutionResult(RestoredJob.class.getClassLoader());
                }
                try {
                    String path = Cluster.flink().triggerCheckpoint(job).get();
                    if (committed(admin) == sent) {
                        return path;
                    }
                } catch (ExecutionException notRunning) {
                    // The tasks are starting or failing, and the next round tells which.
                }
                Thread.sleep(POLL_MILLIS);
            }
        }
        throw new AssertionError("The job did not reach the end of " + topic);
    }

    private long committed(Admin admin) throws Exception {
        return admin.listConsumerGroupOffsets(topic).partitionsToOffsetAndMetadata().get().values().stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    private static void cancel(JobID job) throws Exception {
        if (!Cluster.flink().getJobStatus(job).get().isGloballyTerminalState()) {
            Cluster.flink().cancelJob(job).get();
            Cluster.flink().requestJobResult(job).get();
        }
    }
}
