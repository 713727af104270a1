package io.changewire.tables;

import io.changewire.TableId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one of a job's readers knows of the tables, without rows. {@link Upserts} works on it, and checkpoints keep it. */
public final class UpsertState {
    private static final int VERSION = 1;

    final Fold fold;

    /** The tables that the reader has written to. */
    final Set<TableId> written;

    /** The tables whose CREATE the reader has seen. */
    final Set<TableId> created;

    private final int reader;

    private UpsertState(int reader, Fold fold, Set<TableId> written, Set<TableId> created) {
        this.reader = reader;
        this.fold = fold;
        this.written = written;
        this.created = created;
    }

    /** The state of the only reader of a new job. */
    public UpsertState() {
        this(0, new Fold(), new HashSet<>(), new HashSet<>());
    }

    /** The tables that this reader has written to. */
    public Set<TableId> writtenTables() {
        return Set.copyOf(written);
    }

    /** The state as bytes, which every later release reads. */
    public byte[] save() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            out.writeInt(reader);
            write(written, out);
            write(created, out);
            out.write(fold.save());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void write(Set<TableId> tables, DataOutputStream out) throws IOException {
        out.writeInt(tables.size());
        for (TableId table : tables) {
            out.writeUTF(table.database());
            out.writeUTF(table.schema());
            out.writeUTF(table.name());
        }
    }

    private static UpsertState read(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new StreamCorruptedException("The saved tables have version " + version + " and this release reads "
                    + VERSION + "; they were written by a newer Changewire, or by something else");
        }
        int reader = in.readInt();
        Set<TableId> written = readTables(in);
        Set<TableId> created = readTables(in);
        return new UpsertState(reader, Fold.restore(in.readAllBytes()), written, created);
    }

    private static Set<TableId> readTables(DataInputStream in) throws IOException {
        Set<TableId> tables = new HashSet<>();
        for (int count = in.readInt(); count > 0; count--) {
            tables.add(new TableId(in.readUTF(), in.readUTF(), in.readUTF()));
        }
        return tables;
    }

    /**
     * A reader's own state. If the number of readers has changed, any table can come to it, so it gets them all.
     *
     * @param saved the results of {@link #save} of all readers, in any order; none for a new job
     * @param reader this reader's number, from 0
     * @throws IOException if the bytes are damaged, or a newer release wrote them
     */
    public static UpsertState restore(Iterable<byte[]> saved, int reader, int readers, Statements statements)
            throws IOException {
        List<UpsertState> all = new ArrayList<>();
        for (byte[] bytes : saved) {
            all.add(read(bytes));
        }
        for (UpsertState one : all) {
            if (one.reader == reader && all.size() == readers) {
                return one;
            }
        }
        UpsertState joined = new UpsertState(reader, new Fold(), new HashSet<>(), new HashSet<>());
        Map<TableId, TableStructure> tables = new LinkedHashMap<>();
        for (UpsertState one : all) {
            for (TableStructure table : one.fold.tables()) {
                TableStructure known = tables.get(table.table());
                // A reader that wrote rows knows a table best, and among those the one that is furthest on.
                if (known == null
                        || (one.written.contains(table.table())
                                && (!joined.written.contains(table.table())
                                        || table.columns().size()
                                                > known.columns().size()))) {
                    tables.put(table.table(), table);
                }
            }
            joined.written.addAll(one.written);
            joined.created.addAll(one.created);
        }
        // A reader that may miss the next ALTER must learn its columns from the rows.
        tables.values()
                .forEach(table -> joined.fold.seed(
                        statements == Statements.REACH_ALL
                                ? table
                                : new TableStructure(table.table(), table.columns(), table.key(), false)));
        return joined;
    }

    /** Which of a job's readers get a DDL statement. */
    public enum Statements {
        /** Every reader. */
        REACH_ALL,
        /** Only the reader of its partition. */
        REACH_ONE
    }
}
