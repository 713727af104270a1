package io.changewire.avro.container;

import io.changewire.Limits;
import io.changewire.WireMessage;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stream that keeps what is read through it. Its memory grows with the bytes that arrive, not with those declared. Over
 * a message it copies nothing.
 */
final class Recorder extends InputStream {
    // Room for the sync marker that follows a block.
    private static final int SPARE = 32;

    byte[] bytes;

    /** The index after the last byte taken. */
    int end;

    private final @Nullable InputStream in;
    private final int greatestEnd;
    private final int maxBytes;
    private int filled;
    private long dropped;

    /** {@code maxBytes} bounds what is kept. */
    Recorder(InputStream in, int maxBytes) {
        this.in = in;
        this.maxBytes = maxBytes;
        greatestEnd = maxBytes;
        bytes = new byte[1 << 10];
    }

    Recorder(WireMessage message, int maxBytes) {
        in = null;
        this.maxBytes = maxBytes;
        greatestEnd = message.offset() + maxBytes;
        bytes = message.array();
        end = message.offset();
        filled = message.end();
        dropped = -end;
    }

    long consumed() {
        return dropped + end;
    }

    /** Lets go of the bytes taken from an index on. */
    void dropFrom(int index) {
        if (in != null) {
            System.arraycopy(bytes, end, bytes, index, filled - end);
            filled -= end - index;
            dropped += end - index;
            end = index;
        }
    }

    int peek() throws IOException {
        return fill(end + 1) ? bytes[end] & 0xFF : -1;
    }

    /** Whether another byte can be had without waiting. */
    boolean hasArrived() throws IOException {
        return filled > end || (in != null && in.available() > 0);
    }

    @Override
    public int read() throws IOException {
        take(1);
        return bytes[end - 1] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        take(length);
        System.arraycopy(bytes, end - length, target, offset, length);
        return length;
    }

    void take(long length) throws IOException {
        if (length > greatestEnd - end) {
            throw Limits.messageTooLong(maxBytes).advise("a block or the header declares that length");
        }
        if (!fill(end + (int) length)) {
            throw new EOFException();
        }
        end += (int) length;
    }

    private boolean fill(int wanted) throws IOException {
        while (filled < wanted && in != null) {
            if (filled == bytes.length) {
                long arrived = Math.min(wanted + (long) SPARE, (long) filled + in.available());
                bytes = Arrays.copyOf(
                        bytes, (int) Math.min(Math.max(2L * filled, arrived), Math.max(maxBytes, wanted)));
            }
            int read = in.read(bytes, filled, Math.min(wanted, bytes.length) - filled);
            if (read < 0) {
                return false;
            }
            filled += read;
        }
        return filled >= wanted;
    }
}
