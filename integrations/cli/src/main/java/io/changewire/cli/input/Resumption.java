package io.changewire.cli.input;

import io.changewire.cli.terminal.Failure;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/** Reads a topic for a sink that keeps its own offsets, from where it stopped. */
public final class Resumption {
    private final Offsets offsets;

    /** The offsets that a sink keeps. */
    public interface Offsets {
        /** The first offset that the sink has not taken; empty if it has taken none. */
        OptionalLong next(int partition);

        /** There are no more messages before this offset. A transaction's marker, for one, has an offset too. */
        void reached(int partition, long offset);
    }

    public Resumption(Offsets offsets) {
        this.offsets = offsets;
    }

    Map<TopicPartition, Long> starts(Consumer<?, ?> consumer, Map<TopicPartition, Long> ends) {
        Map<TopicPartition, Long> starts = new HashMap<>();
        consumer.beginningOffsets(ends.keySet()).forEach((partition, beginning) -> {
            long start = offsets.next(partition.partition()).orElse(beginning);
            if (start < beginning || start > ends.getOrDefault(partition, start)) {
                throw Failure.badData("the target stands at offset " + start + " of " + partition + ", which "
                        + (start < beginning
                                ? "Kafka has deleted, so changes are lost"
                                : "is past the end of a topic that was made anew")
                        + "; copy the tables afresh, and give a new name in the option job");
            }
            starts.put(partition, start);
        });
        return starts;
    }

    /** Call it when the receiver has written all that was polled. */
    void settle(Consumer<?, ?> consumer, Map<TopicPartition, Long> ends) {
        ends.forEach((partition, end) ->
                offsets.reached(partition.partition(), Math.min(consumer.position(partition), end)));
    }
}
