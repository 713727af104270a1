/**
 * What a format implements ({@link io.changewire.spi.DecoderProvider}, {@link io.changewire.spi.EncoderProvider}),
 * and the parts that fast decoders build rows with.
 */
@NullMarked
package io.changewire.spi;

import org.jspecify.annotations.NullMarked;
