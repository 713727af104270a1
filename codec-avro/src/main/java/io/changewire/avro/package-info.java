/** Formats {@code avro} and {@code avro-confluent}: the providers, and how each finds a message's schema and data. */
@NullMarked
package io.changewire.avro;

import org.jspecify.annotations.NullMarked;
