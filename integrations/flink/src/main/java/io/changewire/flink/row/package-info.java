/** Converts between row images and Flink's internal rows, in both directions. Not for use outside Changewire. */
@NullMarked
package io.changewire.flink.row;

import org.jspecify.annotations.NullMarked;
