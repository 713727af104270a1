package io.changewire.flink;

import io.changewire.RowImage;
import java.util.Arrays;
import org.apache.flink.table.data.binary.BinaryStringData;

/** Takes a cell's UTF-8 as Flink's text, which is UTF-8 too, so that no {@code String} is made. For one thread. */
final class TextCopier implements RowImage.Utf8Consumer<RuntimeException> {
    private BinaryStringData last = BinaryStringData.EMPTY_UTF8;

    @Override
    public void accept(byte[] bytes, int offset, int length) {
        last = BinaryStringData.fromBytes(Arrays.copyOfRange(bytes, offset, offset + length));
    }

    BinaryStringData last() {
        return last;
    }
}
