/** Object container files: their layout and their compression. */
@NullMarked
package io.changewire.avro.container;

import org.jspecify.annotations.NullMarked;
