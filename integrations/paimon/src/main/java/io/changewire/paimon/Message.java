package io.changewire.paimon;

import io.changewire.WireMessage;
import io.changewire.internal.framing.QueueRecords;
import io.changewire.sql.FoldInput;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.java.tuple.Tuple2;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka record on its way to the {@link Parser}. Paimon tells a parser no options, so they come along. It holds only
 * what Kryo can copy, which Flink uses if the two operators are not chained.
 */
final class Message {
    private final Map<String, String> options;
    private final String topic;
    private final int partition;
    private final byte @Nullable [] key;
    private final byte @Nullable [] value;
    private final List<Tuple2<String, byte @Nullable []>> headers;

    Message(
            Map<String, String> options,
            String topic,
            int partition,
            byte @Nullable [] key,
            byte @Nullable [] value,
            List<Tuple2<String, byte @Nullable []>> headers) {
        this.options = options;
        this.topic = topic;
        this.partition = partition;
        this.key = key;
        this.value = value;
        this.headers = headers;
    }

    Map<String, String> options() {
        return options;
    }

    WireMessage wire() {
        return QueueRecords.toMessage(
                WireMessage.of(value), key, topic, headers, header -> header.f0, header -> header.f1);
    }

    /** A number for the topic and the partition together. */
    int partition() {
        return FoldInput.partition(topic, partition);
    }

    /** Paimon logs this for a message that fails, so it holds neither values nor options. */
    @Override
    public String toString() {
        return "a record of partition " + partition;
    }
}
