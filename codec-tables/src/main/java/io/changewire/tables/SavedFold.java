package io.changewire.tables;

import io.changewire.Column;
import io.changewire.EventSerializer;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The stored form of what a fold knows. A table is stored as an event: the insert of a row of its defaults. */
final class SavedFold {
    private static final int VERSION = 1;

    private SavedFold() {}

    static byte[] write(Tables tables, Predicate<TableId> wanted) {
        List<Table> kept = tables.known.all().stream()
                .filter(table -> wanted.test(table.id()))
                .toList();
        return SavedBytes.save(VERSION, kept, (list, out) -> {
            SavedBytes.writeAll(list, out, SavedFold::writeTable);
            tables.goneTables.write(wanted, out);
            tables.seenStatements.write(out);
            tables.foreignKeys.write(wanted, out);
            tables.cascadeOrder.write(wanted, out);
            tables.rollbacks.write(out);
        });
    }

    static void read(byte[] saved, Tables tables) throws IOException {
        SavedBytes.restore(VERSION, saved, in -> {
            SavedBytes.readAll(in, unused -> readTable(in, tables));
            tables.goneTables.read(in);
            tables.seenStatements.read(in);
            tables.foreignKeys.read(in);
            tables.cascadeOrder.read(in);
            tables.rollbacks.read(in);
            return tables;
        });
    }

    private static void writeTable(Table table, DataOutput out) throws IOException {
        TableStructure structure = table.structure();
        RowImage defaults = RowImages.defaults(structure, structure.toSchema());
        EventSerializer.write(RowChange.insert(defaults).build(), out);
        out.writeBoolean(structure.declared());
        table.history.write(out);
        table.order.write(out);
        table.seen.write(out);
        table.halves.write(out);
        if (table.rows() instanceof KeyedRows keyed) {
            keyed.sharedKeys.write(out);
            keyed.order.write(out);
        }
        out.writeBoolean(table.isLinked());
    }

    private static Table readTable(DataInputStream in, Tables tables) throws IOException {
        RowImage defaults = ((RowChange) EventSerializer.read(in)).row();
        RowSchema schema = defaults.schema();
        boolean declared = in.readBoolean();
        List<TableColumn> columns = new ArrayList<>();

        for (Column column : schema.columns()) {
            boolean isKnown = defaults.isPresent(column.name());
            columns.add(new TableColumn(
                    column.name(), column.type(), isKnown, isKnown ? defaults.get(column.name()) : null));
        }
        Table table = tables.seed(
                new TableStructure(schema.table(), columns, schema.keyColumns(), declared),
                TableHistory.read(in, schema.table()));
        table.order.read(in);
        table.seen.read(in);
        table.halves.read(in);
        if (table.rows() instanceof KeyedRows keyed) {
            keyed.sharedKeys.read(in);
            keyed.order.read(in);
        }
        if (in.readBoolean()) {
            table.link();
        }
        return table;
    }
}
