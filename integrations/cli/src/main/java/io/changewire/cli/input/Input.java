package io.changewire.cli.input;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** A file or standard input, uncompressed, whose first bytes can be looked at before it is read. */
final class Input implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final CountingStream counter;
    private final InputStream stream;

    private Input(CountingStream counter, InputStream stream) {
        this.counter = counter;
        this.stream = new BufferedInputStream(stream, BUFFER_BYTES);
    }

    static boolean isStandardInput(Path file) {
        return file.toString().equals("-");
    }

    static boolean isRegularFile(Path file) {
        return !isStandardInput(file) && Files.isRegularFile(file);
    }

    /** Opens the input. {@code flush} runs before a long wait for a pipe. */
    static Input open(Path file, InputStream standardInput, Runnable flush) throws IOException {
        InputStream source = isStandardInput(file) ? standardInput : new FileInputStream(file.toFile());
        CountingStream counter = new CountingStream(isRegularFile(file) ? source : new LivePipe(source, flush));
        Input input = new Input(counter, counter);
        byte[] start = input.peek(2);
        boolean gzip =
                start.length == 2 && ((start[0] & 0xFF) | ((start[1] & 0xFF) << 8)) == GZIPInputStream.GZIP_MAGIC;
        return gzip ? new Input(counter, new Gunzip(input.stream, BUFFER_BYTES)) : input;
    }

    /** The first {@code count} bytes, or all if there are fewer. The stream will give them again. */
    private byte[] peek(int count) throws IOException {
        stream.mark(count + 1);
        byte[] bytes = stream.readNBytes(count);
        stream.reset();
        return bytes;
    }

    /** The uncompressed bytes. It supports {@code mark}. */
    InputStream stream() {
        return stream;
    }

    /** How much of the file itself has been read. */
    long bytesRead() {
        return counter.count();
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
