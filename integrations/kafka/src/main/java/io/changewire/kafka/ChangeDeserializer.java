package io.changewire.kafka;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.UnavailableException;
import io.changewire.WireMessage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a record's value into its events, in the format that {@code changewire.format} names. The decoder's options
 * take the same prefix. It is safe to share between threads.
 *
 * <p>A bad message throws {@link DecodeException}, unless {@code changewire.on-error} is {@code skip} or a {@link
 * BadMessageHandler} is given. An {@link UnavailableException}, such as a missing schema, is never skipped.
 *
 * <p>A consumer does not deserialize a tombstone, so that record's value is null. Kafka Streams gets an empty list.
 */
public final class ChangeDeserializer implements Deserializer<List<ChangeEvent>> {
    private final Map<String, ?> own;
    private volatile @Nullable MessageReader reader;
    // Spring configures and closes one instance for each of the consumers that share it.
    private int users;

    /** A deserializer for Kafka to {@link #configure}. */
    public ChangeDeserializer() {
        own = Map.of();
    }

    /** A deserializer that is ready for use. Its {@code changewire.*} properties win over any that a client adds. */
    public ChangeDeserializer(Map<String, ?> properties) {
        own = new HashMap<>(properties);
        reader = new MessageReader(new Settings(Map.of(), own), own);
    }

    @Override
    public synchronized void configure(Map<String, ?> properties, boolean isKey) {
        Settings.requireValue(isKey, ChangeDeserializer.class);
        Settings settings = new Settings(properties, own);
        MessageReader old = reader;
        if (old == null || !old.serves(settings)) {
            reader = new MessageReader(settings, properties);
            if (old != null) {
                old.close();
            }
        }
        users++;
    }

    @Override
    public List<ChangeEvent> deserialize(@Nullable String topic, byte @Nullable [] value) {
        return deserialize(topic, null, value);
    }

    @Override
    public List<ChangeEvent> deserialize(@Nullable String topic, @Nullable Headers headers, byte @Nullable [] value) {
        return read(KafkaMessages.toMessage(topic, headers, MessageKeyDeserializer.takeKey(headers), value));
    }

    /** The events of a record that was consumed as bytes. The decoder sees its key, topic and headers. */
    public List<ChangeEvent> deserialize(ConsumerRecord<byte[], byte[]> record) {
        return read(KafkaMessages.toMessage(record.topic(), record.headers(), record.key(), record.value()));
    }

    private List<ChangeEvent> read(WireMessage message) {
        MessageReader current = reader;
        if (current == null) {
            throw Settings.notConfigured(ChangeDeserializer.class);
        }
        return current.read(message);
    }

    @Override
    public synchronized void close() {
        MessageReader current = reader;
        users = Math.max(users - 1, 0);
        if (users == 0 && current != null) {
            current.close();
        }
    }
}
