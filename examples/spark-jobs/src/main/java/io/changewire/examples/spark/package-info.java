/** Changewire under Spark's Structured Streaming. */
@NullMarked
package io.changewire.examples.spark;

import org.jspecify.annotations.NullMarked;
