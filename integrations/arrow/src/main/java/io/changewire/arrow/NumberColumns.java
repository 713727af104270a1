package io.changewire.arrow;

import static io.changewire.internal.cell.CellReader.NO_LONG;

import io.changewire.ColumnType;
import io.changewire.internal.bytes.Digits;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.Fit;
import java.math.BigInteger;
import java.util.BitSet;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Booleans, integers, floats and decimals. */
final class NumberColumns {
    private NumberColumns() {}

    static final class Booleans extends ColumnBuffer {
        private final BitSet truths = new BitSet(0);
        private final ColumnType type;
        private int size;

        Booleans(Field field, ColumnType type) {
            super(field);
            this.type = type;
        }

        @Override
        int size() {
            return size;
        }

        @Override
        void put(Object value) {
            truths.set(size, Conversions.toBoolean(value, type));
            size++;
        }

        @Override
        void putBlanks(int count) {
            size += count;
        }

        @Override
        void cut(int rows) {
            truths.clear(rows, size);
            size = rows;
        }

        @Override
        void addBuffers(RecordParts parts) {
            parts.add(truths, size);
        }
    }

    static final class Ints extends FixedColumn {
        private final ColumnType type;

        Ints(Field field, ColumnType type, Heap heap) {
            super(field, Integer.BYTES, heap);
            this.type = type;
        }

        @Override
        boolean fill(CellRow[] rows, int count, int column) {
            boolean anyAbsent = false;
            for (int i = 0; i < count; i++) {
                long value = rows[i].tryLong(column);
                if ((int) value == value) {
                    values.putInt((int) value);
                } else {
                    anyAbsent |= appendByGetter(rows[i], column);
                }
            }
            return anyAbsent;
        }

        @Override
        void put(Object value) {
            values.putInt(Conversions.toInt(value, type));
        }
    }

    static final class Longs extends FixedColumn {
        private final ColumnType type;

        Longs(Field field, ColumnType type, Heap heap) {
            super(field, Long.BYTES, heap);
            this.type = type;
        }

        @Override
        boolean fill(CellRow[] rows, int count, int column) {
            boolean anyAbsent = false;
            for (int i = 0; i < count; i++) {
                long value = rows[i].tryLong(column);
                if (value != NO_LONG) {
                    values.putLong(value);
                } else {
                    anyAbsent |= appendByGetter(rows[i], column);
                }
            }
            return anyAbsent;
        }

        @Override
        void put(Object value) {
            values.putLong(Conversions.toLong(value, type));
        }
    }

    static final class Floats extends FixedColumn {
        private final ColumnType type;
        private final boolean single;

        Floats(Field field, ColumnType type, Heap heap) {
            super(field, type.kind() == ColumnType.Kind.FLOAT ? Float.BYTES : Double.BYTES, heap);
            this.type = type;
            single = type.kind() == ColumnType.Kind.FLOAT;
        }

        @Override
        boolean fill(CellRow[] rows, int count, int column) {
            boolean anyAbsent = false;
            for (int i = 0; i < count; i++) {
                double value = rows[i].tryDouble(column);
                if (!Double.isNaN(value)) {
                    putDouble(value);
                } else {
                    anyAbsent |= appendByGetter(rows[i], column);
                }
            }
            return anyAbsent;
        }

        @Override
        void put(Object value) {
            putDouble(single ? Fit.toFloat(value, type).doubleValue() : Fit.toDouble(value, type));
        }

        private void putDouble(double value) {
            if (single) {
                values.putInt(Float.floatToRawIntBits((float) value));
            } else {
                values.putLong(Double.doubleToRawLongBits(value));
            }
        }
    }

    /** Unscaled values in two's complement, of two words or four. */
    static final class Decimals extends FixedColumn {
        private final ColumnType type;
        private final int precision;
        private final int scale;
        private final int words;
        private final long largest;
        private final boolean isInteger;

        Decimals(Field field, ArrowType.Decimal decimal, ColumnType type, Heap heap) {
            super(field, decimal.getBitWidth() / Byte.SIZE, heap);
            this.type = type;
            precision = decimal.getPrecision();
            scale = decimal.getScale();
            words = decimal.getBitWidth() / Long.SIZE;
            largest = precision > Digits.MAX ? Long.MAX_VALUE : Digits.powerOfTen(precision) - 1;
            isInteger = type.kind() == ColumnType.Kind.BIG_INTEGER;
        }

        @Override
        boolean fill(CellRow[] rows, int count, int column) {
            boolean anyAbsent = false;
            for (int i = 0; i < count; i++) {
                long unscaled = isInteger ? rows[i].tryLong(column) : rows[i].tryUnscaled(column, scale);
                if (unscaled >= -largest && unscaled <= largest) {
                    putUnscaled(unscaled);
                } else {
                    anyAbsent |= appendByGetter(rows[i], column);
                }
            }
            return anyAbsent;
        }

        private void putUnscaled(long unscaled) {
            long sign = unscaled >> (Long.SIZE - 1);
            values.putLong(unscaled);
            values.putLong(sign);
            if (words > 2) {
                values.putLong(sign);
                values.putLong(sign);
            }
        }

        @Override
        void put(Object value) {
            BigInteger unscaled = Fit.toDecimal(value, type, precision, scale).unscaledValue();
            for (int word = 0; word < words; word++) {
                values.putLong(unscaled.shiftRight(word * Long.SIZE).longValue());
            }
        }
    }
}
