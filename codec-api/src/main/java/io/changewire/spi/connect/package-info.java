/**
 * Kafka Connect's and Debezium's types, and the meaning of Debezium's messages, whatever carried them.
 *
 * <p>A decoder describes each field as a {@link io.changewire.spi.connect.ConnectType} to get its {@link
 * io.changewire.spi.connect.ValueReader}, and shows each message's members through a {@link
 * io.changewire.spi.connect.DebeziumMessage} to get its event.
 */
@NullMarked
package io.changewire.spi.connect;

import org.jspecify.annotations.NullMarked;
