/**
 * The {@code changewire} command. It knows no format, and finds them all through {@link io.changewire.Codecs}.
 *
 * <p>This package holds the commands and their flags. Messages flow from {@code input} through {@code pipeline} to
 * {@code output}.
 */
@NullMarked
package io.changewire.cli;

import org.jspecify.annotations.NullMarked;
