package io.changewire.cli.export;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * One column of a batch, in Arrow's layout. A batch that waits is packed into one array, since Arrow's own objects
 * weigh more than the rows of a small batch.
 *
 * @param size the number of values, with the NULLs
 * @param buffers little-endian: the validity, then any offsets, then any data
 */
public record Values(Field field, int size, int nulls, List<ByteBuffer> buffers, List<Values> children) {
    /** Views that are valid as long as the vectors are. */
    public static List<Values> of(List<FieldVector> vectors) {
        List<Values> columns = new ArrayList<>(vectors.size());
        for (FieldVector vector : vectors) {
            List<ByteBuffer> buffers = new ArrayList<>();
            for (ArrowBuf buffer : vector.getFieldBuffers()) {
                buffers.add(buffer.nioBuffer().order(LITTLE_ENDIAN));
            }
            columns.add(new Values(
                    vector.getField(),
                    vector.getValueCount(),
                    vector.getNullCount(),
                    buffers,
                    of(vector.getChildrenFromFields())));
        }
        return columns;
    }

    /** The array has a word to spare at its end, so that any value can be read a word at a time. */
    public static byte[] pack(List<Values> columns) {
        byte[] packed = new byte[Math.toIntExact(packedSize(columns) + Long.BYTES)];
        pack(columns, ByteBuffer.wrap(packed).order(LITTLE_ENDIAN));
        return packed;
    }

    private static long packedSize(List<Values> columns) {
        long bytes = 0;
        for (Values column : columns) {
            bytes += 2 * Integer.BYTES + packedSize(column.children);
            for (ByteBuffer buffer : column.buffers) {
                bytes += Integer.BYTES + buffer.remaining();
            }
        }
        return bytes;
    }

    private static void pack(List<Values> columns, ByteBuffer packed) {
        for (Values column : columns) {
            packed.putInt(column.size).putInt(column.nulls);
            for (ByteBuffer buffer : column.buffers) {
                packed.putInt(buffer.remaining()).put(buffer.duplicate());
            }
            pack(column.children, packed);
        }
    }

    /** Views of what {@link #pack} made of columns with these fields. */
    public static List<Values> unpack(List<Field> fields, byte[] packed) {
        return unpack(fields, ByteBuffer.wrap(packed).order(LITTLE_ENDIAN));
    }

    private static List<Values> unpack(List<Field> fields, ByteBuffer packed) {
        List<Values> columns = new ArrayList<>(fields.size());
        for (Field field : fields) {
            int size = packed.getInt();
            int nulls = packed.getInt();
            List<ByteBuffer> buffers = new ArrayList<>();
            for (int left = TypeLayout.getTypeBufferCount(field.getType()); left > 0; left--) {
                int length = packed.getInt();
                buffers.add(packed.slice(packed.position(), length).order(LITTLE_ENDIAN));
                packed.position(packed.position() + length);
            }
            columns.add(new Values(field, size, nulls, buffers, unpack(field.getChildren(), packed)));
        }
        return columns;
    }

    /** A bit for each value, which is set unless it is NULL. */
    public ByteBuffer validity() {
        return buffers.get(0);
    }

    /** Where each text or list starts, and then where the last one ends. */
    public int[] offsets() {
        int[] offsets = new int[size + 1];
        if (size > 0) {
            buffers.get(1).asIntBuffer().get(offsets);
        }
        return offsets;
    }

    public ByteBuffer data() {
        return buffers.get(buffers.size() - 1);
    }
}
