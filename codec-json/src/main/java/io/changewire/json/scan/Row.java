package io.changewire.json.scan;

import io.changewire.internal.cell.Cells;
import org.jspecify.annotations.Nullable;

/** An object of columns. Its cells are tokens (see {@link Tokens}) whose offsets count from its opening brace. */
public final class Row {
    final int start;
    final long[] cells;
    int end;
    int presentCount;
    /** The tags of all of its tokens, or-ed together. */
    int tags;

    Row(int start, int width) {
        this.start = start;
        cells = new long[width];
    }

    /** Sets the lowest bit of the tag of a column's string, for the format's reader. */
    public void markString(int column) {
        if (Cells.isSpan(cells[column]) && Cells.tag(cells[column]) < Tokens.BARE) {
            cells[column] = Cells.tagged(cells[column] & ~Tokens.ASCII, Tokens.MARKED);
        }
    }

    /** Whether the last column holds a string. */
    public boolean endsInString() {
        return cells.length > 0 && Cells.isSpan(cells[cells.length - 1]) && Tokens.isString(cells[cells.length - 1]);
    }

    /** The first column from {@code from} on whose token has at least this many bytes, or -1. */
    public int nextLongToken(int from, int length) {
        for (int column = from; column < cells.length; column++) {
            if (Cells.length(cells[column]) >= length) {
                return column;
            }
        }
        return -1;
    }

    /** Applies a test to a column's token, as a span of the message. Call it before the row becomes an image. */
    public boolean test(Scan<?> scan, int column, TokenTest test) {
        return test.test(scan.bytes, token(column));
    }

    /** The token of a column that has a value, as a span of {@link Scan#bytes()}. */
    public long token(int column) {
        return Cells.moved(cells[column], start);
    }

    /** A test of a token where it lies. */
    public interface TokenTest {
        boolean test(byte[] bytes, long span);
    }

    public void makeAbsent(int column) {
        cells[column] = Cells.ABSENT;
    }

    public boolean isPresent(int column) {
        return cells[column] != Cells.ABSENT;
    }

    /** Whether the column is present, and not NULL. */
    public boolean hasValue(int column) {
        return Cells.isSpan(cells[column]);
    }

    /** A row of these columns, in this order. One that is negative is absent. */
    public Row select(int[] columns) {
        Row row = new Row(start, columns.length);
        row.end = end;
        row.tags = tags;
        for (int i = 0; i < columns.length; i++) {
            row.cells[i] = columns[i] < 0 ? Cells.ABSENT : cells[columns[i]];
            row.presentCount += row.isPresent(i) ? 1 : 0;
        }
        return row;
    }

    public boolean isEmpty() {
        return presentCount == 0;
    }

    /** Sets to NULL each column that this row lacks and the other has. */
    public void nullColumnsOnlyIn(Row other) {
        for (int column = 0; presentCount < cells.length && column < cells.length; column++) {
            if (cells[column] == Cells.ABSENT && other.cells[column] != Cells.ABSENT) {
                set(column, Cells.NULL);
            }
        }
    }

    void set(int column, long token) {
        cells[column] = Cells.isSpan(token) ? Cells.moved(token, -start) : token;
        tags |= Cells.isSpan(token) ? 1 << Cells.tag(token) : 0;
        presentCount++;
    }

    boolean hasTag(int tag) {
        return (tags & 1 << tag) != 0;
    }

    /** Moves the spans, and gives each absent column its cell in {@code defaults}, if there are any. */
    void moveBy(int distance, long @Nullable [] defaults) {
        for (int i = 0; i < cells.length; i++) {
            long cell = cells[i];
            if (cell != Cells.ABSENT) {
                cells[i] = cell == Cells.NULL ? cell : Cells.moved(cell, distance);
            } else if (defaults != null) {
                cells[i] = defaults[i];
            }
        }
    }

    /** Undoes the escapes of a row that Jackson has read, as a shape would have done. */
    void unescape(byte[] message) {
        for (int i = 0; hasTag(Tokens.ESCAPED) && i < cells.length; i++) {
            if (Cells.isSpan(cells[i]) && Cells.tag(cells[i]) == Tokens.ESCAPED) {
                int from = start + Cells.offset(cells[i]);
                cells[i] = Cells.moved(Escapes.undo(message, from, from), -start);
            }
        }
    }
}
