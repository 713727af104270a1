package io.changewire.flink.table;

import io.changewire.Codecs;
import io.changewire.EventWriter;
import io.changewire.RowChange;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** Writes a table's files in their format's own framing. */
record FileWriterFactory(WriteSettings settings, RowType columns) implements BulkWriter.Factory<RowData> {
    @Override
    public BulkWriter<RowData> create(FSDataOutputStream out) throws IOException {
        Function<RowData, RowChange> changes = settings.changesOf(columns);
        EventWriter events = Codecs.writer(settings.format(), settings.options(), new LeftOpen(out));
        return new BulkWriter<>() {
            @Override
            public void addElement(RowData row) throws IOException {
                events.write(List.of(changes.apply(row)));
            }

            @Override
            public void flush() throws IOException {
                events.flush();
            }

            @Override
            public void finish() throws IOException {
                events.close();
            }
        };
    }

    /** Flink closes the stream itself, when it commits the file. */
    private static final class LeftOpen extends FilterOutputStream {
        LeftOpen(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            flush();
        }
    }
}
