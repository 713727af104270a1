package io.changewire.json.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;

/** Reads any token as its text. */
public final class TokenText extends CellReader {
    TokenText() {}

    @Override
    public String read(byte[] bytes, long cell) {
        return readText(bytes, cell);
    }

    @Override
    public String readText(byte[] bytes, long cell) {
        if (isAscii(cell)) {
            return Utf8.ascii(bytes, Cells.offset(cell), Cells.length(cell));
        }
        return isVerbatim(bytes, cell)
                ? new String(bytes, Cells.offset(cell), Cells.length(cell), UTF_8)
                : Utf8.decode(bytes, Cells.offset(cell), Cells.length(cell));
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return Cells.tag(cell) != Tokens.BROKEN;
    }

    private static boolean isAscii(long cell) {
        return Cells.tag(cell) == Tokens.ASCII || Cells.tag(cell) == Tokens.BARE;
    }
}
