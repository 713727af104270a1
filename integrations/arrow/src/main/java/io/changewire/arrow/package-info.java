/** Decodes messages into Arrow record batches. Start at {@link io.changewire.arrow.ArrowBatcher}. */
@NullMarked
package io.changewire.arrow;

import org.jspecify.annotations.NullMarked;
