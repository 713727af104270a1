package io.changewire.cli.export;

import io.changewire.cli.export.parquet.ParquetBatchWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/** The kinds of file that hold a table's rows. */
public enum FileType {
    PARQUET,
    ARROW;

    /** The word for {@code --as}, which is also the files' extension. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    BatchWriter newWriter(Schema schema, BufferAllocator allocator, OutputStream out) throws IOException {
        return this == PARQUET ? new ParquetBatchWriter(schema, out) : new ArrowBatchWriter(schema, allocator, out);
    }
}
