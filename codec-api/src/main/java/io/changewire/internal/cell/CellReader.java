package io.changewire.internal.cell;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.value.RepeatedTime;
import org.jspecify.annotations.Nullable;

/**
 * Builds a column's values from its encoded {@link Cells}, each time one is read. It must be stateless.
 *
 * <p>Only {@link #read} gives meaning. The other methods are shortcuts, which may decline any cell.
 */
public abstract class CellReader {
    /** What the shortcuts that give a long return to decline. */
    public static final long NO_LONG = Long.MIN_VALUE;

    /** The reader of a column that has no encoded cells. */
    public static final CellReader OBJECTS_ONLY = new CellReader() {
        @Override
        public Object read(byte[] bytes, long cell) {
            throw new IllegalStateException("This column was given no CellReader");
        }
    };

    /** The reader of spans that are UTF-8 text. */
    public static final CellReader TEXT = new CellReader() {
        @Override
        public Object read(byte[] bytes, long cell) {
            return readText(bytes, cell);
        }

        @Override
        public String readText(byte[] bytes, long cell) {
            return Utf8.decode(bytes, Cells.offset(cell), Cells.length(cell));
        }

        @Override
        public boolean isVerbatim(byte[] bytes, long cell) {
            return Utf8.isValid(bytes, Cells.offset(cell), Cells.length(cell));
        }
    };

    protected CellReader() {}

    /**
     * The value, of the class that the column's {@link ColumnType.Kind} names. Null only if {@link #hidesNulls()}.
     * A TIMESTAMP whose instant is in doubt is a {@link RepeatedTime}.
     *
     * @throws DecodeException if the cell contradicts the column's type; the row adds the table and the column
     */
    public abstract @Nullable Object read(byte[] bytes, long cell);

    /** What {@link RowImage#getString(int)} would make of the value, or null to decline. */
    public @Nullable String readText(byte[] bytes, long cell) {
        return null;
    }

    /** Whether the cell is a span that {@link #read} accepts, and whose bytes are exactly the UTF-8 of {@link RowImage#getString(int)}. */
    public boolean isVerbatim(byte[] bytes, long cell) {
        return false;
    }

    /** Whether {@link #read} is sure to accept the cell, and all that the value holds. False to decline. */
    public boolean isSurelyGood(byte[] bytes, long cell) {
        return Cells.isSpan(cell) ? isVerbatim(bytes, cell) : readLong(bytes, cell) != NO_LONG;
    }

    /** The value of an integer, or {@link #NO_LONG} to decline. */
    public long readLong(byte[] bytes, long cell) {
        return NO_LONG;
    }

    /** The value of a number times ten to the power of {@code scale}, if that is whole; or {@link #NO_LONG}. */
    public long readUnscaled(byte[] bytes, long cell, int scale) {
        return NO_LONG;
    }

    /** The exact microseconds from 1970-01-01 00:00 to what {@link RowImage#getDateTime} gives, or {@link #NO_LONG}. */
    public long readLocalMicros(byte[] bytes, long cell) {
        return NO_LONG;
    }

    /**
     * The exact microseconds of a TIME, or from 1970 to a TIMESTAMP's instant or to a DATE's midnight in UTC; or {@link
     * #NO_LONG}.
     */
    public long readMicros(byte[] bytes, long cell) {
        return NO_LONG;
    }

    /** The value of a FLOAT or a DOUBLE, or NaN to decline. */
    public double readDouble(byte[] bytes, long cell) {
        return Double.NaN;
    }

    /** For text that is not verbatim: appends the UTF-8 of {@link RowImage#getString(int)}, or nothing to decline. */
    public boolean copyText(byte[] bytes, long cell, ByteSink target) {
        return false;
    }

    /** Appends a binary value, or nothing to decline. */
    public boolean copyBinary(byte[] bytes, long cell, ByteSink target) {
        return false;
    }

    /** What to tell a user whose getter does not suit the value; empty if there is nothing to add. */
    public String advice() {
        return "";
    }

    /** Whether an encoded cell can turn out to be NULL, as a zero date does under {@code invalid-dates=null}. */
    public boolean hidesNulls() {
        return false;
    }
}
