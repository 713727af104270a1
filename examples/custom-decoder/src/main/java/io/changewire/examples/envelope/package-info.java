/** A decoder for an in-house protobuf envelope, written against the public SPI alone. */
@NullMarked
package io.changewire.examples.envelope;

import org.jspecify.annotations.NullMarked;
