/**
 * Changewire for Kafka's clients, Kafka Streams and Spring Kafka. Start with {@link
 * io.changewire.kafka.ChangeDeserializer}.
 */
@NullMarked
package io.changewire.kafka;

import org.jspecify.annotations.NullMarked;
