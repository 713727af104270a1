package io.changewire.examples.flink;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.flink.KafkaChangeEventSchema;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads the in-house format of {@code examples/custom-decoder} from Kafka, and prints each key's changes in order. */
public final class EnvelopeJob {
    private EnvelopeJob() {}

    /** Takes Kafka's bootstrap servers and the topic. */
    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        build(
                env,
                KafkaSource.<ChangeEvent>builder().setBootstrapServers(args[0]).setTopics(args[1]));
        env.execute();
    }

    static void build(StreamExecutionEnvironment env, KafkaSourceBuilder<ChangeEvent> kafka) {
        KafkaSource<ChangeEvent> source = kafka.setDeserializer(
                        new KafkaChangeEventSchema("envelope", Map.of("key-columns", "id")))
                .build();
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "envelopes")
                .filter(event -> event instanceof RowChange)
                .map(event -> (RowChange) event)
                .keyBy(RowChange::key)
                .map(change -> change.operation() + " " + change.table() + " " + change.row())
                .print();
    }
}
