package io.changewire.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A piece of text that is safe to show. It is kept as UTF-8, so that the thread that prints has only to copy it. */
public final class Cell {
    public static final Cell EMPTY = of("");

    /** Perhaps with our own colour codes. */
    final byte[] utf8;

    private final int width;
    private final boolean isRightAligned;

    private Cell(byte[] utf8, int width, boolean isRightAligned) {
        this.utf8 = utf8;
        this.width = width;
        this.isRightAligned = isRightAligned;
    }

    public static Cell of(String text) {
        return of(text, Integer.MAX_VALUE);
    }

    /** The text, cut to at most {@code maxWidth} columns. */
    public static Cell of(String text, int maxWidth) {
        String printable = text;
        int width = Text.width(text, maxWidth);
        if (width < 0) {
            printable = Text.printable(text, maxWidth);
            width = Text.width(printable, Integer.MAX_VALUE);
        }
        return new Cell(printable.getBytes(UTF_8), width, false);
    }

    /** The columns that it takes on a terminal. */
    public int width() {
        return width;
    }

    /** Whether a {@link Grid} pads it on the left, as suits a number. */
    public boolean isRightAligned() {
        return isRightAligned;
    }

    public Cell rightAligned() {
        return new Cell(utf8, width, true);
    }

    public Cell followedBy(Cell next) {
        byte[] both = Arrays.copyOf(utf8, utf8.length + next.utf8.length);
        System.arraycopy(next.utf8, 0, both, utf8.length, next.utf8.length);
        return new Cell(both, width + next.width, isRightAligned);
    }

    public Cell in(Style style) {
        return new Cell(("\u001B[" + style.code + 'm' + this + "\u001B[0m").getBytes(UTF_8), width, isRightAligned);
    }

    @Override
    public String toString() {
        return new String(utf8, UTF_8);
    }

    /** The looks that every colour terminal has. */
    public enum Style {
        BOLD(1),
        FAINT(2),
        RED(31),
        GREEN(32),
        YELLOW(33);

        private final int code;

        Style(int code) {
            this.code = code;
        }
    }
}
