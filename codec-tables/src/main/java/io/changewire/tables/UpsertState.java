package io.changewire.tables;

import io.changewire.TableId;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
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
    final Set<TableId> written = new HashSet<>();

    /** The tables whose CREATE the reader has seen. */
    final Set<TableId> created = new HashSet<>();

    final RestoredOrder order = new RestoredOrder();

    private final int reader;

    private UpsertState(int reader, Fold fold) {
        this.reader = reader;
        this.fold = fold;
    }

    /** The state of the only reader of a new job. */
    public UpsertState() {
        this(0, new Fold());
    }

    /** The tables that this reader has written to. */
    public Set<TableId> writtenTables() {
        return Set.copyOf(written);
    }

    /** The foreign keys with an action whose parent this reader knows from neither DDL nor a row. */
    public List<ForeignKey> keysWithoutParents() {
        return fold.foreignKeys().stream()
                .filter(key -> fold.structure(key.parent()).isEmpty())
                .toList();
    }

    /** The state as bytes, which every later release reads. */
    public byte[] save() {
        return SavedBytes.save(VERSION, this, UpsertState::write);
    }

    private void write(DataOutput out) throws IOException {
        out.writeInt(reader);
        SavedBytes.writeAll(written, out, SavedBytes::writeTable);
        SavedBytes.writeAll(created, out, SavedBytes::writeTable);
        byte[] tables = fold.save();
        out.writeInt(tables.length);
        out.write(tables);
        order.write(out);
    }

    private static UpsertState read(DataInputStream in) throws IOException {
        int reader = in.readInt();
        List<TableId> written = SavedBytes.readAll(in, SavedBytes::readTable);
        List<TableId> created = SavedBytes.readAll(in, SavedBytes::readTable);
        UpsertState state = new UpsertState(reader, Fold.restore(in.readNBytes(in.readInt())));
        state.written.addAll(written);
        state.created.addAll(created);
        state.order.read(in);
        return state;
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
            all.add(SavedBytes.restore(VERSION, bytes, UpsertState::read));
        }
        for (UpsertState one : all) {
            if (one.reader == reader && all.size() == readers) {
                return one;
            }
        }
        UpsertState joined = new UpsertState(reader, new Fold());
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
            joined.order.addAll(one.order);
            joined.fold.tables.foreignKeys.addAll(one.fold.tables.foreignKeys);
            joined.fold.tables.cascadeOrder.addAll(one.fold.tables.cascadeOrder);
        }
        // A reader that may miss the next ALTER must learn its columns from the rows.
        tables.values()
                .forEach(table -> joined.fold.seed(statements == Statements.REACH_ALL ? table : table.asDerived()));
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
