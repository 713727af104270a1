package io.changewire.internal.mysql;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.InvalidDate;
import io.changewire.Options;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.RepeatedTime;
import io.changewire.internal.value.Temporals;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DATE, DATETIME and TIMESTAMP. Canal prints a TIMESTAMP like a DATETIME, on the clocks of its own JVM's zone. */
final class DateReader extends CellReader {
    private final Kind kind;
    private final int printedLength;
    private final boolean declaresScale;
    private final boolean invalidIsNull;
    private final Options.RepeatedTimes repeatedTimes;
    private final ZoneRules rules;
    // Most zones gave up daylight saving long ago. From this year on, one offset holds and no look-up is needed.
    private final int firstSettledYear;
    private final ZoneOffset settledOffset;

    DateReader(ColumnType type, Options.InvalidDates invalidDates, Options.RepeatedTimes repeatedTimes) {
        this.repeatedTimes = repeatedTimes;
        kind = type.kind();
        int scale = type.scale().orElse(0);
        printedLength =
                kind == Kind.DATE ? Temporals.DATE_LENGTH : Temporals.DATETIME_LENGTH + (scale == 0 ? 0 : scale + 1);
        declaresScale = kind == Kind.DATE || type.scale().isPresent();
        invalidIsNull = invalidDates == Options.InvalidDates.NULL;
        rules = type.zone().getRules();
        Instant farFuture = Instant.parse("9999-01-01T00:00:00Z");
        ZoneOffsetTransition last = rules.previousTransition(farFuture);
        firstSettledYear = last == null ? 0 : last.getDateTimeAfter().getYear() + 2;
        settledOffset = rules.getOffset(farFuture);
    }

    @Override
    public @Nullable Object read(byte[] bytes, long cell) {
        Object value = kind == Kind.DATE
                ? Temporals.parseDate(bytes, Cells.offset(cell), Cells.length(cell))
                : Temporals.parseDateTime(bytes, Cells.offset(cell), Cells.length(cell));
        if (value instanceof InvalidDate) {
            return invalidIsNull ? null : value;
        }
        return kind == Kind.TIMESTAMP ? instant((LocalDateTime) value) : value;
    }

    @Override
    public long readLocalMicros(byte[] bytes, long cell) {
        int offset = Cells.offset(cell);
        long micros = kind == Kind.DATE ? NO_LONG : Temporals.localMicros(bytes, offset, Cells.length(cell));
        // Before its zone settled, a TIMESTAMP can lie in a skipped hour.
        return kind == Kind.TIMESTAMP && micros != NO_LONG && Temporals.year(bytes, offset) < firstSettledYear
                ? NO_LONG
                : micros;
    }

    @Override
    public long readMicros(byte[] bytes, long cell) {
        if (kind == Kind.DATE) {
            return Temporals.dateMicros(bytes, Cells.offset(cell), Cells.length(cell));
        }
        long local = kind == Kind.TIMESTAMP ? readLocalMicros(bytes, cell) : NO_LONG;
        return local == NO_LONG ? NO_LONG : local - settledOffset.getTotalSeconds() * 1_000_000L;
    }

    private Object instant(LocalDateTime time) {
        if (time.getYear() >= firstSettledYear) {
            return time.toInstant(settledOffset);
        }
        List<ZoneOffset> offsets = rules.getValidOffsets(time);
        if (offsets.isEmpty()) {
            throw new DecodeException("the clocks of the zone in the option time-zone skipped this time")
                    .advise("the producer must be in another zone");
        }
        if (offsets.size() == 1) {
            return time.toInstant(offsets.get(0));
        }
        return switch (repeatedTimes) {
            case ERROR -> new RepeatedTime(time);
            case EARLIER -> time.toInstant(offsets.get(0));
            case LATER -> time.toInstant(offsets.get(1));
        };
    }

    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        // TiCDC strips a type of its scale, and then only the value tells how many digits MySQL prints.
        int length = Cells.length(cell);
        return (length == printedLength || !declaresScale) && isPrintable(bytes, cell)
                ? Utf8.ascii(bytes, Cells.offset(cell), length)
                : null;
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return Cells.length(cell) == printedLength && isPrintable(bytes, cell);
    }

    private boolean isPrintable(byte[] bytes, long cell) {
        int offset = Cells.offset(cell);
        int length = Cells.length(cell);
        boolean wellFormed = kind == Kind.DATE
                ? Temporals.isDate(bytes, offset, length)
                : Temporals.isDateTime(bytes, offset, length) && bytes[offset + Temporals.DATE_LENGTH] == ' ';
        // An invalid date prints as it came, so the form is enough unless the value could be NULL or an error.
        boolean needsValue =
                invalidIsNull || (firstSettledYear > 0 && Temporals.year(bytes, offset) < firstSettledYear);
        return wellFormed && (!needsValue || hasValue(bytes, cell));
    }

    private boolean hasValue(byte[] bytes, long cell) {
        try {
            return read(bytes, cell) != null;
        } catch (DecodeException e) {
            return false;
        }
    }

    @Override
    public boolean hidesNulls() {
        return invalidIsNull;
    }
}
