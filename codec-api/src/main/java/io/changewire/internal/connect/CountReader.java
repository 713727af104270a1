package io.changewire.internal.connect;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.InvalidDate;
import io.changewire.Options;
import io.changewire.Options.InvalidDates;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Temporals;
import io.changewire.internal.value.ZonedTypes;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Dates and times as a count of days, milliseconds, microseconds or nanoseconds. A DATETIME is counted as if in UTC. */
final class CountReader extends ValueReader {
    private static final long NO_INFINITY = -1;
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int DAYS_FROM_MARCH_OF_YEAR_0 = 719_468;
    private static final int DAYS_IN_400_YEARS = 146_097;
    private static final int DAYS_IN_4_YEARS = 1_461;

    private final Kind kind;
    private final long nanosPerUnit;
    private final long microsPerUnit;
    private final long unitsPerSecond;
    private final ChronoUnit unit;
    private final boolean infinityIsNull;
    private final long leastInfinity;

    /** {@code infinities} says what becomes of them; it is null where their counts are ordinary ones. */
    CountReader(ColumnType type, ChronoUnit unit, @Nullable InvalidDates infinities) {
        super(type);
        kind = type.kind();
        nanosPerUnit = unit.getDuration().toNanos();
        microsPerUnit = nanosPerUnit / 1000;
        unitsPerSecond = ChronoUnit.SECONDS.getDuration().toNanos() / nanosPerUnit;
        this.unit = unit;
        infinityIsNull = infinities == InvalidDates.NULL;
        leastInfinity = infinities == null ? NO_INFINITY : Infinities.least(unit);
    }

    /** A unit does not tell the column's digits, but consumers assume at most six unless they are told. */
    static ColumnType.Builder type(Kind kind, ChronoUnit unit, Options options) {
        ColumnType.Builder type = ZonedTypes.builder(kind, options);
        return unit == ChronoUnit.NANOS ? type.scale(9) : type;
    }

    @Override
    public @Nullable Object read(byte[] bytes, long cell) {
        return fromNumber(Cells.value(cell));
    }

    @Override
    public long readLocalMicros(byte[] bytes, long cell) {
        return kind == Kind.DATETIME ? micros(Cells.value(cell)) : NO_LONG;
    }

    @Override
    public boolean isSurelyGood(byte[] bytes, long cell) {
        return micros(Cells.value(cell)) != NO_LONG;
    }

    @Override
    public long readMicros(byte[] bytes, long cell) {
        return kind == Kind.DATETIME ? NO_LONG : micros(Cells.value(cell));
    }

    private long micros(long count) {
        boolean fits = Math.multiplyHigh(count, microsPerUnit) == (count * microsPerUnit) >> 63;
        return microsPerUnit > 0 && fits && !mayBeInfinite(count) ? count * microsPerUnit : NO_LONG;
    }

    @Override
    public @Nullable Object fromNumber(long literal) {
        InvalidDate infinity = mayBeInfinite(literal) ? Infinities.ofCount(literal, unit) : null;
        return infinity == null ? finite(literal) : infinityIsNull ? null : infinity;
    }

    // Without a sign, the smallest long has a magnitude too, and NO_INFINITY is greater than any.
    private boolean mayBeInfinite(long count) {
        return Long.compareUnsigned(Math.abs(count), leastInfinity) >= 0;
    }

    @Override
    public boolean hidesNulls() {
        return infinityIsNull;
    }

    @Override
    public long toNumber(Object value) {
        return Temporals.count(value, unit);
    }

    private Object finite(long count) {
        if (kind == Kind.DATE) {
            if ((int) count != count) {
                throw new DecodeException("the number of days does not fit the 32 bits of its type");
            }
            return date(count);
        }
        // Most counts are of milliseconds, and a division by a constant is a multiplication.
        long seconds = unitsPerSecond == 1000 ? Math.floorDiv(count, 1000) : Math.floorDiv(count, unitsPerSecond);
        int nanos = (int) ((count - seconds * unitsPerSecond) * nanosPerUnit);
        if (kind == Kind.DATETIME) {
            long days = Math.floorDiv(seconds, SECONDS_PER_DAY);
            int ofDay = (int) (seconds - days * SECONDS_PER_DAY);
            return LocalDateTime.of(date(days), LocalTime.of(ofDay / 3600, ofDay / 60 % 60, ofDay % 60, nanos));
        }
        return kind == Kind.TIME ? Duration.ofSeconds(seconds, nanos) : Instant.ofEpochSecond(seconds, nanos);
    }

    /**
     * {@link LocalDate#ofEpochDay} in fewer and shorter divisions. Years start in March, so that the leap day comes
     * last, and five months from then on always have 153 days.
     */
    private static LocalDate date(long epochDay) {
        long day = epochDay + DAYS_FROM_MARCH_OF_YEAR_0;
        if (day < 0 || day >= Integer.MAX_VALUE / 4) {
            return LocalDate.ofEpochDay(epochDay);
        }
        int quarters = 4 * (int) day + 3;
        int ofCentury = (quarters % DAYS_IN_400_YEARS) | 3;
        int year = 100 * (quarters / DAYS_IN_400_YEARS) + ofCentury / DAYS_IN_4_YEARS;
        int fifths = 5 * (ofCentury % DAYS_IN_4_YEARS / 4) + 461;
        int month = fifths / 153;
        int dayOfMonth = fifths % 153 / 5 + 1;
        return month > 12 ? LocalDate.of(year + 1, month - 12, dayOfMonth) : LocalDate.of(year, month, dayOfMonth);
    }
}
