package io.changewire.cli.export;

import io.changewire.cli.export.parquet.ParquetBatchWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.Locale;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;

/** The kinds of file that hold a table's rows. */
public enum FileType {
    PARQUET,
    ARROW;

    /** The word for {@code --as}, which is also the files' extension. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    BatchWriter newWriter(VectorSchemaRoot vectors, OutputStream out) throws IOException {
        return this == PARQUET
                ? new ParquetBatchWriter(vectors, out)
                : new ArrowBatchWriter(new ArrowFileWriter(vectors, null, Channels.newChannel(out)));
    }

    private record ArrowBatchWriter(ArrowFileWriter file) implements BatchWriter {
        @Override
        public void writeBatch() throws IOException {
            file.writeBatch();
        }

        @Override
        public void endGroup() {}

        @Override
        public void finish() throws IOException {
            file.end();
        }
    }
}
