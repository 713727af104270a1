package io.changewire.arrow;

import static io.changewire.internal.cell.CellReader.NO_LONG;

import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.Bytes;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;

/** A vector of little-endian integers of 4, 8, 16 or 32 bytes: counts, unscaled decimals, or the bits of floats. */
final class FixedColumn extends ColumnBuffer {
    private final ByteSink values;
    private final int width;
    private final Function<Object, Number> fit;

    /** {@code fit} gives the integer that stands for a value, or throws a {@code DecodeException}. */
    FixedColumn(Field field, int width, Shortcut shortcut, Function<Object, Number> fit, Heap heap) {
        super(field, shortcut);
        this.width = width;
        this.fit = fit;
        values = heap.newSink();
    }

    @Override
    int size() {
        return values.size() / width;
    }

    @Override
    void putSlot(long slot, byte[] bytes) {
        write(values.reserve(width), values.size(), slot);
        values.resize(values.size() + width);
    }

    @Override
    void putSlots(Stage stage, int column, int from) {
        int count = stage.waiting() - from;
        byte[] target = values.reserve(count * width);
        int at = values.size();
        int first = size();
        for (int i = 0; i < count; i++, at += width) {
            long slot = stage.slot(from + i, column);
            if (slot == NO_LONG) {
                markNull(first + i);
                slot = 0;
            }
            write(target, at, slot);
        }
        values.resize(at);
    }

    private void write(byte[] target, int at, long value) {
        if (width == Integer.BYTES) {
            Bytes.putInt(target, at, (int) value);
            return;
        }
        Bytes.putWord(target, at, value);
        if (width > Long.BYTES) {
            Bytes.putWord(target, at + Long.BYTES, value >> 63);
            if (width > 2 * Long.BYTES) {
                Arrays.fill(target, at + 2 * Long.BYTES, at + width, (byte) (value >> 63));
            }
        }
    }

    @Override
    void put(Object value) {
        Number number = fit.apply(value);
        if (number instanceof BigInteger wide) {
            for (int bit = 0; bit < width * Byte.SIZE; bit += Long.SIZE) {
                values.putLong(wide.shiftRight(bit).longValue());
            }
        } else {
            putSlot(number.longValue(), Stage.NO_BYTES);
        }
    }

    @Override
    void putBlanks(int count) {
        int start = values.size();
        Arrays.fill(values.reserve(count * width), start, start + count * width, (byte) 0);
        values.resize(start + count * width);
    }

    @Override
    void cut(int rows) {
        values.resize(rows * width);
    }

    @Override
    void addBuffers(RecordParts parts) {
        parts.add(values);
    }
}
