package io.changewire.spi.connect;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.spi.Bytes;
import io.changewire.spi.Cells;
import io.changewire.spi.Utf8;
import io.changewire.text.Decimals;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The readers of spans that take a few lines each. */
final class SpanReaders {
    private static final Set<String> NOT_FINITE =
            Set.of("NAN", "POSITIVE_INFINITY", "NEGATIVE_INFINITY", "NaN", "Infinity", "-Infinity");

    private SpanReaders() {}

    static ValueReader binary(ColumnType type) {
        return new ValueReader(type) {
            @Override
            public Object read(byte[] bytes, long cell) {
                return Arrays.copyOfRange(bytes, Cells.offset(cell), Cells.offset(cell) + Cells.length(cell));
            }
        };
    }

    static ValueReader floating(ColumnType type) {
        boolean single = type.kind() == ColumnType.Kind.FLOAT;
        return new ValueReader(type) {
            @Override
            public Object read(byte[] bytes, long cell) {
                long bits = Bytes.paddedWord(bytes, Cells.offset(cell));
                if (single) {
                    return Float.intBitsToFloat((int) bits);
                }
                return Double.longBitsToDouble(bits);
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

    /** SET, as its labels joined by commas. MySQL allows no comma in them. */
    static ValueReader set(ColumnType type) {
        return new ValueReader(type) {
            @Override
            public Object read(byte[] bytes, long cell) {
                String text = readText(bytes, cell);
                return text.isEmpty() ? List.of() : List.of(text.split(",", -1));
            }

            @Override
            public String readText(byte[] bytes, long cell) {
                return Utf8.decode(bytes, Cells.offset(cell), Cells.length(cell));
            }
        };
    }

    /** DECIMAL under {@code decimal.handling.mode=string}. PostgreSQL's NaN and infinities can be had only as text. */
    static ValueReader decimalText(ColumnType type) {
        return new ValueReader(type) {
            @Override
            public Object read(byte[] bytes, long cell) {
                if (readText(bytes, cell) != null) {
                    throw new DecodeException("the DECIMAL is NaN or infinite").advise("use getString");
                }
                return Decimals.fit(
                        Decimals.parse(bytes, Cells.offset(cell), Cells.length(cell)),
                        type.precision().orElse(-1),
                        type.scale().orElse(-1));
            }

            @Override
            public @Nullable String readText(byte[] bytes, long cell) {
                int length = Cells.length(cell);
                if (length == 0 || bytes[Cells.offset(cell) + length - 1] <= '9') {
                    return null;
                }
                String text = Utf8.decode(bytes, Cells.offset(cell), length);
                return NOT_FINITE.contains(text) ? text : null;
            }
        };
    }
}
