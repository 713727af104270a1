/** The {@code changewire} command. It knows no format, and finds them all through {@link io.changewire.Codecs}. */
@NullMarked
package io.changewire.cli;

import org.jspecify.annotations.NullMarked;
