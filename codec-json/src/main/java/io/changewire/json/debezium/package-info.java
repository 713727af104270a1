/** Format {@code debezium-json}. What Debezium's types and messages mean is in {@code io.changewire.spi.connect}. */
@NullMarked
package io.changewire.json.debezium;

import org.jspecify.annotations.NullMarked;
