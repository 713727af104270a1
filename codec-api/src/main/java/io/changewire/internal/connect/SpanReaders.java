package io.changewire.internal.connect;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.Limits;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Decimals;
import io.changewire.internal.value.ValueText;
import java.util.Arrays;

/** The readers of spans that take a few lines each. */
final class SpanReaders {
    private SpanReaders() {}

    static ValueReader binary(ColumnType type) {
        return new ValueReader(type) {
            @Override
            public Object read(byte[] bytes, long cell) {
                return Arrays.copyOfRange(bytes, Cells.offset(cell), Cells.offset(cell) + Cells.length(cell));
            }

            @Override
            public boolean copyBinary(byte[] bytes, long cell, ByteSink target) {
                target.put(bytes, Cells.offset(cell), Cells.length(cell));
                return true;
            }
        };
    }

    static ValueReader floating(ColumnType type) {
        boolean single = type.kind() == ColumnType.Kind.FLOAT;
        return new ValueReader(type) {
            @Override
            public Object read(byte[] bytes, long cell) {
                double value = readDouble(bytes, cell);
                return single ? (Object) (float) value : (Object) value;
            }

            @Override
            public double readDouble(byte[] bytes, long cell) {
                long bits = Bytes.paddedWord(bytes, Cells.offset(cell));
                return single ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
            }
        };
    }

    /** BIT(n), whose bytes are little-endian. */
    static ValueReader bits(ColumnType type, int width) {
        IntegerReader numbers = new IntegerReader(type);
        return new ValueReader(type) {
            @Override
            public Object read(byte[] bytes, long cell) {
                long value = Bytes.paddedWord(bytes, Cells.offset(cell)) & Bytes.firstBytes(Cells.length(cell));
                if (Cells.length(cell) > Long.BYTES || Long.SIZE - Long.numberOfLeadingZeros(value) > width) {
                    throw new DecodeException("the value has more bits than its type declares");
                }
                return numbers.fromNumber(value);
            }
        };
    }

    /** SET, as its labels joined by commas. */
    static ValueReader set(ColumnType type) {
        return new ValueReader(type) {
            @Override
            public Object read(byte[] bytes, long cell) {
                return ValueText.labels(readText(bytes, cell));
            }

            @Override
            public String readText(byte[] bytes, long cell) {
                return Utf8.decode(bytes, Cells.offset(cell), Cells.length(cell));
            }
        };
    }

    /** An ENUM with a comma in a label. Before Debezium 3.7, MySQL's rows escape it as the list of labels does. */
    static ValueReader escapedLabel(ColumnType type) {
        return new ValueReader(type) {
            @Override
            public Object read(byte[] bytes, long cell) {
                return Utf8.decode(bytes, Cells.offset(cell), Cells.length(cell))
                        .replace("\\,", ",");
            }
        };
    }

    /** DECIMAL under {@code decimal.handling.mode=string}. No BigDecimal holds PostgreSQL's NaN and infinities. */
    static ValueReader decimalText(ColumnType type) {
        return new ValueReader(type) {
            @Override
            public Object read(byte[] bytes, long cell) {
                int offset = Cells.offset(cell);
                int end = Cells.end(cell);
                if (end > offset && bytes[end - 1] > '9') {
                    return switch (Utf8.decode(bytes, offset, end - offset)) {
                        case "NAN", "NaN" -> Double.NaN;
                        case "POSITIVE_INFINITY", "Infinity" -> Double.POSITIVE_INFINITY;
                        case "NEGATIVE_INFINITY", "-Infinity" -> Double.NEGATIVE_INFINITY;
                        default -> throw new DecodeException("the value is not a number");
                    };
                }
                // A negative scale brings thousands of zeros after the point.
                if (end - offset > Limits.MAX_DIGITS && Bytes.indexOf(bytes, offset, end, '.') < end) {
                    while (bytes[end - 1] == '0' && bytes[end - 2] != '.') {
                        end--;
                    }
                }
                return fromDecimal(Decimals.parse(bytes, offset, end - offset));
            }

            @Override
            public long readUnscaled(byte[] bytes, long cell, int scale) {
                return unscaledOfDigits(bytes, cell, scale);
            }
        };
    }
}
