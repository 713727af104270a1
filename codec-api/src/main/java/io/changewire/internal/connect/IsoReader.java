package io.changewire.internal.connect;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.InvalidDate;
import io.changewire.Options.InvalidDates;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.TemporalText;
import io.changewire.internal.value.Temporals;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** Dates and times as ISO 8601 text. Debezium ends all of them in an offset, which means something only in an instant. */
final class IsoReader extends ValueReader {
    private final Kind kind;
    private final boolean invalidIsNull;

    IsoReader(ColumnType type, InvalidDates invalidDates) {
        super(type);
        kind = type.kind();
        invalidIsNull = invalidDates == InvalidDates.NULL;
    }

    @Override
    public @Nullable Object read(byte[] bytes, long cell) {
        int last = Cells.length(cell) - 1;
        boolean inUtc = kind == Kind.TIMESTAMP && last >= 0 && bytes[Cells.offset(cell) + last] == 'Z';
        Instant instant = inUtc ? Temporals.parseUtc(bytes, Cells.offset(cell), last) : null;
        return instant != null ? instant : readAny(bytes, cell);
    }

    private @Nullable Object readAny(byte[] bytes, long cell) {
        Object value = isUsual(bytes, cell)
                ? Temporals.parseDateTime(bytes, Cells.offset(cell), Cells.length(cell) - 1)
                : parse(Utf8.decode(bytes, Cells.offset(cell), Cells.length(cell)));
        if (value instanceof LocalDateTime time && kind == Kind.TIMESTAMP) {
            return time.toInstant(ZoneOffset.UTC);
        }
        return invalidIsNull && value instanceof InvalidDate ? null : value;
    }

    /** Whether the text is a date and time in UTC with a year of four digits, which needs no formatter. */
    private boolean isUsual(byte[] bytes, long cell) {
        int last = Cells.length(cell) - 1;
        return (kind == Kind.TIMESTAMP || kind == Kind.DATETIME)
                && Temporals.isDateTime(bytes, Cells.offset(cell), last)
                && bytes[Cells.offset(cell) + last] == 'Z';
    }

    private Object parse(String text) {
        InvalidDate infinity =
                kind.hasDate() && !Character.isDigit((text + "0").charAt(0)) ? Infinities.ofText(text) : null;
        if (infinity != null) {
            return infinity;
        }
        try {
            return switch (kind) {
                case DATE -> LocalDate.parse(text, DateTimeFormatter.ISO_DATE);
                case TIME -> Duration.between(LocalTime.MIN, LocalTime.parse(text, DateTimeFormatter.ISO_TIME));
                case DATETIME -> LocalDateTime.parse(text, DateTimeFormatter.ISO_DATE_TIME);
                default ->
                    OffsetDateTime.parse(text)
                            .withOffsetSameInstant(ZoneOffset.UTC)
                            .toLocalDateTime();
            };
        } catch (DateTimeException e) {
            throw new DecodeException("the value is not a " + kind + " in the form of ISO 8601");
        }
    }

    /** The schema does not tell a TIMESTAMP's digits of fraction, but its text has as many as the column. */
    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        if (isUsual(bytes, cell) && read(bytes, cell) instanceof Instant instant) {
            int digits = Math.max(Cells.length(cell) - Temporals.DATETIME_LENGTH - ".Z".length(), 0);
            return TemporalText.of(
                    LocalDateTime.ofInstant(instant, type().zone()),
                    type().scale().orElse(digits));
        }
        return null;
    }

    @Override
    public long readLocalMicros(byte[] bytes, long cell) {
        return kind == Kind.DATETIME ? microsInUtc(bytes, cell) : NO_LONG;
    }

    @Override
    public boolean isSurelyGood(byte[] bytes, long cell) {
        return (kind == Kind.TIMESTAMP || kind == Kind.DATETIME) && microsInUtc(bytes, cell) != NO_LONG;
    }

    @Override
    public long readMicros(byte[] bytes, long cell) {
        return kind == Kind.TIMESTAMP ? microsInUtc(bytes, cell) : NO_LONG;
    }

    private static long microsInUtc(byte[] bytes, long cell) {
        int last = Cells.length(cell) - 1;
        return last >= 0 && bytes[Cells.offset(cell) + last] == 'Z'
                ? Temporals.localMicros(bytes, Cells.offset(cell), last)
                : NO_LONG;
    }

    @Override
    public boolean hidesNulls() {
        return invalidIsNull;
    }
}
