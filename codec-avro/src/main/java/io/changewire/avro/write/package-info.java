/** Rows as Avro data. */
@NullMarked
package io.changewire.avro.write;

import org.jspecify.annotations.NullMarked;
