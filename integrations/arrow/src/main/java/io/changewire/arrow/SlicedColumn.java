package io.changewire.arrow;

import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.Bytes;
import org.apache.arrow.vector.types.pojo.Field;

/** A vector whose values are slices of something else: of bytes, or of a child's rows. */
abstract class SlicedColumn extends ColumnBuffer {
    /** Zero, and then where each value ends. */
    final ByteSink offsets;

    SlicedColumn(Field field, Shortcut shortcut, Heap heap) {
        super(field, shortcut);
        offsets = heap.newSink();
        offsets.putInt(0);
    }

    @Override
    final int size() {
        return offsets.size() / Integer.BYTES - 1;
    }

    private int lastEnd() {
        return Bytes.getInt(offsets.array(), offsets.size() - Integer.BYTES);
    }

    @Override
    final void putBlanks(int count) {
        int end = lastEnd();
        for (int i = 0; i < count; i++) {
            offsets.putInt(end);
        }
    }

    @Override
    final void cut(int rows) {
        offsets.resize((rows + 1) * Integer.BYTES);
        cutContent(lastEnd());
    }

    abstract void cutContent(int end);
}
