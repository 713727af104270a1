package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.kafka.ChangeDeserializer;
import io.changewire.kafka.MessageKeyDeserializer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Changewire's key and value deserializers, called as Kafka calls them, and then every value read. */
final class KafkaContender implements Contender {
    private static final String TOPIC = "changes";
    // Their peers read an update's old values only where the message has them.
    private static final Set<String> OLD_VALUES_IF_CHANGED = Set.of("canal-json", "maxwell-json");

    /** How a value arrives. */
    enum Entry {
        /** From a consumer of Kafka 3.6 or later. */
        BUFFER("ByteBuffer"),
        /** From Kafka Streams and older consumers. */
        ARRAY("byte[]");

        final String title;

        Entry(String title) {
            this.title = title;
        }
    }

    private final MessageKeyDeserializer keys = new MessageKeyDeserializer();
    private final ChangeDeserializer values;
    private final Entry entry;
    private final Contender reader;
    private final byte @Nullable [] key;

    /** Every record has {@code key}. The property {@code check-values} sets the option of that name. */
    KafkaContender(String format, Map<String, String> options, Work work, byte @Nullable [] key, Entry entry) {
        Map<String, @Nullable String> properties = new HashMap<>();
        options.forEach((name, value) -> properties.put("changewire." + name, value));
        properties.put("changewire.format", format);
        properties.put("changewire.check-values", System.getProperty("check-values"));
        values = new ChangeDeserializer(properties);
        ChangewireContender everyValue = new ChangewireContender(message -> requireNonNull(deserialize(message)), work);
        reader = OLD_VALUES_IF_CHANGED.contains(format) ? everyValue.withChangedOldValuesOnly() : everyValue;
        this.key = key;
        this.entry = entry;
    }

    @Override
    public void read(byte[] message, Sink sink) throws IOException {
        reader.read(message, sink);
    }

    private @Nullable List<ChangeEvent> deserialize(byte[] message) {
        Headers headers = new RecordHeaders();
        if (entry == Entry.ARRAY) {
            if (key != null) {
                keys.deserialize(TOPIC, headers, key);
            }
            return values.deserialize(TOPIC, headers, message);
        }
        if (key != null) {
            keys.deserialize(TOPIC, headers, ByteBuffer.wrap(key));
        }
        return values.deserialize(TOPIC, headers, ByteBuffer.wrap(message));
    }
}
