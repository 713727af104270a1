package io.changewire.internal.stored;

import io.changewire.ChangeEvent;
import io.changewire.EventSerializer;
import io.changewire.RowChange;
import io.changewire.RowKey;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.Cells;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.util.Arrays;
import java.util.function.BiFunction;

/** The sections of a stored event or key: a version byte, the schema and the values, each after its length. */
public final class StoredForm {
    // A key's bytes choose its partition and find its state, so they never change.
    private static final int VERSION_OF_KEYS = 1;

    private static final int FIRST_CHUNK = 1 << 16;
    private static final byte[] NO_SCHEMA = {};

    private StoredForm() {}

    public static void write(ChangeEvent event, DataOutput out) throws IOException {
        if (event instanceof RowChange change) {
            StoredSchemas.Written schema = StoredSchemas.of(change.schema());
            CellRow row = CellRow.of(change.row());
            // An engine passes most restored events on as they are, and one reader opens the values of every version.
            if (row.isStoredFormOf(change)) {
                write(EventSerializer.VERSION, schema.form, row.bytes(), row.bytes().length, out);
            } else {
                write(EventSerializer.VERSION, schema.form, StoredFormWriter.of(change, schema), out);
            }
        } else {
            write(EventSerializer.VERSION, NO_SCHEMA, StoredFormWriter.withoutRows(event), out);
        }
    }

    public static ChangeEvent read(DataInput in) throws IOException {
        ChangeEvent event = read(in, StoredFormReader::event);
        if (event instanceof RowChange change) {
            CellRow.of(change.row()).markRestored(change);
        }
        return event;
    }

    public static void writeKey(RowKey key, DataOutput out) throws IOException {
        write(VERSION_OF_KEYS, NO_SCHEMA, StoredFormWriter.of(key), out);
    }

    public static RowKey readKey(DataInput in) throws IOException {
        return read(in, (reader, schema) -> reader.key());
    }

    public static void copy(DataInput in, DataOutput out) throws IOException {
        out.writeByte(readVersion(in));
        for (int section = 0; section < 2; section++) {
            byte[] bytes = readSection(in);
            writeSection(bytes, bytes.length, out);
        }
    }

    private static <T> T read(DataInput in, BiFunction<StoredFormReader, byte[], T> part) throws IOException {
        readVersion(in);
        byte[] schema = readSection(in);
        StoredFormReader reader = new StoredFormReader(readSection(in));
        try {
            return part.apply(reader, schema);
        } catch (RuntimeException e) {
            throw new StreamCorruptedException(
                    "The stored form is damaged: " + e.getClass().getName());
        }
    }

    private static void write(int version, byte[] schema, StoredOutput values, DataOutput out) throws IOException {
        write(version, schema, values.array(), values.size(), out);
    }

    /** The schema has a section of its own, so that a restored event, which keeps its values' bytes, need not keep it. */
    private static void write(int version, byte[] schema, byte[] values, int length, DataOutput out)
            throws IOException {
        out.writeByte(version);
        writeSection(schema, schema.length, out);
        writeSection(values, length, out);
    }

    private static void writeSection(byte[] form, int length, DataOutput out) throws IOException {
        out.writeInt(length);
        out.write(form, 0, length);
    }

    private static int readVersion(DataInput in) throws IOException {
        int version = in.readUnsignedByte();
        if (version < 1 || version > EventSerializer.VERSION) {
            throw new StreamCorruptedException(
                    "The stored form has version " + version + " and this release reads up to "
                            + EventSerializer.VERSION + "; it was written by a newer Changewire, or by something else");
        }
        return version;
    }

    private static byte[] readSection(DataInput in) throws IOException {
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
