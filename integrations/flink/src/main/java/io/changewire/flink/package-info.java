/**
 * Changewire in Apache Flink: the SQL format {@code changewire}, {@link io.changewire.flink.FlatMessageFunction}, and
 * for DataStream jobs {@link io.changewire.flink.ChangeEventSchema} and {@link
 * io.changewire.flink.KafkaChangeEventSchema}.
 *
 * <p>Only this package is for users. A SQL table's message goes from {@code table} through a decoder to {@code row},
 * which makes Flink's values. {@code task} holds what all readers share, and {@code state} the serializers.
 */
@NullMarked
package io.changewire.flink;

import org.jspecify.annotations.NullMarked;
