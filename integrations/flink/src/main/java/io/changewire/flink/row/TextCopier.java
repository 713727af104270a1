package io.changewire.flink.row;

import io.changewire.RowImage;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.binary.BinaryStringData;

/**
 * Takes a cell's UTF-8 as Flink's text, which is UTF-8 too, so that no {@code String} is made. For one thread.
 *
 * <p>Wrapping an array costs more than a short text, so texts share pages, as those of a binary row do. A value that a
 * job keeps holds on to its whole page, so pages are small.
 */
final class TextCopier implements RowImage.Utf8Consumer<RuntimeException> {
    private static final int PAGE_BYTES = 1024;
    private static final int MAX_BORROWED_BYTES = 8 * PAGE_BYTES;

    private byte[] page = {};
    private MemorySegment[] segments = {MemorySegmentFactory.wrap(page)};
    /** The room left at the page's end; none in a borrowed page, which must not change. */
    private int free;

    private int start;
    private int size;

    @Override
    public void accept(byte[] bytes, int offset, int length) {
        size = length;
        // A wide row's bytes serve as a page just as they are.
        if (bytes.length >= PAGE_BYTES && bytes.length <= MAX_BORROWED_BYTES) {
            if (bytes != page) {
                turnTo(bytes, 0);
            }
            start = offset;
            return;
        }
        if (length > free) {
            byte[] fresh = new byte[Math.max(length, PAGE_BYTES)];
            turnTo(fresh, fresh.length);
        }
        start = page.length - free;
        System.arraycopy(bytes, offset, page, start, length);
        free -= length;
    }

    private void turnTo(byte[] next, int room) {
        page = next;
        segments = new MemorySegment[] {MemorySegmentFactory.wrap(next)};
        free = room;
    }

    int lastSize() {
        return size;
    }

    /** The text that was accepted last. */
    BinaryStringData last() {
        return BinaryStringData.fromAddress(segments, start, size);
    }
}
