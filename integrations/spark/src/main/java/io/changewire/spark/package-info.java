/** Changewire's functions for Spark SQL. Start with {@link io.changewire.spark.ChangewireExtensions}. */
@NullMarked
package io.changewire.spark;

import org.jspecify.annotations.NullMarked;
