package io.changewire.cli.input;

import io.changewire.ChangeDecoder;
import io.changewire.Framing;
import io.changewire.WireMessage;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.internal.framing.QueueRecords;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** The messages of a topic's partitions, each in its order. It joins no group, and so commits no offsets. */
public final class KafkaSource implements MessageSource {
    private static final Duration POLL = Duration.ofMillis(100);

    private final KafkaSettings settings;
    private final @Nullable Interleaver interleaver;
    private final @Nullable Resumption resumption;
    private final Console console;
    private final Message.Origin origin;
    /** For each partition that is still being read, the offset to stop before. */
    private final Map<TopicPartition, Long> ends = new HashMap<>();

    private long messages;

    /** With a decoder, which tells each message's place in the database's log, the partitions are merged in that order. */
    public KafkaSource(
            KafkaSettings settings, @Nullable ChangeDecoder decoder, @Nullable Resumption resumption, Console console) {
        interleaver = decoder == null ? null : new Interleaver(decoder);
        this.resumption = resumption;
        this.settings = settings;
        this.console = console;
        origin = new Message.Origin("topic " + settings.topic(), Framing.frames(), "Kafka records");
    }

    @Override
    public void readInto(Receiver receiver) {
        try (Consumer<byte[], byte[]> consumer = settings.newConsumer()) {
            console.interruption().stopsWith(consumer::wakeup);
            read(consumer, assign(consumer), receiver);
        } catch (WakeupException e) {
            // The user pressed Ctrl-C, and gets what has been read.
        } catch (TimeoutException e) {
            throw cannotRead("no answer within " + settings.timeout().toMillis()
                    + " ms; check the address, and security.protocol in --consumer-config");
        } catch (KafkaException e) {
            throw cannotRead(settings.reason(e));
        }
    }

    /** Returns the number of offsets to read, or 0 if there is no end. */
    private long assign(Consumer<byte[], byte[]> consumer) {
        List<TopicPartition> partitions = partitions(consumer);
        if (partitions.isEmpty()) {
            throw Failure.badUsage(settings.servers() + " has no topic " + settings.topic());
        }
        consumer.assign(partitions);
        Map<TopicPartition, Long> last = consumer.endOffsets(partitions);
        Map<TopicPartition, Long> first = resumption != null
                ? resumption.starts(consumer, last)
                : settings.fromBeginning() ? consumer.beginningOffsets(partitions) : last;
        first.forEach(consumer::seek);
        last.forEach((partition, end) -> ends.put(partition, settings.follow() ? Long.MAX_VALUE : end));
        return settings.follow() ? 0 : sum(last) - sum(first);
    }

    /** From the consumer's copy of the metadata, which it refreshes as it polls. */
    private List<TopicPartition> partitions(Consumer<byte[], byte[]> consumer) {
        return consumer.partitionsFor(settings.topic()).stream()
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
    }

    /** All that a new partition holds came after the start, so it is read from its beginning. */
    private void assignNewPartitions(Consumer<byte[], byte[]> consumer) {
        List<TopicPartition> added = partitions(consumer).stream()
                .filter(partition -> !ends.containsKey(partition))
                .toList();
        if (!added.isEmpty()) {
            added.forEach(partition -> ends.put(partition, Long.MAX_VALUE));
            consumer.assign(ends.keySet());
            consumer.beginningOffsets(added).forEach(consumer::seek);
        }
    }

    private static long sum(Map<TopicPartition, Long> offsets) {
        return offsets.values().stream().mapToLong(Long::longValue).sum();
    }

    private void read(Consumer<byte[], byte[]> consumer, long total, Receiver receiver) {
        long lastSignOfLife = System.nanoTime();
        for (long left = remaining(consumer); !ends.isEmpty(); left = remaining(consumer)) {
            console.progress(messages, total - left, total);
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            if (!deliver(records, receiver)
                    || (interleaver != null && !interleaver.release(consumer, ends, receiver))) {
                return;
            }
            if (settings.follow() || records.isEmpty() || resumption != null) {
                receiver.flush();
                if (resumption != null && (interleaver == null || interleaver.isEmpty())) {
                    resumption.settle(consumer, ends);
                }
            }
            if (settings.follow()) {
                assignNewPartitions(consumer);
            }
            // A poll never fails for want of a broker, so a run that has an end would wait for ever.
            if (settings.follow() || !records.nextOffsets().isEmpty()) {
                lastSignOfLife = System.nanoTime();
            } else if (System.nanoTime() - lastSignOfLife > settings.timeout().toNanos()) {
                throw cannotRead("no messages came within " + settings.timeout().toMillis()
                        + " ms, and the end of the topic is not reached");
            }
        }
    }

    /**
     * Drops the partitions that are done, and counts the offsets that are left. It goes by the consumer's position,
     * since a transaction's marker or compaction can leave no record at the last offset.
     */
    private long remaining(Consumer<byte[], byte[]> consumer) {
        long left = 0;
        for (Map.Entry<TopicPartition, Long> end : Map.copyOf(ends).entrySet()) {
            long ahead = end.getValue() - consumer.position(end.getKey());
            if (ahead <= 0) {
                consumer.pause(List.of(end.getKey()));
                ends.remove(end.getKey());
            } else if (!settings.follow()) {
                left += ahead;
            }
        }
        return left;
    }

    private boolean deliver(ConsumerRecords<byte[], byte[]> records, Receiver receiver) {
        for (TopicPartition partition : records.partitions()) {
            long end = ends.getOrDefault(partition, 0L);
            for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                if (record.offset() < end) {
                    messages++;
                    if (interleaver != null) {
                        interleaver.add(message(record));
                    } else if (!receiver.accept(message(record))) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    private Message message(ConsumerRecord<byte[], byte[]> record) {
        WireMessage wire = QueueRecords.toMessage(
                WireMessage.of(record.value()),
                record.key(),
                record.topic(),
                record.headers(),
                Header::key,
                Header::value);
        String location = "partition " + record.partition() + ", offset " + record.offset();
        return new Message(origin, location, wire, wire, record.partition(), record.offset());
    }

    private Failure cannotRead(String reason) {
        return Failure.badData("cannot read " + origin.name() + " from " + settings.servers() + ": " + reason);
    }
}
