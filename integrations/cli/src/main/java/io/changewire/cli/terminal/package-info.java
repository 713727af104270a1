/** Talking to the user: the standard streams, failures, progress, and text that is safe to show. */
@NullMarked
package io.changewire.cli.terminal;

import org.jspecify.annotations.NullMarked;
