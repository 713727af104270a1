package io.changewire.tables;

import io.changewire.Column;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.table.GhostTables;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.RenameTable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the fold has seen of a table's life. It follows the table through renames. */
final class TableHistory {
    private final long createdAt;
    private final List<RenameColumn> renames = new ArrayList<>();
    private final boolean isWhole;
    private boolean rowsToldKey;
    private boolean hasRows;

    /** The columns of the last row that looked whole, by which a derived table tells a rename. */
    private List<String> lastShape = List.of();

    private @Nullable RowSchema lastShapeSchema;

    /** Starts a history at the statement of this number. It is whole if that statement created the table. */
    TableHistory(long createdAt, boolean isWhole) {
        this.createdAt = createdAt;
        this.isWhole = isWhole;
    }

    long createdAt() {
        return createdAt;
    }

    /** Whether the fold has seen the table created, and so has been sent all of its changes. */
    boolean isWhole() {
        return isWhole;
    }

    boolean hasRows() {
        return hasRows;
    }

    /** Whether rows have named a key, so that a row which names none shows that the key was dropped. */
    boolean rowsToldKey() {
        return rowsToldKey;
    }

    /** The renames of a ghost's columns. Other tables keep none. */
    List<RenameColumn> renames() {
        return renames;
    }

    List<String> lastShape() {
        return lastShape;
    }

    void sawChange(TableChange change, TableStructure after) {
        if (change instanceof RenameTable) {
            renames.clear();
        } else if (change instanceof RenameColumn rename
                && !GhostTables.originalOf(after.table()).equals(after.table())) {
            renames.add(rename);
        }
        rowsToldKey &= !(change instanceof ChangeKey);
        lastShapeSchema = null;
        lastShape = lastShape.stream().filter(name -> after.indexOf(name) >= 0).toList();
    }

    @SuppressWarnings("ReferenceEquality") // A decoder gives rows of one layout the same schema.
    void sawRow(RowChange change, TableStructure structure) {
        hasRows = true;
        rowsToldKey |= !change.keyColumns().isEmpty();
        if (change.schema() != lastShapeSchema && looksWhole(change, structure)) {
            lastShapeSchema = change.schema();
            lastShape = change.schema().columns().stream().map(Column::name).toList();
        }
    }

    /** Whether a change seems to hold every column of its table. A minimal update's old row is only its key. */
    static boolean looksWhole(RowChange change, TableStructure structure) {
        RowImage before = change.before();
        return switch (change.operation()) {
            case INSERT -> true;
            // Only MySQL's producers leave the columns that were not logged out of the schema.
            case UPDATE ->
                change.schema().hasWholeRows()
                        || !change.table().schema().isEmpty()
                        || (before != null && before.size() > structure.key().size() && Rows.isWhole(before));
            case DELETE -> false;
        };
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(createdAt);
        out.writeBoolean(isWhole);
        out.writeBoolean(hasRows);
        out.writeBoolean(rowsToldKey);
        writeNames(lastShape, out);
        writeNames(
                renames.stream()
                        .flatMap(rename -> Stream.of(rename.name(), rename.to()))
                        .toList(),
                out);
    }

    static TableHistory read(DataInput in, TableId table) throws IOException {
        TableHistory history = new TableHistory(in.readLong(), in.readBoolean());
        history.hasRows = in.readBoolean();
        history.rowsToldKey = in.readBoolean();
        history.lastShape = readNames(in);
        List<String> names = readNames(in);
        for (int at = 0; at < names.size(); at += 2) {
            history.renames.add(new RenameColumn(table, names.get(at), names.get(at + 1)));
        }
        return history;
    }

    private static void writeNames(List<String> names, DataOutput out) throws IOException {
        out.writeInt(names.size());
        for (String name : names) {
            out.writeUTF(name);
        }
    }

    private static List<String> readNames(DataInput in) throws IOException {
        List<String> names = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            names.add(in.readUTF());
        }
        return names;
    }
}
