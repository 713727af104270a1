package io.changewire;

import io.changewire.spi.Cells;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Function;

/**
 * The stored form of events and keys: their schemas and values, never a decoder's cells. Each starts with a version
 * byte and a length, and every later release reads every earlier version.
 *
 * <p>Writing reads every value, so it throws {@link DecodeException} for one that contradicts its type.
 */
public final class EventSerializer {
    /** The version that this release writes. */
    public static final int VERSION = 1;

    private static final int FIRST_CHUNK = 1 << 16;

    private EventSerializer() {}

    public static byte[] toBytes(ChangeEvent event) {
        StoredOutput form = StoredFormWriter.of(event);
        return ByteBuffer.allocate(Byte.BYTES + Integer.BYTES + form.size())
                .put((byte) VERSION)
                .putInt(form.size())
                .put(form.array(), 0, form.size())
                .array();
    }

    public static ChangeEvent fromBytes(byte[] bytes) throws IOException {
        return read(new DataInputStream(new ByteArrayInputStream(bytes)));
    }

    public static void write(ChangeEvent event, DataOutput out) throws IOException {
        StoredOutput form = StoredFormWriter.of(event);
        writeForm(form.array(), form.size(), out);
    }

    /** Reads one event and nothing after it. Damaged bytes, or those of a newer release, are an IOException. */
    public static ChangeEvent read(DataInput in) throws IOException {
        return read(in, StoredFormReader::event);
    }

    public static void writeKey(RowKey key, DataOutput out) throws IOException {
        StoredOutput form = StoredFormWriter.of(key);
        writeForm(form.array(), form.size(), out);
    }

    /** Reads one key and nothing after it. */
    public static RowKey readKey(DataInput in) throws IOException {
        return read(in, StoredFormReader::key);
    }

    /** Copies one event or key, without looking inside it. */
    public static void copy(DataInput in, DataOutput out) throws IOException {
        byte[] form = readForm(in);
        writeForm(form, form.length, out);
    }

    private static <T> T read(DataInput in, Function<StoredFormReader, T> part) throws IOException {
        StoredFormReader reader = new StoredFormReader(readForm(in));
        try {
            return part.apply(reader);
        } catch (RuntimeException e) {
            throw new StreamCorruptedException(
                    "The stored form is damaged: " + e.getClass().getName());
        }
    }

    private static void writeForm(byte[] form, int length, DataOutput out) throws IOException {
        out.writeByte(VERSION);
        out.writeInt(length);
        out.write(form, 0, length);
    }

    private static byte[] readForm(DataInput in) throws IOException {
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new StreamCorruptedException("The stored form has version " + version + " and this release reads "
                    + VERSION + "; it was written by a newer Changewire, or by something else");
        }
        int length = in.readInt();
        if (length < 0 || length > Cells.MAX_BYTES) {
            throw new StreamCorruptedException("The stored form is damaged: its length is impossible");
        }
        // The array grows with the bytes that arrive, so a damaged length cannot exhaust the heap.
        byte[] form = new byte[Math.min(length, FIRST_CHUNK)];
        in.readFully(form);
        while (form.length < length) {
            int filled = form.length;
            form = Arrays.copyOf(form, Math.min(length, 2 * filled));
            in.readFully(form, filled, form.length - filled);
        }
        return form;
    }
}
