package io.changewire.arrow;

import static io.changewire.internal.cell.CellReader.NO_LONG;

import io.changewire.internal.cell.CellRow;

/**
 * How a column's reader gives a value as one long, its <em>slot</em>, without making an object. The slot of text is
 * its span in the row's bytes. The slot {@code NO_LONG} stands for NULL, and for any value that is left to the getter.
 *
 * @param scale a decimal's digits after the point
 * @param largest the greatest magnitude that the vector holds
 */
record Shortcut(Way way, int scale, long largest) {
    static final Shortcut NONE = new Shortcut(Way.NONE);

    Shortcut(Way way) {
        this(way, 0, Long.MAX_VALUE);
    }

    enum Way {
        INTEGER,
        UNSCALED,
        LOCAL_MICROS,
        MICROS,
        DAYS,
        FLOAT,
        DOUBLE,
        SPAN,
        NONE
    }

    long read(CellRow row, int column) {
        // The commonest come first. A switch on an enum would cost two more loads and a jump that is hard to predict.
        if (way == Way.SPAN) {
            return row.tryVerbatim(column);
        }
        if (way == Way.INTEGER) {
            return within(row.tryLong(column));
        }
        if (way == Way.UNSCALED) {
            return within(row.tryUnscaled(column, scale));
        }
        if (way == Way.LOCAL_MICROS) {
            return row.tryLocalMicros(column);
        }
        return switch (way) {
            case MICROS -> row.tryMicros(column);
            case DAYS -> row.tryDays(column);
            case FLOAT -> floatBits(row.tryDouble(column));
            case DOUBLE -> doubleBits(row.tryDouble(column));
            default -> NO_LONG;
        };
    }

    private long within(long value) {
        return Math.abs(value) <= largest ? value : NO_LONG;
    }

    private static long floatBits(double value) {
        return Double.isNaN(value) ? NO_LONG : Float.floatToRawIntBits((float) value);
    }

    private static long doubleBits(double value) {
        return Double.isNaN(value) ? NO_LONG : Double.doubleToRawLongBits(value);
    }
}
