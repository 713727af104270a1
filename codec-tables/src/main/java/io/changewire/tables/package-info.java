/**
 * From events to tables. {@link io.changewire.tables.LatestState} keeps tables in memory, {@link
 * io.changewire.tables.Fold} tells a sink what to write for a batch, and {@link io.changewire.tables.TableChange}
 * reads DDL.
 */
@NullMarked
package io.changewire.tables;

import org.jspecify.annotations.NullMarked;
