package io.changewire.cli.export.parquet;

import io.changewire.cli.export.Values;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageWriter;

/** One primitive column of a row group, which it hands to the library a page at a time. */
final class ColumnChunk {
    private final ParquetProperties properties;
    private final PageWriter pages;
    private final Levels repetitions;
    private final Levels definitions;
    private final PlainValues values;
    private int entries;
    private int rows;

    ColumnChunk(ColumnDescriptor column, ParquetProperties properties, PageWriter pages) {
        this.properties = properties;
        this.pages = pages;
        repetitions = new Levels(column.getMaxRepetitionLevel());
        definitions = new Levels(column.getMaxDefinitionLevel());
        values = new PlainValues(column.getPrimitiveType());
    }

    /** Adds the entries of some whole rows. A page ends only here, and so between rows. */
    void add(Values column, Slots slots, int rowCount) throws IOException {
        repetitions.add(slots.repetition);
        definitions.add(slots.definition);
        int[] present = slots.present();
        if (present.length > 0) {
            values.add(column, present);
        }
        values.statistics().incrementNumNulls(slots.index.length - present.length);
        entries += slots.index.length;
        rows += rowCount;
        if (rows >= properties.getPageRowCountLimit() || values.size() >= properties.getPageSizeThreshold()) {
            endPage();
        }
    }

    void endPage() throws IOException {
        if (rows == 0) {
            return;
        }
        pages.writePage(
                BytesInput.concat(repetitions.take(), definitions.take(), values.bytes()),
                entries,
                rows,
                values.statistics(),
                Encoding.RLE,
                Encoding.RLE,
                Encoding.PLAIN);
        values.reset();
        entries = 0;
        rows = 0;
    }
}
