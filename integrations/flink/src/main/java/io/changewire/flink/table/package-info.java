/** The SQL format: factories check a table's options, and make readers and writers of messages and files. Not for use outside Changewire. */
@NullMarked
package io.changewire.flink.table;

import org.jspecify.annotations.NullMarked;
