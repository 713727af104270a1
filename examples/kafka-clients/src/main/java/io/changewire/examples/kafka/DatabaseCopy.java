package io.changewire.examples.kafka;

import io.changewire.ChangeEvent;
import io.changewire.jdbc.JdbcSink;
import io.changewire.kafka.ChangeDeserializer;
import io.changewire.kafka.MessageKeyDeserializer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Keeps a database up to date from a topic of one partition. Takes Kafka's servers, the topic and the JDBC URL. */
public final class DatabaseCopy {
    private DatabaseCopy() {}

    public static void main(String[] args) {
        Properties properties = new Properties();
        properties.put("bootstrap.servers", args[0]);
        properties.put("auto.offset.reset", "none");
        properties.put("isolation.level", "read_committed");
        properties.put("key.deserializer", MessageKeyDeserializer.class.getName());
        properties.put("value.deserializer", ChangeDeserializer.class.getName());
        properties.put("changewire.format", "auto");
        properties.put("changewire.time-zone", "UTC");
        String topic = args[1];
        TopicPartition partition = new TopicPartition(topic, 0);

        try (var consumer = new KafkaConsumer<byte[], List<ChangeEvent>>(properties);
                JdbcSink sink = JdbcSink.open(args[2], Map.of("job", topic))) {
            consumer.assign(List.of(partition));
            sink.nextOffset(topic, 0)
                    .ifPresentOrElse(
                            offset -> consumer.seek(partition, offset),
                            () -> consumer.seekToBeginning(List.of(partition)));
            while (true) {
                var records = ChangeDeserializer.poll(consumer, Duration.ofSeconds(1));
                for (var record : records) {
                    // A tombstone has no events.
                    sink.write(topic, 0, record.offset(), record.value() == null ? List.of() : record.value());
                }
                if (!sink.tryFlush() && records.isEmpty()) {
                    sink.flush();
                }
            }
        }
    }
}
