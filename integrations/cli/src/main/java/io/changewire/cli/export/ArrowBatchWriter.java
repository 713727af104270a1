package io.changewire.cli.export;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes batches in Arrow's IPC file format. */
final class ArrowBatchWriter extends ArrowFileWriter implements BatchWriter {
    private final BufferAllocator allocator;

    ArrowBatchWriter(Schema schema, BufferAllocator allocator, OutputStream out) throws IOException {
        super(VectorSchemaRoot.create(schema, allocator), null, Channels.newChannel(out));
        this.allocator = allocator;
        start();
    }

    @Override
    public void write(List<Values> batch) throws IOException {
        List<ArrowFieldNode> nodes = new ArrayList<>();
        List<ArrowBuf> buffers = new ArrayList<>();
        try {
            flatten(batch, nodes, buffers);
            try (ArrowRecordBatch record = new ArrowRecordBatch(batch.get(0).size(), nodes, buffers)) {
                writeRecordBatch(record);
            }
        } finally {
            buffers.forEach(ArrowBuf::close);
        }
    }

    private void flatten(List<Values> columns, List<ArrowFieldNode> nodes, List<ArrowBuf> buffers) {
        for (Values column : columns) {
            nodes.add(new ArrowFieldNode(column.size(), column.nulls()));
            for (ByteBuffer bytes : column.buffers()) {
                ArrowBuf buffer = allocator.buffer(bytes.remaining());
                buffers.add(buffer);
                buffer.setBytes(0, bytes.duplicate());
                buffer.writerIndex(bytes.remaining());
            }
            flatten(column.children(), nodes, buffers);
        }
    }

    @Override
    public void endGroup() {}

    @Override
    public void finish() throws IOException {
        end();
    }

    @Override
    public void copy(Path finished, Iterator<List<Values>> replacements, OutputStream out) throws IOException {
        BatchWriter copy = new ArrowBatchWriter(schema, allocator, out);
        try (ArrowFileReader file = new ArrowFileReader(Files.newByteChannel(finished), allocator)) {
            while (file.loadNextBatch()) {
                List<Values> batch = Values.of(file.getVectorSchemaRoot().getFieldVectors());
                for (Values column : replacements.next()) {
                    batch.set(schema.getFields().indexOf(column.field()), column);
                }
                copy.write(batch);
            }
        }
        copy.finish();
    }
}
