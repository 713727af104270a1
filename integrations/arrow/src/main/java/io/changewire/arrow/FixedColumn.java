package io.changewire.arrow;

import io.changewire.internal.bytes.ByteSink;
import java.util.Arrays;
import org.apache.arrow.vector.types.pojo.Field;

/** A vector whose values all have one width, which is a power of two. */
abstract class FixedColumn extends ColumnBuffer {
    final ByteSink values;
    private final int widthShift;

    FixedColumn(Field field, int width, Heap heap) {
        super(field);
        widthShift = Integer.numberOfTrailingZeros(width);
        values = heap.newSink();
    }

    @Override
    final int size() {
        return values.size() >> widthShift;
    }

    @Override
    final void putBlanks(int count) {
        int start = values.size();
        int length = count << widthShift;
        Arrays.fill(values.reserve(length), start, start + length, (byte) 0);
        values.resize(start + length);
    }

    @Override
    final void cut(int rows) {
        values.resize(rows << widthShift);
    }

    @Override
    final void addBuffers(RecordParts parts) {
        parts.add(values);
    }
}
