package io.changewire.cli.input;

import io.changewire.ChangeDecoder;
import io.changewire.cli.terminal.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads a topic for a sink that keeps its own offsets: from where it stopped, and across partitions in the log's order. */
public final class Resumption {
    private final Offsets offsets;
    private final Interleaver interleaver;

    /** The offsets that a sink keeps. */
    public interface Offsets {
        /** The first offset that the sink has not taken; empty if it has taken none. */
        OptionalLong next(int partition);

        /** There are no more messages before this offset. A transaction's marker, for one, has an offset too. */
        void reached(int partition, long offset);
    }

    public Resumption(Offsets offsets, ChangeDecoder decoder) {
        this.offsets = offsets;
        interleaver = new Interleaver(decoder);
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

    void hold(Message message) {
        interleaver.add(message);
    }

    /**
     * Hands on the messages that no unread one can precede, and tells whether the receiver wants more.
     *
     * @param ends for each partition that is still being read, the offset to stop before
     */
    boolean release(Consumer<?, ?> consumer, Map<TopicPartition, Long> ends, MessageSource.Receiver receiver) {
        Map<TopicPartition, Long> written = ends;
        if (ends.size() > 1 && ends.containsValue(Long.MAX_VALUE) && !interleaver.isEmpty()) {
            try {
                // Whatever was written before the messages at hand is before these offsets.
                written = consumer.endOffsets(ends.keySet());
            } catch (TimeoutException e) {
                return true;
            }
        }
        List<Integer> unread = new ArrayList<>();
        written.forEach((partition, end) -> {
            if (consumer.position(partition) < end) {
                unread.add(partition.partition());
            }
        });
        if (!interleaver.release(unread, receiver)) {
            return false;
        }
        for (TopicPartition partition : ends.keySet()) {
            if (interleaver.isFull(partition.partition())) {
                consumer.pause(List.of(partition));
            } else {
                consumer.resume(List.of(partition));
            }
        }
        return true;
    }

    /** Call it when the receiver has written all that it was given. */
    void settle(Consumer<?, ?> consumer, Map<TopicPartition, Long> ends) {
        if (interleaver.isEmpty()) {
            ends.forEach((partition, end) ->
                    offsets.reached(partition.partition(), Math.min(consumer.position(partition), end)));
        }
    }
}
