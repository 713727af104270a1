/** What becomes of events: another format, tables for a person, or a summary. */
@NullMarked
package io.changewire.cli.output;

import org.jspecify.annotations.NullMarked;
