package io.changewire.cli.export.parquet;

import io.changewire.internal.bytes.ByteSink;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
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
        ByteSink scratch = new ByteSink(0);
        columns = schema.getColumns().stream()
                .map(column -> new ColumnChunk(column, properties, pages.getPageWriter(column), scratch))
                .toList();
    }

    void add(VectorSchemaRoot batch) throws IOException {
        int count = batch.getRowCount();
        Slots all = Slots.ofRows(count);
        Iterator<ColumnChunk> next = columns.iterator();
        for (FieldVector vector : batch.getFieldVectors()) {
            add(vector, all, count, next);
        }
        rows += count;
    }

    /** Visits the primitive vectors depth first, which is the order of Parquet's columns. */
    private static void add(FieldVector vector, Slots outer, int rowCount, Iterator<ColumnChunk> next)
            throws IOException {
        Slots slots = vector.getField().isNullable() ? outer.withoutNulls(vector) : outer;
        if (vector instanceof ListVector list) {
            add(list.getDataVector(), slots.elementsOf(list), rowCount, next);
        } else if (vector instanceof StructVector struct) {
            for (FieldVector field : struct.getChildrenFromFields()) {
                add(field, slots, rowCount, next);
            }
        } else {
            next.next().add(vector, slots, rowCount);
        }
    }

    void writeTo(ParquetFileWriter file) throws IOException {
        for (ColumnChunk column : columns) {
            column.endPage();
        }
        compressor.release();
        file.startBlock(rows);
        pages.flushToFileWriter(file);
        file.endBlock();
    }
}
