package io.changewire.avro.schema;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/** A directory of {@code .avsc} files: each named after its id or GUID, or of any name if a fingerprint finds it. */
record SchemaDirectory(Path directory) implements SchemaSource {
    SchemaDirectory {
        if (!Files.isDirectory(directory)) {
            throw new IllegalArgumentException("Option schema-dir names no directory: " + directory);
        }
    }

    @Override
    public @Nullable Schema find(SchemaId id) throws IOException {
        Path named = directory.resolve(id.text() + ".avsc");
        if (Files.exists(named)) {
            return read(named);
        }
        return id.kind() == SchemaId.Kind.FINGERPRINT ? withFingerprint(id) : null;
    }

    private @Nullable Schema withFingerprint(SchemaId id) throws IOException {
        Schema found = null;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "[!.]*.avsc")) {
            for (Path file : files) {
                Schema schema = read(file);
                if (SchemaNormalization.parsingFingerprint64(schema) != id.low()) {
                    continue;
                }
                // A fingerprint leaves out logical types, so picking either file could give a decimal the wrong scale.
                if (found != null && !found.equals(schema)) {
                    throw new IOException("different schemas have this fingerprint; name the right one's file "
                            + id.text() + ".avsc");
                }
                found = schema;
            }
        }
        return found;
    }

    private static Schema read(Path file) throws IOException {
        try {
            return SchemaText.parse(Files.readAllBytes(file));
        } catch (IOException e) {
            throw new IOException(file.getFileName() + " cannot be read: " + e, e);
        }
    }

    @Override
    public String toString() {
        return "schema-dir " + directory;
    }
}
