/** The README's example. */
@NullMarked
package io.changewire.examples;

import org.jspecify.annotations.NullMarked;
