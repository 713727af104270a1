/** What {@code changewire apply} adds to the JDBC sink: when to commit, and where a file was left. */
@NullMarked
package io.changewire.cli.apply;

import org.jspecify.annotations.NullMarked;
