package io.changewire.cli.terminal;

/**
 * A piece of text that is safe to show.
 *
 * @param text perhaps with our own colour codes
 * @param width the columns that it takes on a terminal
 * @param isRightAligned whether a {@link Grid} pads it on the left, as suits a number
 */
public record Cell(String text, int width, boolean isRightAligned) {
    public static final Cell EMPTY = of("");

    public static Cell of(String text) {
        return of(text, Integer.MAX_VALUE);
    }

    /** The text, cut to at most {@code maxWidth} columns. */
    public static Cell of(String text, int maxWidth) {
        String printable = Text.printable(text, maxWidth);
        return new Cell(printable, Text.width(printable), false);
    }

    public Cell rightAligned() {
        return new Cell(text, width, true);
    }

    public Cell followedBy(Cell next) {
        return new Cell(text + next.text, width + next.width, isRightAligned);
    }

    public Cell in(Style style) {
        return new Cell("\u001B[" + style.code + 'm' + text + "\u001B[0m", width, isRightAligned);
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
