package io.changewire.arrow;

import io.changewire.DecodeException;
import io.changewire.internal.cell.CellRow;
import java.util.BitSet;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The values of one vector, in Arrow's layout but on the heap.
 *
 * <p>A value goes from its cell to its slot by a reader's shortcut, which makes no object. Where the shortcut
 * declines, the getter reads the value and {@link #put} fits it.
 */
abstract class ColumnBuffer {
    private static final String CURE = "to keep every value, have the column written as text";

    final Field field;
    private final BitSet nulls = new BitSet(0);

    ColumnBuffer(Field field) {
        this.field = field;
    }

    abstract int size();

    /**
     * Appends a column of the first {@code count} rows, and returns whether it is absent from any. An absent value's
     * slot is null. Each subclass with a shortcut has this loop to itself, so that the JIT compiles the shortcut into it.
     */
    boolean fill(CellRow[] rows, int count, int column) {
        boolean anyAbsent = false;
        for (int i = 0; i < count; i++) {
            anyAbsent |= appendByGetter(rows[i], column);
        }
        return anyAbsent;
    }

    /** Returns whether the value is absent. */
    final boolean appendByGetter(CellRow row, int column) {
        boolean isAbsent = !row.isPresent(column);
        if (isAbsent || row.isNull(column)) {
            appendNull();
            return isAbsent;
        }
        Object value = get(row, column);
        try {
            append(value);
        } catch (DecodeException e) {
            DecodeException unfit =
                    new DecodeException("Arrow's " + field.getType() + " cannot hold the value: " + e.reason());
            e.advice().stream().filter(advice -> !advice.equals(CURE)).forEach(unfit::advise);
            throw row.locate(unfit.advise(CURE), column);
        }
        return false;
    }

    /** The value as {@link #put} takes it. */
    @Nullable
    Object get(CellRow row, int column) {
        return row.get(column);
    }

    final void append(@Nullable Object value) {
        if (value == null) {
            appendNull();
        } else {
            put(value);
        }
    }

    final void appendNull() {
        if (field.isNullable()) {
            nulls.set(size());
        }
        putBlanks(1);
    }

    /** Appends nulls up to this size. A column that few rows have a value for is only padded when one does. */
    final void padTo(int rows) {
        if (size() < rows) {
            if (field.isNullable()) {
                nulls.set(size(), rows);
            }
            putBlanks(rows - size());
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
