package io.changewire.internal.connect;

import io.changewire.ColumnType;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.Cells;

/** Strings that are their own value. */
final class TextReader extends ValueReader {
    TextReader(ColumnType type) {
        super(type);
    }

    @Override
    public Object read(byte[] bytes, long cell) {
        return readText(bytes, cell);
    }

    @Override
    public String readText(byte[] bytes, long cell) {
        return Utf8.decode(bytes, Cells.offset(cell), Cells.length(cell));
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return TEXT.isVerbatim(bytes, cell);
    }
}
