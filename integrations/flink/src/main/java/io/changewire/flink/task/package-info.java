/** What every reader needs on its task: its options, its class loader, and the skipping of bad messages. Not for use outside Changewire. */
@NullMarked
package io.changewire.flink.task;

import org.jspecify.annotations.NullMarked;
