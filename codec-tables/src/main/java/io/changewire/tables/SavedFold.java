package io.changewire.tables;

import io.changewire.Column;
import io.changewire.EventSerializer;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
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
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The stored form of what a fold knows. A table is stored as an event: the insert of a row of its defaults. */
final class SavedFold {
    private static final int VERSION = 1;

    private SavedFold() {}

    static byte[] write(Tables tables, Predicate<TableId> wanted) {
        List<Table> kept = tables.all().stream()
                .filter(table -> wanted.test(table.structure().table()))
                .toList();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            out.writeInt(kept.size());
            for (Table table : kept) {
                TableStructure structure = table.structure();
                EventSerializer.write(
                        RowChange.insert(Rows.defaults(structure, structure.toSchema()))
                                .build(),
                        out);
                out.writeBoolean(structure.declared());
                table.history().write(out);
                table.order().write(out);
            }
            writeGone(tables, wanted, out);
            tables.journal().write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static void read(byte[] saved, Tables tables) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(saved));
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new StreamCorruptedException("The saved fold has version " + version + " and this release reads "
                    + VERSION + "; it was written by a newer Changewire, or by something else");
        }
        try {
            for (int count = in.readInt(); count > 0; count--) {
                readTable(in, tables);
            }
            readGone(in, tables);
            tables.journal().read(in);
        } catch (RuntimeException e) {
            throw new StreamCorruptedException(
                    "The saved fold is damaged: " + e.getClass().getName());
        }
    }

    private static void writeGone(Tables tables, Predicate<TableId> wanted, DataOutput out) throws IOException {
        for (Map.Entry<TableId, Tables.Gone> gone : tables.goneTables().entrySet()) {
            TableId table = gone.getKey();
            if (wanted.test(table)) {
                Stamp.write(gone.getValue().stamp(), out);
                out.writeBoolean(gone.getValue().keptRows());
                out.writeUTF(table.database());
                out.writeUTF(table.schema());
                out.writeUTF(table.name());
            }
        }
        Stamp.write(null, out);
    }

    private static void readGone(DataInput in, Tables tables) throws IOException {
        for (Stamp stamp = Stamp.read(in); stamp != null; stamp = Stamp.read(in)) {
            Tables.Gone gone = new Tables.Gone(stamp, in.readBoolean());
            tables.goneTables().put(new TableId(in.readUTF(), in.readUTF(), in.readUTF()), gone);
        }
    }

    private static void readTable(DataInput in, Tables tables) throws IOException {
        RowImage defaults = ((RowChange) EventSerializer.read(in)).row();
        RowSchema schema = defaults.schema();
        boolean declared = in.readBoolean();
        List<TableColumn> columns = new ArrayList<>();

        for (Column column : schema.columns()) {
            boolean isKnown = defaults.isPresent(column.name());
            columns.add(new TableColumn(
                    column.name(), column.type(), isKnown, isKnown ? defaults.get(column.name()) : null));
        }
        tables.seed(
                        new TableStructure(schema.table(), columns, schema.keyColumns(), declared),
                        TableHistory.read(in, schema.table()))
                .order()
                .read(in);
    }
}
