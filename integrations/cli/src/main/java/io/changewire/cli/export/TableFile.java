package io.changewire.cli.export;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The draft of a file, with the batches that wait to become its next row group. They wait in memory, or on disk when
 * memory is short. Writing them early would make tiny row groups, whose entries in the footer fill the memory instead.
 */
final class TableFile implements AutoCloseable {
    /** About what the objects around one of Arrow's buffers take. */
    private static final int BYTES_AROUND_A_BUFFER = 200;

    private final FileType type;
    private final Schema schema;
    private final BufferAllocator allocator;
    private final Path draft;
    private final Path spill;
    private final Deque<ArrowRecordBatch> inMemory = new ArrayDeque<>();
    private long memory;
    private int spilled;
    private long waitingBytes;
    private @Nullable Started started;

    TableFile(FileType type, Schema schema, BufferAllocator allocator, ExportFolder folder) {
        this.type = type;
        this.schema = schema;
        this.allocator = allocator;
        draft = folder.newScratch();
        spill = folder.newScratch();
    }

    Path draft() {
        return draft;
    }

    /** Takes a batch, which is now this file's to close. */
    void add(ArrowRecordBatch batch) {
        inMemory.add(batch);
        waitingBytes += batch.computeBodyLength();
        for (ArrowBuf buffer : batch.getBuffers()) {
            memory += buffer.capacity() + BYTES_AROUND_A_BUFFER;
        }
    }

    /** The size of the values that wait. */
    long waitingBytes() {
        return waitingBytes;
    }

    /** What {@link #spill} would free. */
    long memory() {
        return memory;
    }

    void spill() throws IOException {
        try (WriteChannel out = new WriteChannel(Channels.newChannel(new AppendedFile(spill)))) {
            while (!inMemory.isEmpty()) {
                try (ArrowRecordBatch batch = inMemory.remove()) {
                    MessageSerializer.serialize(out, batch);
                }
                spilled++;
            }
        }
        memory = 0;
    }

    /** Writes the batches that wait as one group. */
    void writeGroup() throws IOException {
        write(false);
    }

    void finish() throws IOException {
        write(true);
        close();
    }

    private void write(boolean isLast) throws IOException {
        if (started == null) {
            VectorSchemaRoot vectors = VectorSchemaRoot.create(schema, allocator);
            AppendedFile out = new AppendedFile(draft);
            started = new Started(vectors, out, type.newWriter(vectors, out));
        }
        Started file = started;
        try (AppendedFile unused = file.out) {
            writeSpilled(file);
            while (!inMemory.isEmpty()) {
                file.write(inMemory.remove());
            }
            file.writer.endGroup();
            if (isLast) {
                file.writer.finish();
            }
        } finally {
            file.vectors.clear();
        }
        memory = 0;
        waitingBytes = 0;
    }

    private void writeSpilled(Started file) throws IOException {
        if (spilled > 0) {
            try (ReadChannel in =
                    new ReadChannel(Channels.newChannel(new BufferedInputStream(Files.newInputStream(spill))))) {
                for (; spilled > 0; spilled--) {
                    file.write(MessageSerializer.deserializeRecordBatch(in, allocator));
                }
            }
            Files.delete(spill);
        }
    }

    @Override
    public void close() {
        inMemory.forEach(ArrowRecordBatch::close);
        inMemory.clear();
        started = null;
    }

    /** What only a file with a row group needs. Most of a run's thousands of tables have none until the end. */
    private record Started(VectorSchemaRoot vectors, AppendedFile out, BatchWriter writer) {
        void write(ArrowRecordBatch batch) throws IOException {
            try (batch) {
                new VectorLoader(vectors).load(batch);
                writer.writeBatch();
            }
        }
    }
}
