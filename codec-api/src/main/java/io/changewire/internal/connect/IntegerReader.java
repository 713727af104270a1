package io.changewire.internal.connect;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.internal.cell.Cells;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Booleans and integers. A {@code BIG_INTEGER} is one of 64 bits without a sign, which its producer wrapped round. */
final class IntegerReader extends ValueReader {
    private final Kind kind;

    IntegerReader(ColumnType type) {
        super(type);
        kind = type.kind();
    }

    @Override
    public Object read(byte[] bytes, long cell) {
        return fromNumber(Cells.value(cell));
    }

    @Override
    public Object fromNumber(long literal) {
        if (kind == Kind.LONG) {
            return literal;
        }
        if (kind == Kind.BOOLEAN) {
            return literal != 0;
        }
        if (kind == Kind.BIG_INTEGER) {
            return literal >= 0 ? BigDecimal.valueOf(literal) : new BigDecimal(Long.toUnsignedString(literal));
        }
        if ((int) literal != literal) {
            throw new DecodeException("the value does not fit the 32 bits of its type");
        }
        return (int) literal;
    }

    @Override
    public @Nullable String readText(byte[] bytes, long cell) {
        long value = readLong(bytes, cell);
        return value == NO_LONG ? null : Long.toString(value);
    }

    @Override
    public boolean isSurelyGood(byte[] bytes, long cell) {
        return kind == Kind.BOOLEAN || super.isSurelyGood(bytes, cell);
    }

    @Override
    public long readLong(byte[] bytes, long cell) {
        long value = Cells.value(cell);
        boolean isItself = kind == Kind.LONG
                || (kind == Kind.INT && (int) value == value)
                || (kind == Kind.BIG_INTEGER && value >= 0);
        return isItself ? value : NO_LONG;
    }
}
