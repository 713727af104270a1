package io.changewire.kafka;

import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.kafka.common.KafkaException;

/**
 * A topic's counters. They belong to the JVM rather than to a deserializer, because Kafka Streams and Spring make and
 * drop deserializers as partitions move, and a count must not restart then.
 */
final class SkipCounts implements SkippedMXBean {
    // Kafka allows no other names, but a caller can pass any.
    private static final Pattern KAFKA_NAME = Pattern.compile("[\\w.-]+");
    private static final Map<String, SkipCounts> BY_TOPIC = new ConcurrentHashMap<>();

    private final LongAdder messages = new LongAdder();
    private final LongAdder rows = new LongAdder();

    static SkipCounts of(String topic) {
        return BY_TOPIC.computeIfAbsent(topic, SkipCounts::register);
    }

    private static SkipCounts register(String topic) {
        SkipCounts counts = new SkipCounts();
        String name = "io.changewire:type=skipped,topic="
                + (KAFKA_NAME.matcher(topic).matches() ? topic : ObjectName.quote(topic));
        // Another application in this JVM may have its own copy of this class.
        int copy = 1;
        while (!counts.registerAs(copy == 1 ? name : name + ",copy=" + copy)) {
            copy++;
        }
        return counts;
    }

    private boolean registerAs(String name) {
        try {
            ManagementFactory.getPlatformMBeanServer().registerMBean(this, new ObjectName(name));
            return true;
        } catch (InstanceAlreadyExistsException e) {
            return false;
        } catch (JMException e) {
            throw new KafkaException("Cannot register the metric " + name, e);
        }
    }

    void count(BadMessage bad) {
        messages.add(bad.skippedRows() == 0 ? 1 : 0);
        rows.add(bad.skippedRows());
    }

    @Override
    public long getMessages() {
        return messages.sum();
    }

    @Override
    public long getRows() {
        return rows.sum();
    }
}
