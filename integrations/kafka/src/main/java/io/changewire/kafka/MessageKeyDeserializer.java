package io.changewire.kafka;

import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Leaves a record's key as bytes, and shows it to the {@link ChangeDeserializer} of the same record, which Kafka gives
 * only the value. Debezium names a table's key columns nowhere else, and a dead letter needs its key.
 */
public final class MessageKeyDeserializer implements Deserializer<byte[]> {
    // Kafka reads a record's key and then its value on one thread, and passes both the same Headers object.
    private static final ThreadLocal<@Nullable Seen> LAST = new ThreadLocal<>();

    @Override
    public byte @Nullable [] deserialize(String topic, byte @Nullable [] key) {
        return key;
    }

    @Override
    public byte @Nullable [] deserialize(String topic, Headers headers, byte @Nullable [] key) {
        LAST.set(new Seen(headers, key));
        return key;
    }

    /** The key of the record that has these headers, if this thread has just read it. */
    static byte @Nullable [] takeKey(@Nullable Headers headers) {
        Seen seen = LAST.get();
        if (seen == null) {
            return null;
        }
        // Cheaper than remove(), after which each record would make the thread a new entry.
        LAST.set(null);
        // After a tombstone, whose value Kafka does not deserialize, an earlier record's key is left.
        return seen.headers == headers ? seen.key : null;
    }

    private static final class Seen {
        final Headers headers;
        final byte @Nullable [] key;

        Seen(Headers headers, byte @Nullable [] key) {
            this.headers = headers;
            this.key = key;
        }
    }
}
