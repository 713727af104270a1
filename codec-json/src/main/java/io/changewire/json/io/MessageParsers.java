package io.changewire.json.io;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;

/**
 * Opens parsers on messages. Jackson's factory remembers the names that it reads, and copies them all for each new one,
 * so this replaces its factory now and then. Threads can share it: a race only delays the replacement.
 */
public final class MessageParsers {
    private static final int BYTES_PER_FACTORY = 1 << 14;

    private volatile JsonFactory factory = Jackson.forMessages();
    private long bytesRead;

    /** A parser of a range, of which it will read about {@code expected} bytes. */
    public JsonParser open(byte[] bytes, int offset, int length, int expected) throws IOException {
        if (bytesRead > BYTES_PER_FACTORY) {
            factory = Jackson.forMessages();
            bytesRead = 0;
        }
        bytesRead += expected;
        return factory.createParser(bytes, offset, length);
    }
}
