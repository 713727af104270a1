package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.kafka.ChangeDeserializer;
import io.changewire.kafka.MessageKeyDeserializer;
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
    private final Work work;
    private final boolean oldValuesIfChanged;
    private final byte @Nullable [] key;

    /** Every record has {@code key}. The property {@code check-values} sets the option of that name. */
    KafkaContender(String format, Map<String, String> options, Work work, byte @Nullable [] key, Entry entry) {
        Map<String, @Nullable String> properties = new HashMap<>();
        options.forEach((name, value) -> properties.put("changewire." + name, value));
        properties.put("changewire.format", format);
        properties.put("changewire.check-values", System.getProperty("check-values"));
        values = new ChangeDeserializer(properties);
        oldValuesIfChanged = OLD_VALUES_IF_CHANGED.contains(format);
        this.work = work;
        this.key = key;
        this.entry = entry;
    }

    @Override
    public void read(byte[] message, Sink sink) {
        for (ChangeEvent event : requireNonNull(deserialize(message))) {
            if (event instanceof RowChange change) {
                sink.accept(change.table().name());
                if (oldValuesIfChanged && change.operation() == Operation.UPDATE) {
                    read(change.after(), sink);
                    RowImage before = requireNonNull(change.before());
                    for (int column = change.nextChanged(0); column >= 0; column = change.nextChanged(column + 1)) {
                        sink.accept(value(before, column));
                    }
                } else {
                    read(change.before(), sink);
                    read(change.after(), sink);
                }
            }
        }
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

    private void read(@Nullable RowImage image, Sink sink) {
        for (int column = 0; image != null && column < image.size(); column++) {
            if (image.isPresent(column)) {
                sink.accept(value(image, column));
            }
        }
    }

    private @Nullable Object value(RowImage image, int column) {
        return work == Work.TEXT ? image.getString(column) : image.get(column);
    }
}
