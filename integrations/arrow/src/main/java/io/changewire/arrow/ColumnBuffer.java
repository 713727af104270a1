package io.changewire.arrow;

import static java.util.Objects.requireNonNull;

import io.changewire.DecodeException;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import java.util.BitSet;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The values of one vector, in Arrow's layout but on the heap. A value comes as the slot that a {@link Shortcut} made
 * of it. Where the shortcut declines, the getter reads the value and {@link #put} fits it.
 */
abstract class ColumnBuffer {
    private static final String CURE = "to keep every value, have the column written as text";

    final Field field;
    final Shortcut shortcut;
    private final BitSet nulls = new BitSet(0);

    ColumnBuffer(Field field, Shortcut shortcut) {
        this.field = field;
        this.shortcut = shortcut;
    }

    abstract int size();

    /** Appends a slot other than {@code NO_LONG}, from a row with these bytes. */
    void putSlot(long slot, byte[] bytes) {
        throw new IllegalStateException(field + " has no shortcut");
    }

    /** Appends a column's slots from the stage's row {@code from} on. {@code NO_LONG} is NULL here. */
    void putSlots(Stage stage, int column, int from) {
        padTo(size() + stage.waiting() - from);
    }

    /** Appends one value of a row, and returns whether it is absent. */
    final boolean append(CellRow row, int column) {
        long slot = shortcut.read(row, column);
        if (slot == CellReader.NO_LONG) {
            return appendByGetter(row, column);
        }
        putSlot(slot, row.bytes());
        return false;
    }

    /** Returns whether the value is absent. The vector then has a null. */
    final boolean appendByGetter(CellRow row, int column) {
        boolean isAbsent = !row.isPresent(column);
        if (isAbsent || row.isNull(column)) {
            padTo(size() + 1);
        } else if (!copy(row, column)) {
            Object value = requireNonNull(get(row, column));
            try {
                put(value);
            } catch (DecodeException e) {
                throw row.locate(unfit(e), column);
            }
        }
        return isAbsent;
    }

    private DecodeException unfit(DecodeException refusal) {
        DecodeException unfit =
                new DecodeException("Arrow's " + field.getType() + " cannot hold the value: " + refusal.reason());
        refusal.advice().stream().filter(advice -> !advice.equals(CURE)).forEach(unfit::advise);
        return unfit.advise(CURE);
    }

    /** Lets the reader append a value that it has to rewrite, such as a label's number, and returns whether it did. */
    boolean copy(CellRow row, int column) {
        return false;
    }

    /** The value as {@link #put} takes it. */
    @Nullable
    Object get(CellRow row, int column) {
        return row.get(column);
    }

    final void append(@Nullable Object value) {
        if (value == null) {
            padTo(size() + 1);
        } else {
            put(value);
        }
    }

    final void markNull(int row) {
        nulls.set(row);
    }

    /** Appends nulls up to this size, or empty values if the vector has no nulls. */
    final void padTo(int rows) {
        int size = size();
        if (size < rows) {
            if (field.isNullable()) {
                nulls.set(size, rows);
            }
            putBlanks(rows - size);
        }
    }

    /**
     * Appends a value that is not null.
     *
     * @throws DecodeException if the vector's type cannot hold it exactly
     */
    abstract void put(Object value);

    /** Appends zeros or empty values. */
    abstract void putBlanks(int count);

    /** Keeps the first rows, and drops the rest with whatever a failed {@link #put} left behind. */
    final void truncate(int rows) {
        nulls.clear(rows, Math.max(rows, nulls.length()));
        cut(rows);
    }

    abstract void cut(int rows);

    final void describe(RecordParts parts) {
        parts.addNode(size(), nulls);
        addBuffers(parts);
    }

    /** Adds the buffers that follow the validity, and then the children. */
    abstract void addBuffers(RecordParts parts);
}
