/** Arrow's vectors as Parquet's columns. The Parquet library encodes the levels, and lays out the pages and the file. */
@NullMarked
package io.changewire.cli.export.parquet;

import org.jspecify.annotations.NullMarked;
