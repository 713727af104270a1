package io.changewire.cli.export;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file that a write opens again after each close, so that thousands of them can be under way with none open. */
final class AppendedFile extends OutputStream {
    private final Path path;
    private @Nullable OutputStream open;

    AppendedFile(Path path) {
        this.path = path;
    }

    private OutputStream stream() throws IOException {
        if (open == null) {
            open = new BufferedOutputStream(Files.newOutputStream(path, CREATE, APPEND));
        }
        return open;
    }

    @Override
    public void write(int b) throws IOException {
        stream().write(b);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        stream().write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
        OutputStream closing = open;
        open = null;
        if (closing != null) {
            closing.close();
        }
    }
}
