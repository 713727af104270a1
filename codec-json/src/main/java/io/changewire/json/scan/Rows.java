package io.changewire.json.scan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one member. A lone object counts as an array of one, and an array's element can be null. */
public final class Rows {
    static final Rows NONE = new Rows(0);

    private final int offset;
    private @Nullable Row first;
    private @Nullable List<@Nullable Row> rest;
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
        return index == 0 ? first : rest == null || index >= size ? null : rest.get(index - 1);
    }

    void add(@Nullable Row row) {
        if (size++ == 0) {
            first = row;
        } else {
            rest = rest == null ? new ArrayList<>() : rest;
            rest.add(row);
        }
    }

    /**
     * Whether rows of this width are more cells than a message of this length can justify. Every row has a cell for
     * every column, so one wide row and many empty ones would otherwise take memory by the square.
     */
    static boolean areTooSparse(long rowCount, int width, int messageLength) {
        return rowCount * width > messageLength + (1L << 16);
    }
}
