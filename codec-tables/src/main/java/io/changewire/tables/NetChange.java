package io.changewire.tables;

import io.changewire.RowImage;
import io.changewire.Source;
import org.jspecify.annotations.Nullable;

/**
 * All that a run of events did to one key, or in a table without a key to one row's copies.
 *
 * <p>Its rows have the columns of their step's {@link TableStructure}, at the same indexes and of the same kinds. Their
 * {@code schema()} can be a message's own, so take names and types from the structure.
 *
 * @param kind what to do
 * @param row the values. The key's columns are always present.
 * @param from for a {@code MOVE}, a row that holds the old key; otherwise null
 * @param count for {@code ADD} and {@code REMOVE}, the number of copies; otherwise 1
 * @param source that of the last event that went into it
 */
public record NetChange(Kind kind, RowImage row, @Nullable RowImage from, long count, Source source) {
    /**
     * Whether this is a {@code PUT}, an {@code ADD} or a removal in which every column is present. If a {@code PUT} or an
     * {@code ADD} is not whole, no event told the rest.
     */
    public boolean isWhole() {
        return kind != Kind.MERGE && kind != Kind.MOVE && RowImages.isWhole(row);
    }

    /** What a sink does with a net change. */
    public enum Kind {
        /** Insert the row, or replace the one that has its key. */
        PUT,
        /** Set the present columns of the row that has this key. Its other columns keep their values. */
        MERGE,
        /**
         * Give the row that has the key of {@code from} the present columns, its new key among them. If a row has the new
         * key already, the move is a replay: merge into that row, and delete the other. If no row has either
         * key, the other columns are not known.
         */
        MOVE,
        /** Delete the row that has this key, if there is one. Only the key's columns matter. */
        DELETE,
        /** In a table without a key, insert {@code count} copies of the row. */
        ADD,
        /** In a table without a key, delete {@code count} rows that equal this one in its present columns. */
        REMOVE
    }
}
