package io.changewire.kafka;

import io.changewire.ChangeEncoder;
import io.changewire.ChangeEvent;
import io.changewire.EncodeException;
import io.changewire.WireMessage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Turns events into a record's value, in the format that {@code changewire.format} names. The encoder's options take the
 * same prefix. It is safe to share between threads.
 *
 * <p>Where the format has no place for an event, one that changes no data is left out: a transaction mark, a heartbeat,
 * or a statement that only accompanies rows. Any other throws {@link EncodeException}.
 */
public final class ChangeSerializer implements Serializer<List<ChangeEvent>> {
    private final Map<String, ?> own;
    private volatile @Nullable Settings settings;
    private volatile @Nullable ChangeEncoder encoder;

    /** A serializer for Kafka to {@link #configure}. */
    public ChangeSerializer() {
        own = Map.of();
    }

    /** A serializer that is ready for use. Its {@code changewire.*} properties win over any that a client adds. */
    public ChangeSerializer(Map<String, ?> properties) {
        own = new HashMap<>(properties);
        configure(Map.of(), false);
    }

    @Override
    public void configure(Map<String, ?> properties, boolean isKey) {
        Settings.requireValue(isKey, ChangeSerializer.class);
        Settings given = new Settings(properties, own);
        // A Serde of a format that cannot be written must still read, so that error waits for the first write.
        encoder = given.hasEncoder() ? given.newEncoder() : null;
        settings = given;
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable List<ChangeEvent> events) {
        return serialize(topic, null, events);
    }

    /**
     * The one message of the events. Null gives a tombstone. No events give an empty value, which deletes nothing from
     * a compacted topic.
     *
     * @throws SerializationException if the format needs several messages; {@link #records} makes those
     */
    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Headers headers, @Nullable List<ChangeEvent> events) {
        if (events == null) {
            return null;
        }
        List<WireMessage> messages = encode(events);
        if (messages.isEmpty()) {
            return new byte[0];
        }
        if (messages.size() > 1) {
            throw new SerializationException("These events take " + messages.size() + " messages in " + encoder
                    + ", and a record holds one; give each event a list of its own, or use ChangeSerializer.records");
        }
        WireMessage message = messages.get(0);
        if (headers != null) {
            KafkaMessages.addHeaders(message, headers);
        } else if (!message.headers().isEmpty()) {
            throw new SerializationException(encoder + " needs headers, and this call has no place for them");
        }
        return message.toByteArray();
    }

    /**
     * All of the records that the events take, for a producer of bytes, with the format's keys, headers and tombstones.
     *
     * @param key the key of the records that the format gives none; Kafka keeps in order only records with equal keys
     */
    public List<ProducerRecord<byte[], byte[]>> records(
            String topic, byte @Nullable [] key, List<? extends ChangeEvent> events) {
        return encode(events).stream()
                .map(message -> KafkaMessages.toRecord(topic, message.key() == null ? message.withKey(key) : message))
                .toList();
    }

    private List<WireMessage> encode(List<? extends ChangeEvent> events) {
        ChangeEncoder current = encoder();
        return current.encode(events.stream()
                .filter(event -> current.supports(event.kind()) || !event.changesNothing())
                .toList());
    }

    private ChangeEncoder encoder() {
        Settings given = settings;
        if (given == null) {
            throw Settings.notConfigured(ChangeSerializer.class);
        }
        ChangeEncoder made = encoder;
        return made != null ? made : given.newEncoder();
    }
}
