package io.changewire.arrow;

import io.changewire.internal.bytes.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** The nodes and buffers of a record batch, depth first as Arrow's format lists them, while they are still on the heap. */
final class RecordParts {
    // Arrow's format asks for 8. Readers of its C interface load a decimal's 16 bytes at once.
    private static final int ALIGNMENT = 16;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Part(byte[] bytes, int length) {}

    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<Part> parts = new ArrayList<>();
    private long length;

    /** Starts a vector, with its buffer of validity. */
    void addNode(int size, BitSet nulls) {
        nodes.add(new ArrowFieldNode(size, nulls.cardinality()));
        BitSet valid = new BitSet(size);
        valid.set(0, size);
        valid.andNot(nulls);
        add(valid, size);
    }

    void add(BitSet bits, int size) {
        int bytes = (size + Byte.SIZE - 1) / Byte.SIZE;
        add(Arrays.copyOf(bits.toByteArray(), bytes), bytes);
    }

    void add(ByteSink buffer) {
        add(buffer.array(), buffer.size());
    }

    private void add(byte[] bytes, int size) {
        parts.add(new Part(bytes, size));
        length += aligned(size);
    }

    private static long aligned(int size) {
        return (size + ALIGNMENT - 1L) & -ALIGNMENT;
    }

    /** Copies the buffers into one allocation, which the vectors share. */
    VectorSchemaRoot load(Schema schema, int rows, BufferAllocator allocator) {
        VectorSchemaRoot vectors = VectorSchemaRoot.create(schema, allocator);
        try (ArrowBuf body = allocator.buffer(length)) {
            List<ArrowBuf> buffers = new ArrayList<>(parts.size());
            long at = 0;
            for (Part part : parts) {
                body.setBytes(at, part.bytes, 0, part.length);
                buffers.add(body.slice(at, part.length));
                at += aligned(part.length);
            }
            try (ArrowRecordBatch batch = new ArrowRecordBatch(rows, nodes, buffers)) {
                new VectorLoader(vectors).load(batch);
            }
            return vectors;
        } catch (RuntimeException e) {
            vectors.close();
            throw e;
        }
    }
}
