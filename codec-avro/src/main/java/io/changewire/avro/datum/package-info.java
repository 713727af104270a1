/** Compiles a schema into a {@link io.changewire.avro.datum.Plan}, which turns each datum into its event. */
@NullMarked
package io.changewire.avro.datum;

import org.jspecify.annotations.NullMarked;
