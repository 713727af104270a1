package io.changewire.spark;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StreamCorruptedException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What one micro-batch hands to the next. Its parts are mutable.
 *
 * @param partitions the names of the Kafka partitions so far. A fold knows each by its index here.
 * @param folds by {@linkplain TableGroups#keyOf table key}, a saved fold
 * @param foreignKeys for each one with an action, the keys of the child and the parent
 */
record SavedTables(List<String> partitions, Map<String, byte[]> folds, Set<List<String>> foreignKeys) {
    private static final int VERSION = 1;

    static SavedTables none() {
        return new SavedTables(new ArrayList<>(), new TreeMap<>(), new HashSet<>());
    }

    /** Writes and closes the file. Gzip's checksum shows damage. */
    void write(OutputStream file) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(file)))) {
            out.writeByte(VERSION);
            out.writeInt(partitions.size());
            for (String partition : partitions) {
                out.writeUTF(partition);
            }
            out.writeInt(folds.size());
            for (Map.Entry<String, byte[]> fold : folds.entrySet()) {
                out.writeUTF(fold.getKey());
                out.writeInt(fold.getValue().length);
                out.write(fold.getValue());
            }
            out.writeInt(foreignKeys.size());
            for (List<String> link : foreignKeys) {
                out.writeUTF(link.get(0));
                out.writeUTF(link.get(1));
            }
        }
    }

    static SavedTables read(InputStream file) throws IOException {
        DataInputStream in;
        try (InputStream unzipped = new GZIPInputStream(file)) {
            in = new DataInputStream(new ByteArrayInputStream(unzipped.readAllBytes()));
        }
        if (in.readUnsignedByte() != VERSION) {
            throw new StreamCorruptedException("It was written by a newer Changewire, or by something else");
        }
        SavedTables saved = none();
        for (int left = in.readInt(); left > 0; left--) {
            saved.partitions.add(in.readUTF());
        }
        for (int left = in.readInt(); left > 0; left--) {
            saved.folds.put(in.readUTF(), in.readNBytes(in.readInt()));
        }
        for (int left = in.readInt(); left > 0; left--) {
            saved.foreignKeys.add(List.of(in.readUTF(), in.readUTF()));
        }
        return saved;
    }
}
