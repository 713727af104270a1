package io.changewire.cli.export.parquet;

import io.changewire.cli.export.BatchWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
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

    private final VectorSchemaRoot vectors;
    private final MessageType schema;
    private final ParquetFileWriter file;
    private @Nullable RowGroup group;

    /** Throws {@link IllegalArgumentException} if Parquet lacks one of the vectors' types. */
    public ParquetBatchWriter(VectorSchemaRoot vectors, OutputStream out) throws IOException {
        this.vectors = vectors;
        schema = ParquetTypes.of(vectors.getSchema());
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
    public void writeBatch() throws IOException {
        if (vectors.getRowCount() > 0) {
            if (group == null) {
                group = new RowGroup(schema, PROPERTIES);
            }
            group.add(vectors);
        }
    }

    @Override
    public void endGroup() throws IOException {
        if (group != null) {
            group.writeTo(file);
            group = null;
        }
    }

    @Override
    public void finish() throws IOException {
        Map<String, String> facts = new HashMap<>(vectors.getSchema().getCustomMetadata());
        facts.put(
                ARROW_SCHEMA,
                Base64.getEncoder().encodeToString(vectors.getSchema().serializeAsMessage()));
        file.end(facts);
    }
}
