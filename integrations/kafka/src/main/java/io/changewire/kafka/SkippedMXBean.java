package io.changewire.kafka;

/** What this JVM's deserializers have skipped on a topic: the JMX bean {@code io.changewire:type=skipped,topic=NAME}. */
public interface SkippedMXBean {
    /** The messages that were skipped whole. */
    long getMessages();

    /** The rows that were skipped from messages whose other events were delivered. */
    long getRows();
}
