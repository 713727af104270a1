/** Flink jobs that read change data from Kafka. */
@NullMarked
package io.changewire.examples.flink;

import org.jspecify.annotations.NullMarked;
