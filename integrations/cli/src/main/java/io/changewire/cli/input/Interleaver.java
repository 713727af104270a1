package io.changewire.cli.input;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.internal.table.LogOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Merges partitions in the order of the database's log, and keeps each one's own order. A consumer reads one partition far
 * ahead of another, but DDL, a TRUNCATE and a change of key concern rows in all of them.
 */
final class Interleaver {
    private static final int MOST_BYTES_OF_QUEUE = 1 << 18;

    private final ChangeDecoder decoder;
    private final Map<Integer, Queue> queues = new TreeMap<>();

    Interleaver(ChangeDecoder decoder) {
        this.decoder = decoder;
    }

    void add(Message message) {
        Queue queue = queues.computeIfAbsent(message.partition(), unused -> new Queue());
        queue.messages.add(message);
        queue.bytes += weight(message);
    }

    private static int weight(Message message) {
        return message.wire().length() + Long.SIZE;
    }

    boolean isEmpty() {
        return queues.isEmpty();
    }

    private boolean isFull(int partition) {
        Queue queue = queues.get(partition);
        return queue != null && queue.bytes >= MOST_BYTES_OF_QUEUE;
    }

    /**
     * Hands on the messages that no unread one can precede, and tells whether the receiver wants more.
     *
     * @param ends for each partition that is still being read, the offset to stop before
     */
    boolean release(Consumer<?, ?> consumer, Map<TopicPartition, Long> ends, MessageSource.Receiver receiver) {
        Map<TopicPartition, Long> written = ends;
        if (ends.size() > 1 && ends.containsValue(Long.MAX_VALUE) && !isEmpty()) {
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
        if (!release(unread, receiver)) {
            return false;
        }
        for (TopicPartition partition : ends.keySet()) {
            if (isFull(partition.partition())) {
                consumer.pause(List.of(partition));
            } else {
                consumer.resume(List.of(partition));
            }
        }
        return true;
    }

    /** Hands messages on until a partition that has unread ones has none here. Tells whether the receiver wants more. */
    private boolean release(List<Integer> unread, MessageSource.Receiver receiver) {
        while (!queues.isEmpty() && queues.keySet().containsAll(unread)) {
            Queue first = queues.values().stream()
                    .reduce((one, other) -> precedes(other.head(), one.head()) ? other : one)
                    .orElseThrow();
            Message message = first.remove();
            if (first.messages.isEmpty()) {
                queues.remove(message.partition());
            }
            if (!receiver.accept(message)) {
                return false;
            }
        }
        return true;
    }

    /** A message without events goes first. */
    private static boolean precedes(@Nullable ChangeEvent one, @Nullable ChangeEvent other) {
        if (one == null || other == null) {
            return other != null;
        }
        return LogOrder.compare(one, other) < 0;
    }

    private final class Queue {
        final Deque<Message> messages = new ArrayDeque<>();
        long bytes;
        private @Nullable List<ChangeEvent> ofHead;

        Message remove() {
            Message message = messages.remove();
            bytes -= weight(message);
            ofHead = null;
            return message;
        }

        /** The first event of the first message. A topic of one partition never needs it. */
        @Nullable
        ChangeEvent head() {
            if (ofHead == null) {
                try {
                    ofHead = decoder.decode(messages.element().wire());
                } catch (RuntimeException e) {
                    // The pipeline decodes it again, and decides what a bad message does.
                    ofHead = List.of();
                }
            }
            return ofHead.isEmpty() ? null : ofHead.get(0);
        }
    }
}
