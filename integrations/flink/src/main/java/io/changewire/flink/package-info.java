/**
 * Changewire in Apache Flink: the SQL format {@code changewire}, {@link io.changewire.flink.FlatMessageFunction}, and
 * for DataStream jobs {@link io.changewire.flink.ChangeEventSchema} and {@link
 * io.changewire.flink.KafkaChangeEventSchema}.
 */
@NullMarked
package io.changewire.flink;

import org.jspecify.annotations.NullMarked;
