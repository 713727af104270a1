package io.changewire.kafka;

import io.changewire.WireMessage;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Converts between Kafka's records and {@link WireMessage}s. */
final class KafkaMessages {
    private KafkaMessages() {}

    static WireMessage toMessage(
            @Nullable String topic, @Nullable Headers headers, byte @Nullable [] key, byte @Nullable [] value) {
        WireMessage message = WireMessage.of(value).withKey(key).withTopic(topic == null ? "" : topic);
        if (headers != null) {
            for (Header header : headers) {
                if (header.value() != null) {
                    message = message.withHeader(header.key(), header.value());
                }
            }
        }
        return message;
    }

    /** A message without a value becomes Kafka's tombstone. */
    static ProducerRecord<byte[], byte[]> toRecord(String topic, WireMessage message) {
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(topic, message.key(), message.length() == 0 ? null : message.toByteArray());
        addHeaders(message, record.headers());
        return record;
    }

    static void addHeaders(WireMessage message, Headers headers) {
        message.headers().forEach((name, value) -> headers.remove(name).add(name, value));
    }
}
