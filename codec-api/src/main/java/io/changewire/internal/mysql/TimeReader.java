package io.changewire.internal.mysql;

import io.changewire.ColumnType;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Temporals;
import org.jspecify.annotations.Nullable;

/** TIME: a signed span whose sign can sit on zero hours, as in {@code -00:00:00.010}. */
final class TimeReader extends CellReader {
    private final int usualLength;

    TimeReader(ColumnType type) {
        int scale = type.scale().orElse(0);
        usualLength = "12:34:56".length() + (scale == 0 ? 0 : scale + 1);
    }

    @Override
    public Object read(byte[] bytes, long cell) {
        return Temporals.parseTime(bytes, Cells.offset(cell), Cells.length(cell));
    }

    @Override
    public long readMicros(byte[] bytes, long cell) {
        long nanos = Temporals.timeNanos(bytes, Cells.offset(cell), Cells.length(cell));
        return nanos == NO_LONG || nanos % 1000 != 0 ? NO_LONG : nanos / 1000;
    }

    /** Takes a time of day with the declared digits. */
    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        int offset = Cells.offset(cell);
        if (Cells.length(cell) != usualLength || bytes[offset] == '-' || bytes[offset + 2] != ':') {
            return null;
        }
        Temporals.parseTime(bytes, offset, usualLength);
        return Utf8.ascii(bytes, offset, usualLength);
    }
}
