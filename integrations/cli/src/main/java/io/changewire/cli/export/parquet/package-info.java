/** Arrow's vectors as Parquet's columns. The Parquet library encodes the pages and lays out the file. */
@NullMarked
package io.changewire.cli.export.parquet;

import org.jspecify.annotations.NullMarked;
