package io.changewire.json.debezium;

import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.Options;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.cell.ForwardingReader;
import io.changewire.internal.connect.ConnectType;
import io.changewire.internal.connect.ConnectType.Literal;
import io.changewire.internal.connect.ValueReader;
import io.changewire.internal.value.Conversions;
import io.changewire.internal.value.Decimals;
import io.changewire.internal.value.Floats;
import io.changewire.json.scan.Tokens;
import io.changewire.json.table.TypedReader;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the token of a scalar field as {@code JsonConverter} spells its literal, and leaves its meaning to Connect's types. */
final class FieldReader extends ForwardingReader {
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private final Literal literal;
    private final ValueReader values;
    private final Kind kind;
    private final boolean hidesNulls;
    /** For a message without a schema, in which Flink's writer and ours spell a date or a time as text. */
    private final @Nullable SqlTimes asText;

    private FieldReader(Literal literal, ValueReader values, Options options) {
        super(values);
        this.literal = literal;
        this.values = values;
        kind = values.type().kind();
        hidesNulls = kind.hasDate() && options.get(Options.INVALID_DATES) == Options.InvalidDates.NULL;
        asText = SqlTimes.covers(kind) ? new SqlTimes(kind, Map.of(), options) : null;
    }

    static TypedReader of(Field field, Options options) {
        ConnectType type = field.type();
        if (type == null || type.literal() == Literal.STRUCT) {
            return NestedReader.of(field, options);
        }
        Optional<TypedReader> ours = SqlTimes.reader(type, options);
        if (ours.isPresent()) {
            return ours.get();
        }
        ValueReader values = type.reader(options, true).orElseThrow();
        return values.isPlainText()
                ? TypedReader.ofText(values.type())
                : new TypedReader(values.type(), new FieldReader(type.literal(), values, options));
    }

    @Override
    public @Nullable Object read(byte[] bytes, long cell) {
        if (Cells.tag(cell) == Tokens.CONTAINER) {
            throw new DecodeException("the value is an object or an array, but its type is " + values.type());
        }
        return switch (literal) {
            case INT32, INT64 -> readInteger(bytes, cell);
            case BOOLEAN -> values.fromNumber(truth(Tokens.TEXT.readText(bytes, cell)));
            case FLOAT32, FLOAT64 -> readFloat(bytes, cell);
            case BYTES -> readBytes(bytes, cell);
            default -> values.read(bytes, cell);
        };
    }

    private @Nullable Object readInteger(byte[] bytes, long cell) {
        long quick = plainLong(bytes, cell);
        if (quick != NO_LONG) {
            return values.fromNumber(quick);
        }
        if (asText != null && Tokens.isString(cell)) {
            return asText.read(bytes, cell);
        }
        // Our encoder writes the top half of a BIGINT UNSIGNED as it is, where Debezium wraps it to a negative long.
        if (kind == Kind.BIG_INTEGER && !Tokens.isString(cell) && bytes[Cells.offset(cell)] != '-') {
            return values.fromDecimal(digits(bytes, cell));
        }
        // Under bigint.unsigned.handling.mode=precise, a column that column-types calls BIGINT UNSIGNED is a Decimal.
        if (kind == Kind.BIG_INTEGER && Tokens.isString(cell)) {
            return ValueReader.decimal(0, 0).fromBytes(Tokens.base64(bytes, cell));
        }
        return values.fromNumber(Conversions.toLong(digits(bytes, cell), values.type()));
    }

    private static long plainLong(byte[] bytes, long cell) {
        return Decimals.plainLong(bytes, Cells.offset(cell), Cells.length(cell));
    }

    private static BigDecimal digits(byte[] bytes, long cell) {
        return Decimals.parse(bytes, Cells.offset(cell), Cells.length(cell));
    }

    private static long truth(String text) {
        return switch (text) {
            case "true", "1" -> 1;
            case "false", "0" -> 0;
            default -> throw new DecodeException("the value is neither true nor false");
        };
    }

    private @Nullable Object readFloat(byte[] bytes, long cell) {
        if (Tokens.isString(cell) && NOT_FINITE.contains(Tokens.TEXT.readText(bytes, cell))) {
            Double value = Double.valueOf(Tokens.TEXT.readText(bytes, cell));
            return literal == Literal.FLOAT32 ? (Object) value.floatValue() : value;
        }
        return literal == Literal.FLOAT32
                ? (Object) Floats.parseFloat(bytes, Cells.offset(cell), Cells.length(cell))
                : (Object) Floats.parseDouble(bytes, Cells.offset(cell), Cells.length(cell));
    }

    private @Nullable Object readBytes(byte[] bytes, long cell) {
        return isDigits(bytes, cell)
                ? values.fromDecimal(digits(bytes, cell))
                : values.fromBytes(Tokens.base64(bytes, cell));
    }

    /** A Decimal is base64, unless the converter has {@code decimal.format=NUMERIC} or the connector sends it as text. */
    private boolean isDigits(byte[] bytes, long cell) {
        return Tokens.isString(cell)
                ? kind == Kind.DECIMAL
                        && Bytes.indexOf(bytes, Cells.offset(cell), Cells.end(cell), '.') < Cells.end(cell)
                : kind == Kind.DECIMAL || kind == Kind.BIG_INTEGER;
    }

    @Override
    protected boolean isUsual(byte[] bytes, long cell) {
        return literal == Literal.STRING && Cells.tag(cell) != Tokens.CONTAINER;
    }

    @Override
    public long readUnscaled(byte[] bytes, long cell, int scale) {
        if (literal != Literal.BYTES || kind != Kind.DECIMAL) {
            return super.readUnscaled(bytes, cell, scale);
        }
        if (isDigits(bytes, cell)) {
            return values.unscaledOfDigits(bytes, cell, scale);
        }
        try {
            byte[] unscaled = Tokens.base64(bytes, cell);
            return values.readUnscaled(unscaled, Cells.span(0, unscaled.length), scale);
        } catch (DecodeException notBase64) {
            return NO_LONG;
        }
    }

    @Override
    public long readLocalMicros(byte[] bytes, long cell) {
        if (literal != Literal.INT64 || asText == null) {
            return super.readLocalMicros(bytes, cell);
        }
        long count = plainLong(bytes, cell);
        return Cells.fitsNumber(count)
                ? values.readLocalMicros(bytes, Cells.number(count))
                : asText.readLocalMicros(bytes, cell);
    }

    @Override
    public long readMicros(byte[] bytes, long cell) {
        if (literal != Literal.INT32 && literal != Literal.INT64) {
            return super.readMicros(bytes, cell);
        }
        long count = plainLong(bytes, cell);
        return Cells.fitsNumber(count) ? values.readMicros(bytes, Cells.number(count)) : NO_LONG;
    }

    @Override
    public double readDouble(byte[] bytes, long cell) {
        return literal == Literal.FLOAT32 || literal == Literal.FLOAT64
                ? Floats.plain(bytes, Cells.offset(cell), Cells.length(cell), literal == Literal.FLOAT32)
                : Double.NaN;
    }

    private boolean isPlainInteger() {
        return (literal == Literal.INT32 && kind == Kind.INT) || (literal == Literal.INT64 && kind == Kind.LONG);
    }

    @Override
    public long readLong(byte[] bytes, long cell) {
        long value = isPlainInteger() ? plainLong(bytes, cell) : NO_LONG;
        return kind == Kind.LONG || (int) value == value ? value : NO_LONG;
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return readLong(bytes, cell) != NO_LONG;
    }

    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        return isVerbatim(bytes, cell)
                ? Utf8.ascii(bytes, Cells.offset(cell), Cells.length(cell))
                : super.readText(bytes, cell);
    }

    @Override
    public boolean hidesNulls() {
        return hidesNulls;
    }
}
