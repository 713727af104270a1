package io.changewire.json.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.changewire.Limits;
import io.changewire.internal.bytes.Bytes;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Decimals;
import io.changewire.json.io.JsonTree;
import io.changewire.json.scan.Tokens;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value as the JSON has it: a String, a Boolean, a Long, a BigDecimal, a List or a Map. Its text is kept exactly. */
final class AnyReader extends CellReader {
    static final CellReader INSTANCE = new AnyReader();

    // Of the bytes of a number, only an exponent's letter has this bit.
    private static final long LETTER_BITS = 0x40 * Bytes.ONES;

    private AnyReader() {}

    @Override
    public Object read(byte[] bytes, long cell) {
        int tag = Cells.tag(cell);
        if (tag == Tokens.BARE) {
            return bare(bytes, cell);
        }
        return tag == Tokens.CONTAINER
                ? requireNonNull(nested(JsonTree.parse(bytes, Cells.offset(cell), Cells.length(cell))))
                : Tokens.TEXT.readText(bytes, cell);
    }

    private static Object bare(byte[] bytes, long cell) {
        int offset = Cells.offset(cell);
        long integer = Decimals.plainLong(bytes, offset, Cells.length(cell));
        if (integer != NO_LONG) {
            return integer;
        }
        boolean isTruth = bytes[offset] == 't' || bytes[offset] == 'f';
        return isTruth ? (Object) (bytes[offset] == 't') : Decimals.parse(bytes, offset, Cells.length(cell));
    }

    private static @Nullable Object nested(@Nullable Object node) {
        if (node instanceof JsonTree.Bare bare) {
            return bare(bare.text().getBytes(UTF_8), Cells.span(0, bare.text().length()));
        }
        if (node instanceof List<?> list) {
            return list.stream().map(AnyReader::nested).toList();
        }
        if (node instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> values = new LinkedHashMap<>();
            map.forEach((name, value) -> values.put(name, nested(value)));
            return Collections.unmodifiableMap(values);
        }
        return node;
    }

    @Override
    public String readText(byte[] bytes, long cell) {
        return Tokens.TEXT.readText(bytes, cell);
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        // The text of a container or of an exponent is verbatim too, but its value can be refused.
        if (Cells.tag(cell) != Tokens.BARE) {
            return Tokens.isString(cell) && Tokens.TEXT.isVerbatim(bytes, cell);
        }
        int offset = Cells.offset(cell);
        int end = Cells.end(cell);
        long letters = 0;
        for (int at = offset; at < end; at += Long.BYTES) {
            letters |= Bytes.paddedWord(bytes, at) & Bytes.firstBytes(end - at) & LETTER_BITS;
        }
        return letters == 0 ? end - offset <= Limits.MAX_DIGITS : bytes[offset] > '9';
    }

    @Override
    public long readLong(byte[] bytes, long cell) {
        return Cells.tag(cell) == Tokens.BARE
                ? Decimals.plainLong(bytes, Cells.offset(cell), Cells.length(cell))
                : NO_LONG;
    }

    @Override
    public long readUnscaled(byte[] bytes, long cell, int scale) {
        return Cells.tag(cell) == Tokens.BARE
                ? Decimals.plainUnscaled(bytes, Cells.offset(cell), Cells.length(cell), Integer.MAX_VALUE, scale, scale)
                : NO_LONG;
    }

    @Override
    public String advice() {
        return "the message tells no type, scale or unit for it; supply them with the option "
                + ColumnTypes.OPTION.key();
    }
}
