package io.changewire.internal.mysql;

import io.changewire.DecodeException;
import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.bytes.Utf8;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.Cells;

/** JSON, and other text that Canal may have sent as if it were binary. The span's tag tells. */
final class MisreadTextReader extends CellReader {
    static final CellReader OF_TEXT = new MisreadTextReader(false);
    static final CellReader OF_JSON = new MisreadTextReader(true);

    // For a partial update, Canal prints the call that made it, such as JSON_REPLACE(@2, '$.a', 2). No JSON starts so.
    private static final ByteRun EDIT = ByteRun.of("JSON_");

    private final boolean isJson;

    private MisreadTextReader(boolean isJson) {
        this.isJson = isJson;
    }

    @Override
    public Object read(byte[] bytes, long cell) {
        return readText(bytes, cell);
    }

    @Override
    public String readText(byte[] bytes, long cell) {
        if (isEdit(bytes, cell)) {
            throw new DecodeException("the log holds an edit of the JSON document, and not its new value")
                    .advise("leave binlog_row_value_options empty");
        }
        if (Cells.tag(cell) != CanalReaders.BYTES_OF_TEXT) {
            return Utf8.decode(bytes, Cells.offset(cell), Cells.length(cell));
        }
        byte[] utf8 = BinaryReader.bytesOf(bytes, cell);
        return Utf8.decode(utf8, 0, utf8.length);
    }

    @Override
    public boolean isVerbatim(byte[] bytes, long cell) {
        return Cells.tag(cell) != CanalReaders.BYTES_OF_TEXT
                && !isEdit(bytes, cell)
                && CellReader.TEXT.isVerbatim(bytes, cell);
    }

    @Override
    public boolean copyText(byte[] bytes, long cell, ByteSink target) {
        if (Cells.tag(cell) != CanalReaders.BYTES_OF_TEXT || isEdit(bytes, cell)) {
            return false;
        }
        int start = target.size();
        int end = BinaryReader.narrow(bytes, cell, target.reserve(Cells.length(cell)), start);
        boolean isText = end >= 0 && Utf8.isValid(target.array(), start, end - start);
        target.resize(isText ? end : start);
        return isText;
    }

    private boolean isEdit(byte[] bytes, long cell) {
        return isJson && EDIT.isAt(bytes, Cells.offset(cell), Cells.end(cell));
    }
}
