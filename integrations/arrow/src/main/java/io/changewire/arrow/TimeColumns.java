package io.changewire.arrow;

import static io.changewire.internal.cell.CellReader.NO_LONG;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.Fit;
import io.changewire.internal.value.Temporals;
import java.time.temporal.ChronoUnit;
import org.apache.arrow.vector.types.pojo.Field;

/** Dates, timestamps and spans of time, as counts of a unit. */
final class TimeColumns {
    private TimeColumns() {}

    static final class Dates extends FixedColumn {
        private final ColumnType type;

        Dates(Field field, ColumnType type, Heap heap) {
            super(field, Integer.BYTES, heap);
            this.type = type;
        }

        @Override
        boolean fill(CellRow[] rows, int count, int column) {
            boolean anyAbsent = false;
            for (int i = 0; i < count; i++) {
                long micros = rows[i].tryMicros(column);
                if (micros != NO_LONG) {
                    values.putInt((int) (micros / Temporals.MICROS_PER_DAY));
                } else {
                    anyAbsent |= appendByGetter(rows[i], column);
                }
            }
            return anyAbsent;
        }

        @Override
        void put(Object value) {
            long day = Conversions.toDate(value, type).toEpochDay();
            if (!Fit.inBits(day, Integer.SIZE)) {
                throw new DecodeException("the date is out of range");
            }
            values.putInt((int) day);
        }
    }

    /** A DATETIME, a TIMESTAMP or a TIME. */
    static final class Counts extends FixedColumn {
        private final ColumnType type;
        private final ChronoUnit unit;
        private final boolean isLocal;

        Counts(Field field, ColumnType type, ChronoUnit unit, Heap heap) {
            super(field, Long.BYTES, heap);
            this.type = type;
            this.unit = unit;
            isLocal = type.kind() == Kind.DATETIME;
        }

        @Override
        boolean fill(CellRow[] rows, int count, int column) {
            if (unit != ChronoUnit.MICROS) {
                return super.fill(rows, count, column);
            }
            boolean anyAbsent = false;
            for (int i = 0; i < count; i++) {
                long micros = isLocal ? rows[i].tryLocalMicros(column) : rows[i].tryMicros(column);
                if (micros != NO_LONG) {
                    values.putLong(micros);
                } else {
                    anyAbsent |= appendByGetter(rows[i], column);
                }
            }
            return anyAbsent;
        }

        @Override
        void put(Object value) {
            Object time = isLocal
                    ? Conversions.toDateTime(value, type)
                    : type.kind() == Kind.TIME
                            ? Conversions.toDuration(value, type)
                            : Conversions.toInstant(value, type);
            try {
                values.putLong(Temporals.count(time, unit));
            } catch (ArithmeticException e) {
                throw new DecodeException("the time is out of range, or has more digits of a second than its type");
            }
        }
    }
}
