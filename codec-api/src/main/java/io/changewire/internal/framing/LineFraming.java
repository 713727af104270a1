package io.changewire.internal.framing;

import io.changewire.EncodeException;
import io.changewire.Framing;
import io.changewire.Limits;
import io.changewire.WireMessage;
import io.changewire.internal.bytes.ByteRun;
import io.changewire.internal.bytes.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** {@link Framing#lines()}. It works on bytes: U+0085 and U+2028 occur in values, and end no line. */
public final class LineFraming implements Framing {
    public static final Framing INSTANCE = new LineFraming();

    private static final ByteRun BYTE_ORDER_MARK = ByteRun.of("\uFEFF");

    @Override
    public String id() {
        return "lines";
    }

    @Override
    public boolean isText() {
        return true;
    }

    @Override
    public Reader reader(InputStream in, int maxMessageBytes) {
        return new LineReader(in, Limits.holdable(maxMessageBytes));
    }

    @Override
    public void write(WireMessage message, OutputStream out) throws IOException {
        if (Bytes.indexOf(message.array(), message.offset(), message.end(), '\n') < message.end()) {
            throw new EncodeException(id(), "the message holds a line feed; use the framing 'frames'");
        }
        out.write(message.array(), message.offset(), message.length());
        out.write('\n');
    }

    @Override
    public String toString() {
        return id();
    }

    private static final class LineReader implements Reader {
        // Room for a byte-order mark and a CRLF, which are no part of the message.
        private static final int DECORATION = 5;

        private final InputStream in;
        private final int maxMessageBytes;
        // A file's own buffer is smaller, and so lets reads pass without a copy.
        private byte[] buffer = new byte[1 << 17];
        private int start;
        private int filled;
        private long line;

        LineReader(InputStream in, int maxMessageBytes) {
            this.in = in;
            this.maxMessageBytes = maxMessageBytes;
        }

        @Override
        public @Nullable WireMessage next() throws IOException {
            line++;
            int end = endOfLine(start);
            while (end == filled) {
                int scanned = filled - start;
                if (!readMore()) {
                    return start == filled ? null : takeLine(filled);
                }
                end = endOfLine(start + scanned);
            }
            return takeLine(end);
        }

        /** Lines are long, so most of one is passed over four words at a time. */
        private int endOfLine(int from) {
            byte[] bytes = buffer;
            int at = from;
            for (int last = filled - 4 * Long.BYTES; at <= last; at += 4 * Long.BYTES) {
                if ((lineFeeds(bytes, at)
                                | lineFeeds(bytes, at + 8)
                                | lineFeeds(bytes, at + 16)
                                | lineFeeds(bytes, at + 24))
                        != 0) {
                    break;
                }
            }
            return Bytes.indexOf(bytes, at, filled, '\n');
        }

        private static long lineFeeds(byte[] bytes, int at) {
            return Bytes.find(Bytes.word(bytes, at), '\n');
        }

        private WireMessage takeLine(int end) {
            // Files that were joined with cat have a byte-order mark on later lines too.
            int from = BYTE_ORDER_MARK.isAt(buffer, start, end) ? start + BYTE_ORDER_MARK.length() : start;
            int to = end;
            while (to > from && buffer[to - 1] == '\r') {
                to--;
            }
            if (isBlank(from, to)) {
                to = from;
            }
            start = Math.min(end + 1, filled);
            if (to - from > maxMessageBytes) {
                throw Limits.messageTooLong(maxMessageBytes);
            }
            return WireMessage.of(Arrays.copyOfRange(buffer, from, to));
        }

        private boolean isBlank(int from, int to) {
            int at = from;
            while (at < to && (buffer[at] == ' ' || buffer[at] == '\t')) {
                at++;
            }
            return at == to;
        }

        private boolean readMore() throws IOException {
            if (filled - start >= maxMessageBytes + DECORATION) {
                throw Limits.messageTooLong(maxMessageBytes);
            }
            if (filled == buffer.length && start == 0) {
                buffer = Arrays.copyOf(buffer, (int) Math.min(2L * filled, (long) maxMessageBytes + DECORATION));
            } else if (filled == buffer.length) {
                System.arraycopy(buffer, start, buffer, 0, filled - start);
                filled -= start;
                start = 0;
            }
            int count = in.read(buffer, filled, buffer.length - filled);
            filled += Math.max(count, 0);
            return count >= 0;
        }

        @Override
        public String location() {
            return "line " + line;
        }
    }
}
