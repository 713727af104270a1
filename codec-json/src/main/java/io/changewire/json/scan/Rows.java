package io.changewire.json.scan;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows of one member. A lone object counts as an array of one, and an array's element can be null. */
public final class Rows {
    static final Rows NONE = new Rows(0);

    private final int offset;
    private @Nullable Row[] rows = new Row[1];
    private int size;

    Rows(int offset) {
        this.offset = offset;
    }

    /** Where the member's value starts, in bytes from the start of the message. */
    public int offset() {
        return offset;
    }

    public int size() {
        return size;
    }

    /** The row at an index, or null if there is none. */
    public @Nullable Row get(int index) {
        return index < size ? rows[index] : null;
    }

    void add(@Nullable Row row) {
        if (size == rows.length) {
            rows = Arrays.copyOf(rows, 4 * size);
        }
        rows[size++] = row;
    }

    /**
     * Whether rows of this width are more cells than a message of this length can justify. Every row has a cell for
     * every column, so one wide row and many empty ones would otherwise take memory by the square.
     */
    static boolean areTooSparse(long rowCount, int width, int messageLength) {
        return rowCount * width > messageLength + (1L << 16);
    }
}
