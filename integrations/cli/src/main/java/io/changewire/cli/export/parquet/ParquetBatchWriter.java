package io.changewire.cli.export.parquet;

import io.changewire.cli.export.BatchWriter;
import io.changewire.cli.export.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes Arrow's batches as a Parquet file, with a row group for each group of batches. */
public final class ParquetBatchWriter implements BatchWriter {
    /** The footer's key under which Arrow's readers look for the types that Parquet lacks, such as a duration. */
    private static final String ARROW_SCHEMA = "ARROW:schema";

    /** Without a limit, the footer would hold a column's least and greatest value whole, however long. */
    private static final int BYTES_OF_A_STATISTIC = 64;

    private static final ParquetProperties PROPERTIES =
            ParquetProperties.builder().build();

    private final Schema columns;
    private final MessageType schema;
    private final ParquetFileWriter file;
    private @Nullable RowGroup group;

    public ParquetBatchWriter(Schema columns, OutputStream out) throws IOException {
        this.columns = columns;
        schema = ParquetTypes.of(columns);
        file = new ParquetFileWriter(
                new StreamFile(out),
                schema,
                ParquetFileWriter.Mode.CREATE,
                /* rowGroupSize= */ 0,
                /* maxPaddingSize= */ 0,
                PROPERTIES.getColumnIndexTruncateLength(),
                BYTES_OF_A_STATISTIC,
                PROPERTIES.getPageWriteChecksumEnabled());
        file.start();
    }

    @Override
    public void write(List<Values> batch) throws IOException {
        if (group == null) {
            group = new RowGroup(schema, PROPERTIES);
        }
        group.add(batch);
    }

    @Override
    public void endGroup() throws IOException {
        if (group != null) {
            file.startBlock(group.rows());
            group.writeTo(file);
            file.endBlock();
            group = null;
        }
    }

    @Override
    public void finish() throws IOException {
        Map<String, String> facts = new HashMap<>(columns.getCustomMetadata());
        facts.put(ARROW_SCHEMA, Base64.getEncoder().encodeToString(columns.serializeAsMessage()));
        file.end(facts);
    }

    /** The pages of the other columns are copied as they are. */
    @Override
    public void copy(Path finished, Iterator<List<Values>> replacements, OutputStream out) throws IOException {
        ParquetBatchWriter copy = new ParquetBatchWriter(columns, out);
        List<ColumnDescriptor> primitives = schema.getColumns();
        try (SeekableInputStream in = new LocalInputFile(finished).newStream()) {
            for (BlockMetaData block : file.getFooter().getBlocks()) {
                Map<String, RowGroup> replaced = encode(replacements, block.getRowCount());
                copy.file.startBlock(block.getRowCount());
                for (int index = 0; index < primitives.size(); index++) {
                    ColumnDescriptor primitive = primitives.get(index);
                    RowGroup replacement = replaced.get(primitive.getPath()[0]);
                    if (replacement == null) {
                        copy.file.appendColumnChunk(
                                primitive, in, block.getColumns().get(index), null, null, null);
                    } else {
                        replacement.writeTo(copy.file);
                    }
                }
                copy.file.endBlock();
            }
        }
        copy.finish();
    }

    /** The next rows of each column, by its name. */
    private Map<String, RowGroup> encode(Iterator<List<Values>> batches, long rows) throws IOException {
        Map<String, RowGroup> groups = new HashMap<>();
        for (long left = rows; left > 0; ) {
            List<Values> batch = batches.next();
            for (Values column : batch) {
                groups.computeIfAbsent(
                                column.field().getName(),
                                name -> new RowGroup(
                                        new MessageType(schema.getName(), schema.getType(name)), PROPERTIES))
                        .add(List.of(column));
            }
            left -= batch.get(0).size();
        }
        return groups;
    }
}
