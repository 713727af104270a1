/** Keeps a cache true to a table, from a pool of listener threads. */
@NullMarked
package io.changewire.examples.cache;

import org.jspecify.annotations.NullMarked;
