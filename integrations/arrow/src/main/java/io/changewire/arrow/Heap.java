package io.changewire.arrow;

import io.changewire.internal.bytes.ByteSink;
import org.jspecify.annotations.Nullable;

/** Counts the heap that waiting rows take. It counts when an array grows, so a row costs no bookkeeping. */
final class Heap {
    private static final int FIRST_CAPACITY = 32;

    // A sink, its array's header, and a share of its column with that column's Field.
    private static final int BYTES_AROUND_SINK = 256;

    private final @Nullable Heap whole;
    private long taken;

    Heap() {
        this(null);
    }

    /** One table's share of {@code whole}. */
    Heap(@Nullable Heap whole) {
        this.whole = whole;
    }

    long taken() {
        return taken;
    }

    ByteSink newSink() {
        take(BYTES_AROUND_SINK + FIRST_CAPACITY);
        return new ByteSink(FIRST_CAPACITY) {
            @Override
            protected void growing(int extra) {
                take(extra);
            }
        };
    }

    void release() {
        take(-taken);
    }

    void take(long bytes) {
        taken += bytes;
        if (whole != null) {
            whole.take(bytes);
        }
    }
}
