/**
 * Format {@code canal-protobuf}.
 *
 * <p>A message goes down through {@code PacketDecoder}, {@code EntryReader} and {@code RowReader}, which read it with
 * protobuf's {@code CodedInputStream}. Most of its bytes are the names and types of columns: a {@code ColumnShape}
 * recognises those of a column that the library has read before, and the {@code Catalog} remembers them.
 */
@NullMarked
package io.changewire.canal;

import org.jspecify.annotations.NullMarked;
