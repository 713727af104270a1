package io.changewire;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.io.UncheckedIOException;

/**
 * The stored form of events and keys: their schemas and values, never a decoder's cells. Each starts with a version
 * byte, and every later release reads every earlier version.
 *
 * <p>Writing reads every value, so it throws {@link DecodeException} for one that contradicts its type.
 */
public final class EventSerializer {
    /** The version that this release writes. */
    public static final int VERSION = 1;

    private EventSerializer() {}

    public static byte[] toBytes(ChangeEvent event) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            write(event, new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static ChangeEvent fromBytes(byte[] bytes) throws IOException {
        return read(new DataInputStream(new ByteArrayInputStream(bytes)));
    }

    public static void write(ChangeEvent event, DataOutput out) throws IOException {
        out.writeByte(VERSION);
        new StoredFormWriter(out).event(event);
    }

    /** Reads one event and nothing after it. Damaged bytes, or those of a newer release, are an IOException. */
    public static ChangeEvent read(DataInput in) throws IOException {
        return read(in, StoredFormReader::event);
    }

    public static void writeKey(RowKey key, DataOutput out) throws IOException {
        out.writeByte(VERSION);
        new StoredFormWriter(out).key(key);
    }

    /** Reads one key and nothing after it. */
    public static RowKey readKey(DataInput in) throws IOException {
        return read(in, StoredFormReader::key);
    }

    private static <T> T read(DataInput in, Part<T> part) throws IOException {
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new StreamCorruptedException("The stored form has version " + version + " and this release reads "
                    + VERSION + "; it was written by a newer Changewire, or by something else");
        }
        try {
            return part.read(new StoredFormReader(in));
        } catch (RuntimeException e) {
            throw new StreamCorruptedException(
                    "The stored form is damaged: " + e.getClass().getName());
        }
    }

    private interface Part<T> {
        T read(StoredFormReader reader) throws IOException;
    }
}
