package io.changewire.flink;

import io.changewire.RowImage;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.binary.BinaryStringData;

/** Takes a cell's UTF-8 as Flink's text, which is UTF-8 too, so that no {@code String} is made. For one thread. */
final class TextCopier implements RowImage.Utf8Consumer<RuntimeException> {
    // Wrapping an array costs more than a short text, so texts share one, as those of a binary row do. A value that a
    // job keeps holds on to the whole page, so pages are small.
    private static final int PAGE_BYTES = 1024;

    private byte[] page = {};
    private MemorySegment[] segments = {MemorySegmentFactory.wrap(page)};
    private int start;
    private int end;

    @Override
    public void accept(byte[] bytes, int offset, int length) {
        if (length > page.length - end) {
            page = new byte[Math.max(length, PAGE_BYTES)];
            segments = new MemorySegment[] {MemorySegmentFactory.wrap(page)};
            end = 0;
        }
        System.arraycopy(bytes, offset, page, end, length);
        start = end;
        end += length;
    }

    int lastSize() {
        return end - start;
    }

    /** The text that was accepted last. */
    BinaryStringData last() {
        return BinaryStringData.fromAddress(segments, start, end - start);
    }
}
