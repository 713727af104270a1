package io.changewire.examples.kafka;

import io.changewire.ChangeEvent;
import io.changewire.kafka.ChangeDeserializer;
import io.changewire.kafka.MessageKeyDeserializer;
import io.changewire.tables.LatestState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Keeps a {@link LatestState} up to date with Kafka's own consumer. */
public final class PlainConsumer implements AutoCloseable {
    private final KafkaConsumer<byte[], List<ChangeEvent>> consumer;
    private final LatestState state;

    /** Subscribes with the given properties, which name at least the brokers, the group and {@code changewire.format}. */
    public PlainConsumer(Map<String, ?> given, String topic, LatestState state) {
        Map<String, Object> properties = new HashMap<>(given);
        properties.put("key.deserializer", MessageKeyDeserializer.class);
        properties.put("value.deserializer", ChangeDeserializer.class);
        properties.put("enable.auto.commit", false);
        properties.put("isolation.level", "read_committed");
        consumer = new KafkaConsumer<>(properties);
        consumer.subscribe(List.of(topic));
        this.state = state;
    }

    /** Applies what has arrived, and returns the number of records. */
    public int poll() {
        var records = ChangeDeserializer.poll(consumer, Duration.ofMillis(100));
        for (ConsumerRecord<byte[], List<ChangeEvent>> record : records) {
            if (record.value() != null) { // null is a tombstone
                record.value().forEach(event -> state.add(event, record.partition()));
            }
        }
        consumer.commitSync();
        return records.count();
    }

    @Override
    public void close() {
        consumer.close();
    }
}
