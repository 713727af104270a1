package io.changewire.cli;

import io.changewire.WireMessage;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** A file or standard input, uncompressed, whose first bytes can be looked at before it is read. */
final class Input implements Closeable {
    private static final String STANDARD_INPUT = "-";
    private static final int BUFFER_BYTES = 1 << 16;
    // Enough to tell framings apart. Waiting for more could stall on a live pipe.
    private static final int LEAST_START = 16;

    private final InputStream stream;

    private Input(InputStream stream) {
        this.stream = new BufferedInputStream(stream, BUFFER_BYTES);
    }

    static String displayName(String file) {
        return file.equals(STANDARD_INPUT) ? "standard input" : file;
    }

    /** Fails before any output is written, rather than after the files that come first. */
    static void checkReadable(String file) {
        if (file.equals(STANDARD_INPUT)) {
            return;
        }
        Path path = Path.of(file);
        if (Files.isDirectory(path) || !Files.isReadable(path)) {
            String reason = !Files.exists(path)
                    ? "no such file"
                    : Files.isDirectory(path) ? "it is a directory" : "permission denied";
            throw Failure.badUsage("cannot read " + file + ": " + reason);
        }
    }

    /** Opens the input. {@code beforeWaiting} runs whenever a read might block, so that a live pipe's events show. */
    static Input open(String file, InputStream standardInput, Runnable beforeWaiting) throws IOException {
        InputStream source = file.equals(STANDARD_INPUT) ? standardInput : new FileInputStream(file);
        Input input = new Input(new FilterInputStream(source) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                if (available() == 0) {
                    beforeWaiting.run();
                }
                return super.read(buffer, offset, length);
            }
        });
        WireMessage start = input.start();
        boolean gzip = start.length() >= 2
                && ByteBuffer.wrap(start.array()).order(ByteOrder.LITTLE_ENDIAN).getChar()
                        == GZIPInputStream.GZIP_MAGIC;
        return gzip ? new Input(new GZIPInputStream(input.stream, BUFFER_BYTES)) : input;
    }

    /** The first bytes, which the stream will give again. */
    WireMessage start() throws IOException {
        byte[] start = new byte[BUFFER_BYTES];
        stream.mark(start.length);
        int length = stream.readNBytes(start, 0, LEAST_START);
        if (length == LEAST_START && stream.available() > 0) {
            length += Math.max(stream.read(start, length, start.length - length), 0);
        }
        stream.reset();
        return WireMessage.of(start, 0, length);
    }

    InputStream stream() {
        return stream;
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
