package io.changewire.arrow;

import io.changewire.ColumnType;
import io.changewire.internal.value.Conversions;
import java.util.BitSet;
import org.apache.arrow.vector.types.pojo.Field;

/** A vector of bits. It needs no shortcut, since the two Booleans exist already. */
final class BooleanColumn extends ColumnBuffer {
    private final BitSet truths = new BitSet(0);
    private final ColumnType type;
    private int size;

    BooleanColumn(Field field, ColumnType type) {
        super(field, Shortcut.NONE);
        this.type = type;
    }

    @Override
    int size() {
        return size;
    }

    @Override
    void put(Object value) {
        truths.set(size, Conversions.toBoolean(value, type));
        size++;
    }

    @Override
    void putBlanks(int count) {
        size += count;
    }

    @Override
    void cut(int rows) {
        truths.clear(rows, size);
        size = rows;
    }

    @Override
    void addBuffers(RecordParts parts) {
        parts.add(truths, size);
    }
}
