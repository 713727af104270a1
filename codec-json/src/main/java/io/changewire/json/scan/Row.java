package io.changewire.json.scan;

import io.changewire.spi.Cells;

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

    /** One for each of the table's columns. After {@link Scan#detach} they are the caller's own. */
    public long[] cells() {
        return cells;
    }

    public boolean isEmpty() {
        return presentCount == 0;
    }

    /** Gives each absent column its cell in the other row, which was detached with this one. */
    public void completeFrom(Row other) {
        long[] others = other.cells;
        for (int i = 0; i < cells.length; i++) {
            cells[i] = cells[i] == Cells.ABSENT ? others[i] : cells[i];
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

    void moveBy(int distance) {
        for (int i = 0; i < cells.length; i++) {
            cells[i] = Cells.isSpan(cells[i]) ? Cells.moved(cells[i], distance) : cells[i];
        }
    }

    void unescapeIn(byte[] copy) {
        for (int i = 0; hasTag(Tokens.ESCAPED) && i < cells.length; i++) {
            if (Cells.isSpan(cells[i]) && Cells.tag(cells[i]) == Tokens.ESCAPED) {
                cells[i] = Escapes.undo(copy, cells[i]);
            }
        }
    }
}
