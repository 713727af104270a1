package io.changewire.cli.export;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes a file to nowhere, so that another core loads Arrow and Parquet while the decoder starts. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void start(FileType type) {
        Thread thread = new Thread(() -> run(type), "changewire-rehearsal");
        thread.setDaemon(true);
        thread.start();
    }

    private static void run(FileType type) {
        try {
            // The first Schema makes Arrow's JSON mapper, which is slow.
            new Schema(List.of());
            try (BufferAllocator allocator = new RootAllocator();
                    IntVector vector = new IntVector("id", allocator)) {
                vector.setSafe(0, 1);
                vector.setValueCount(1);
                Schema schema = new Schema(List.of(vector.getField()));
                BatchWriter file = type.newWriter(schema, allocator, OutputStream.nullOutputStream());
                file.write(Values.unpack(schema.getFields(), Values.pack(Values.of(List.of(vector)))));
                file.endGroup();
                file.finish();
            }
        } catch (IOException | RuntimeException | LinkageError e) {
            // The export itself meets the same failure, and reports it.
        }
    }
}
