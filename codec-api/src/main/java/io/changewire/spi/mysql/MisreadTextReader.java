package io.changewire.spi.mysql;

import io.changewire.spi.CellReader;
import io.changewire.spi.Cells;
import io.changewire.spi.Utf8;

/** Text that Canal may have sent as if it were binary. The span's tag tells. */
final class MisreadTextReader extends CellReader {
    static final CellReader INSTANCE = new MisreadTextReader();

    private MisreadTextReader() {}

    @Override
    public Object read(byte[] bytes, long cell) {
        return readText(bytes, cell);
    }

    @Override
    public String readText(byte[] bytes, long cell) {
        if (Cells.tag(cell) != CanalReaders.BYTES_OF_TEXT) {
            return Utf8.decode(bytes, Cells.offset(cell), Cells.length(cell));
        }
        byte[] utf8 = BinaryReader.bytesOf(bytes, cell);
        return Utf8.decode(utf8, 0, utf8.length);
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return Cells.tag(cell) != CanalReaders.BYTES_OF_TEXT && CellReader.TEXT.isVerbatim(bytes, cell);
    }
}
