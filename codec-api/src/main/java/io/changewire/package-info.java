/** The event model, and {@link io.changewire.Codecs}, the way in to every format. */
@NullMarked
package io.changewire;

import org.jspecify.annotations.NullMarked;
