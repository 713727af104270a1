/** Keeps every table of a topic as an Iceberg table, through Iceberg's dynamic sink in Flink. */
@NullMarked
package io.changewire.iceberg;

import org.jspecify.annotations.NullMarked;
