package io.changewire.cli.export.parquet;

import io.changewire.internal.bytes.ByteSink;
import java.io.IOException;
import org.apache.arrow.vector.FieldVector;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.values.ValuesWriter;

/** One primitive column of a row group, which it hands to the library a page at a time. */
final class ColumnChunk {
    private final ColumnDescriptor column;
    private final ParquetProperties properties;
    private final PageWriter pages;
    private final ValuesWriter repetitions;
    private final ValuesWriter definitions;
    private final PlainValues values;
    private int entries;
    private int rows;

    ColumnChunk(ColumnDescriptor column, ParquetProperties properties, PageWriter pages, ByteSink scratch) {
        this.column = column;
        this.properties = properties;
        this.pages = pages;
        repetitions = properties.newRepetitionLevelWriter(column);
        definitions = properties.newDefinitionLevelWriter(column);
        values = new PlainValues(column.getPrimitiveType(), scratch);
    }

    /** Adds the entries of some whole rows. A page ends only here, and so between rows. */
    void add(FieldVector vector, Slots slots, int rowCount) throws IOException {
        if (column.getMaxRepetitionLevel() > 0) {
            writeLevels(slots.repetition, repetitions);
        }
        if (column.getMaxDefinitionLevel() > 0) {
            writeLevels(slots.definition, definitions);
        }
        int[] present = slots.present();
        if (present.length > 0) {
            values.add(vector, present);
        }
        values.statistics().incrementNumNulls(slots.index.length - present.length);
        entries += slots.index.length;
        rows += rowCount;
        if (rows >= properties.getPageRowCountLimit() || values.size() >= properties.getPageSizeThreshold()) {
            endPage();
        }
    }

    private static void writeLevels(int[] levels, ValuesWriter encoder) {
        for (int level : levels) {
            encoder.writeInteger(level);
        }
    }

    void endPage() throws IOException {
        if (rows == 0) {
            return;
        }
        pages.writePage(
                BytesInput.concat(repetitions.getBytes(), definitions.getBytes(), values.bytes()),
                entries,
                rows,
                values.statistics(),
                repetitions.getEncoding(),
                definitions.getEncoding(),
                Encoding.PLAIN);
        repetitions.reset();
        definitions.reset();
        values.reset();
        entries = 0;
        rows = 0;
    }
}
