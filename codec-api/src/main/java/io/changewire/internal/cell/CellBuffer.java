package io.changewire.internal.cell;

import io.changewire.internal.bytes.ByteSink;
import java.util.Arrays;

/**
 * Collects the bytes of one row's values, so that the row keeps these and not its whole message. A decoder reuses one
 * for all of its rows.
 */
public final class CellBuffer extends ByteSink {
    private static final int USUAL_CAPACITY = 1 << 14;
    private static final int LARGEST_KEPT = 1 << 18;

    public CellBuffer() {
        super(USUAL_CAPACITY);
    }

    /** Copies a value in, and returns its span. */
    public long add(byte[] source, int offset, int length) {
        int at = size();
        put(source, offset, length);
        return Cells.span(at, length);
    }

    /** The bytes that the spans so far refer to, for a {@link CellRow}. The buffer is then empty. */
    public byte[] take() {
        // A spare word lets readers load the last value in one go.
        byte[] row = Arrays.copyOf(array(), size() + Long.BYTES - 1);
        clear();
        return row;
    }

    /** Forgets the values so far, and gives back the memory that a huge one took. */
    public void clear() {
        resize(0);
        if (array().length > LARGEST_KEPT) {
            reset(USUAL_CAPACITY);
        }
    }
}
