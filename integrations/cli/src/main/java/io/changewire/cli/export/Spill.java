package io.changewire.cli.export;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Arrays that wait on disk, in order. */
final class Spill {
    private final Path path;
    private int count;

    Spill(Path path) {
        this.path = path;
    }

    void add(List<byte[]> arrays) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new AppendedFile(path))) {
            for (byte[] array : arrays) {
                out.writeInt(array.length);
                out.write(array);
            }
        }
        count += arrays.size();
    }

    /** Lends the arrays, of which only one is in memory at a time, and then is empty. */
    void drainTo(Work<Stream<byte[]>> reader) throws IOException {
        if (count == 0) {
            return;
        }
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(path)))) {
            reader.perform(Stream.generate(() -> next(in)).limit(count));
        }
        count = 0;
        Files.delete(path);
    }

    private static byte[] next(DataInputStream in) {
        try {
            byte[] array = new byte[in.readInt()];
            in.readFully(array);
            return array;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
