package io.changewire.json.scan;

import io.changewire.spi.CellReader;
import io.changewire.spi.Cells;
import io.changewire.spi.Utf8;

/** Reads any token as its text. */
public final class TokenText extends CellReader {
    TokenText() {}

    @Override
    public String read(byte[] bytes, long cell) {
        return readText(bytes, cell);
    }

    @Override
    public String readText(byte[] bytes, long cell) {
        return isAscii(cell)
                ? Utf8.ascii(bytes, Cells.offset(cell), Cells.length(cell))
                : Utf8.decode(bytes, Cells.offset(cell), Cells.length(cell));
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return isAscii(cell)
                || Cells.tag(cell) == Tokens.VALID
                || Utf8.isValid(bytes, Cells.offset(cell), Cells.length(cell));
    }

    private static boolean isAscii(long cell) {
        return Cells.tag(cell) == Tokens.ASCII || Cells.tag(cell) == Tokens.BARE;
    }
}
