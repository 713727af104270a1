package io.changewire.cli.export.parquet;

import io.changewire.cli.export.Values;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;

/** The rows of some batches, as compressed pages in memory. */
final class RowGroup {
    private final ZstdPages compressor = new ZstdPages();
    private final ColumnChunkPageWriteStore pages;
    private final List<ColumnChunk> columns;
    private long rows;

    RowGroup(MessageType schema, ParquetProperties properties) {
        pages = ColumnChunkPageWriteStore.builder()
                .withCompressorProvider(column -> compressor)
                .withSchema(schema)
                .withAllocator(properties.getAllocator())
                .withColumnIndexTruncateLength(properties.getColumnIndexTruncateLength())
                .withPageWriteChecksumEnabled(properties.getPageWriteChecksumEnabled())
                .build();
        columns = schema.getColumns().stream()
                .map(column -> new ColumnChunk(column, properties, pages.getPageWriter(column)))
                .toList();
    }

    long rows() {
        return rows;
    }

    void add(List<Values> batch) throws IOException {
        int count = batch.get(0).size();
        Slots all = Slots.ofRows(count);
        Iterator<ColumnChunk> next = columns.iterator();
        for (Values column : batch) {
            add(column, all, count, next);
        }
        rows += count;
    }

    /** Visits the primitive columns depth first, which is Parquet's order. */
    private static void add(Values column, Slots outer, int rowCount, Iterator<ColumnChunk> next) throws IOException {
        Slots slots = column.field().isNullable() ? outer.withoutNulls(column) : outer;
        if (column.children().isEmpty()) {
            next.next().add(column, slots, rowCount);
            return;
        }
        Slots inner = column.field().getType() instanceof ArrowType.Struct ? slots : slots.elementsOf(column);
        for (Values child : column.children()) {
            add(child, inner, rowCount, next);
        }
    }

    /** Writes the columns into the block that the file has started. */
    void writeTo(ParquetFileWriter file) throws IOException {
        for (ColumnChunk column : columns) {
            column.endPage();
        }
        compressor.release();
        pages.flushToFileWriter(file);
    }
}
