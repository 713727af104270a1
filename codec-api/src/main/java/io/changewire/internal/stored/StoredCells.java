package io.changewire.internal.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ColumnType;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Floats;
import io.changewire.internal.value.Temporals;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The plain form of a column's usual values: UTF-8 for text and for a short float, and one number for an integer, a
 * DECIMAL at its declared scale, a DATE in days or a time in microseconds. They are stored and restored without making
 * an object, and built when read.
 */
final class StoredCells extends CellReader {
    private static final int MICROS_PER_SECOND = 1_000_000;
    private static final long MOST_DAYS = Long.MAX_VALUE / Temporals.MICROS_PER_DAY;

    /** What a column's plain values are. */
    private enum Form {
        TEXT,
        INT,
        LONG,
        DECIMAL,
        DATETIME,
        // These four are plain only since version 2.
        UNSIGNED,
        DATE,
        INSTANT,
        FLOAT,
        /** Each value has its {@link StoredValue} tag. */
        NONE;

        static Form of(ColumnType type) {
            return switch (type.kind()) {
                case TEXT, JSON, UNTYPED, ENUM -> TEXT;
                case INT, YEAR -> INT;
                case LONG -> LONG;
                case DECIMAL -> type.scale().isPresent() ? DECIMAL : NONE;
                case DATETIME -> DATETIME;
                case BIG_INTEGER -> UNSIGNED;
                case DATE -> DATE;
                case TIMESTAMP -> INSTANT;
                case FLOAT, DOUBLE -> FLOAT;
                default -> NONE;
            };
        }
    }

    private final Form form;
    private final int scale;
    private final boolean isSingle;

    /** Whether only the message can tell a value's text, which must then be stored with it. */
    final boolean keepsSpelling;

    StoredCells(ColumnType type) {
        form = Form.of(type);
        scale = type.scale().orElse(0);
        isSingle = type.kind() == ColumnType.Kind.FLOAT;
        keepsSpelling = switch (type.kind()) {
            case ANY, FLOAT, DOUBLE -> true;
            case DECIMAL, DATETIME, TIMESTAMP, TIME -> type.scale().isEmpty();
            default -> false;
        };
    }

    /** Writes a value that is not NULL after the code {@link StoredValue#PLAIN}, or returns false if it has no plain form. */
    boolean write(CellRow row, int column, StoredOutput out) {
        if (form == Form.TEXT || (form == Form.FLOAT && isShortFloat(row, column))) {
            out.code(StoredValue.PLAIN);
            return row.readUtf8(column, out);
        }
        long number = form == Form.INT || form == Form.LONG ? row.getLong(column) : tryNumber(row, column);
        if (form != Form.LONG && (!Cells.fitsNumber(number) || (keepsSpelling && row.hasPaddedFraction(column)))) {
            return false;
        }
        out.code(StoredValue.PLAIN);
        out.number(number);
        return true;
    }

    private boolean isShortFloat(CellRow row, int column) {
        long span = row.tryVerbatim(column);
        return span != NO_LONG && !Double.isNaN(readDouble(row.bytes(), span));
    }

    private long tryNumber(CellRow row, int column) {
        return switch (form) {
            case DECIMAL -> row.tryUnscaled(column, scale);
            case DATETIME -> row.tryLocalMicros(column);
            case UNSIGNED -> row.tryLong(column);
            case DATE -> row.tryDays(column);
            case INSTANT -> row.tryMicros(column);
            default -> NO_LONG;
        };
    }

    /** Reads what {@link #write} wrote after its code. It checks now, so that no getter can meet damage. */
    long restore(StoredInput in) {
        if (form == Form.TEXT || form == Form.FLOAT) {
            long span = in.span();
            if (form == Form.TEXT
                    ? Utf8.isValid(in.array, Cells.offset(span), Cells.length(span))
                    : !Double.isNaN(readDouble(in.array, span))) {
                return span;
            }
        } else if (form != Form.NONE) {
            int start = in.position();
            long number = in.number();
            if (fitsCell(number)) {
                return Cells.number(number);
            }
            if (form == Form.LONG) {
                return Cells.span(start, in.position() - start);
            }
        }
        throw new IllegalStateException("A value does not suit its column");
    }

    private boolean fitsCell(long number) {
        if (form == Form.DATE) {
            return -MOST_DAYS <= number && number <= MOST_DAYS;
        }
        return form == Form.INT ? (int) number == number : Cells.fitsNumber(number);
    }

    @Override
    public Object read(byte[] bytes, long cell) {
        long number = Cells.value(cell);
        return switch (form) {
            case INT -> (Object) (int) number;
            case LONG -> (Object) integer(bytes, cell);
            case DECIMAL -> BigDecimal.valueOf(number, scale);
            case DATETIME ->
                LocalDateTime.ofEpochSecond(
                        Math.floorDiv(number, MICROS_PER_SECOND),
                        Math.floorMod(number, MICROS_PER_SECOND) * 1000,
                        ZoneOffset.UTC);
            case UNSIGNED -> BigDecimal.valueOf(number);
            case DATE -> LocalDate.ofEpochDay(number);
            case INSTANT -> Instant.EPOCH.plus(number, ChronoUnit.MICROS);
            case FLOAT -> isSingle ? (Object) (float) readDouble(bytes, cell) : (Object) readDouble(bytes, cell);
            case TEXT, NONE -> text(bytes, cell);
        };
    }

    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        return isVerbatim(bytes, cell) ? text(bytes, cell) : null;
    }

    private static String text(byte[] bytes, long cell) {
        return new String(bytes, Cells.offset(cell), Cells.length(cell), UTF_8);
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return form == Form.TEXT || form == Form.FLOAT;
    }

    @Override
    public boolean isSurelyGood(byte[] bytes, long cell) {
        return true;
    }

    @Override
    public long readLong(byte[] bytes, long cell) {
        return form == Form.INT || form == Form.LONG || form == Form.UNSIGNED ? integer(bytes, cell) : NO_LONG;
    }

    /** One that is too large for a cell, as a Snowflake id is, stays a span. */
    private static long integer(byte[] bytes, long cell) {
        return Cells.isSpan(cell) ? new StoredInput(bytes, Cells.offset(cell)).number() : Cells.value(cell);
    }

    @Override
    public long readUnscaled(byte[] bytes, long cell, int wanted) {
        return form == Form.DECIMAL && wanted == scale ? Cells.value(cell) : NO_LONG;
    }

    @Override
    public long readLocalMicros(byte[] bytes, long cell) {
        return form == Form.DATETIME ? Cells.value(cell) : NO_LONG;
    }

    @Override
    public long readMicros(byte[] bytes, long cell) {
        if (form == Form.DATE) {
            return Cells.value(cell) * Temporals.MICROS_PER_DAY;
        }
        return form == Form.INSTANT ? Cells.value(cell) : NO_LONG;
    }

    @Override
    public double readDouble(byte[] bytes, long cell) {
        return form == Form.FLOAT ? Floats.plain(bytes, Cells.offset(cell), Cells.length(cell), isSingle) : Double.NaN;
    }
}
