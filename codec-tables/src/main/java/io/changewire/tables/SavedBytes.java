package io.changewire.tables;

import io.changewire.TableId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What the stored forms of this package share: a version at the start, lists that start with their length, and names. */
final class SavedBytes {
    static final int RECENT_VALUES = 1 << 10;

    private SavedBytes() {}

    interface Writer<T> {
        void write(T value, DataOutput out) throws IOException;
    }

    interface Reader<T> {
        T read(DataInputStream in) throws IOException;
    }

    static <T> byte[] save(int version, T value, Writer<T> writer) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(version);
            writer.write(value, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static <T> T restore(int version, byte[] saved, Reader<T> reader) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(saved));
        int found = in.readUnsignedByte();
        if (found != version) {
            throw new StreamCorruptedException("The saved fold has version " + found + " and this release reads "
                    + version + "; it was written by a newer Changewire, or by something else");
        }
        try {
            return reader.read(in);
        } catch (RuntimeException e) {
            throw new StreamCorruptedException(
                    "The saved fold is damaged: " + e.getClass().getName());
        }
    }

    static <T> void writeAll(Collection<T> values, DataOutput out, Writer<T> writer) throws IOException {
        out.writeInt(values.size());
        for (T value : values) {
            writer.write(value, out);
        }
    }

    /** As {@link #writeAll}, for the last 1,024 values. A sink saves often, so it saves less than it remembers. */
    static <T> void writeLast(Collection<T> values, DataOutput out, Writer<T> writer) throws IOException {
        writeAll(
                values.stream().skip(Math.max(values.size() - RECENT_VALUES, 0)).toList(), out, writer);
    }

    static <T> List<T> readAll(DataInputStream in, Reader<T> reader) throws IOException {
        List<T> values = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            values.add(reader.read(in));
        }
        return values;
    }

    static void writeTable(TableId table, DataOutput out) throws IOException {
        out.writeUTF(table.database());
        out.writeUTF(table.schema());
        out.writeUTF(table.name());
    }

    static TableId readTable(DataInput in) throws IOException {
        return new TableId(in.readUTF(), in.readUTF(), in.readUTF());
    }

    static void writeNames(List<String> names, DataOutput out) throws IOException {
        writeAll(names, out, (name, unused) -> out.writeUTF(name));
    }

    static List<String> readNames(DataInputStream in) throws IOException {
        return readAll(in, DataInput::readUTF);
    }
}
