/** Changewire beside its peers. {@code Report} checks that both sides give the same values, and then times them. */
@NullMarked
package io.changewire.benchmarks;

import org.jspecify.annotations.NullMarked;
