/** Changewire under a plain consumer, Kafka Streams and Spring Kafka. */
@NullMarked
package io.changewire.examples.kafka;

import org.jspecify.annotations.NullMarked;
