package io.changewire.tables;

import io.changewire.Column;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.table.GhostTables;
import io.changewire.internal.table.LogOrder;
import io.changewire.internal.table.Producers;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.RenameTable;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the fold has seen of a table's life. It follows the table through renames. */
final class TableHistory {
    /** The number of the statement at which the fold met the table, as {@link SeenStatements} counts them. */
    final long createdAt;

    /** Whether that statement created the table, so that the fold has been sent all of its changes. */
    final boolean wasSeenCreated;

    /** The renames of a ghost's columns. Other tables keep none. */
    final List<RenameColumn> renames = new ArrayList<>();

    private boolean rowsToldKey;
    private boolean hasRows;

    /** The event that last told a column's type; null if the user did. */
    private @Nullable Delivery typedAt;

    /** Where the table's rows have come from since it was last empty. */
    private boolean hasSnapshotRows;

    private boolean hasLoggedRows;
    private boolean wasCreatedByReplay;

    /** The columns of the last row that looked whole, by which a derived table tells a rename. */
    private List<String> lastShape = List.of();

    private @Nullable RowSchema lastShapeSchema;

    TableHistory(long createdAt, boolean wasSeenCreated, @Nullable Delivery typedAt) {
        this.typedAt = typedAt == null ? null : typedAt.compact();
        this.createdAt = createdAt;
        this.wasSeenCreated = wasSeenCreated;
    }

    /** Whether a replay has dropped the table and created it again. */
    boolean wasCreatedByReplay() {
        return wasCreatedByReplay;
    }

    void sawCreatedByReplay() {
        wasCreatedByReplay = true;
    }

    /** Whether the input has had rows of the table, and from its creation or from a snapshot on. */
    boolean hasAllRows() {
        return hasRows && (wasSeenCreated || hasSnapshotRows);
    }

    boolean hasRows() {
        return hasRows;
    }

    /** Whether rows have named a key, so that a row which names none shows that the key was dropped. */
    boolean rowsToldKey() {
        return rowsToldKey;
    }

    List<String> lastShape() {
        return lastShape;
    }

    /** Whether a row is newer than the table's types, so that other types in it are not those of a replay. */
    boolean isNewerThanTypes(RowChange row) {
        return typedAt != null && LogOrder.compare(row.source(), typedAt.source()) > 0;
    }

    /** Whether this is a snapshot's row, and the table has rows from before that snapshot. */
    boolean isCopiedAgainBy(RowChange row) {
        return row.isSnapshot() && (hasLoggedRows || (hasSnapshotRows && Producers.startsSnapshot(row)));
    }

    void sawTruncate() {
        hasSnapshotRows = false;
        hasLoggedRows = false;
    }

    void sawChange(TableChange change, TableStructure after, Delivery delivery) {
        if (change instanceof ModifyColumn && typedAt != null) {
            typedAt = typedAt.later(delivery.compact());
        }
        if (change instanceof RenameTable) {
            renames.clear();
        } else if (change instanceof RenameColumn rename
                && !GhostTables.originalOf(after.table()).equals(after.table())) {
            renames.add(rename);
        }
        rowsToldKey &= !(change instanceof ChangeKey);
        lastShapeSchema = null;
        String subject = Alterations.subject(change);
        if (subject != null && after.indexOf(subject) < 0) {
            lastShape = lastShape.stream()
                    .filter(name -> !name.equalsIgnoreCase(subject))
                    .toList();
        }
    }

    @SuppressWarnings("ReferenceEquality") // A decoder gives rows of one layout the same schema.
    void sawRow(RowChange change, TableStructure structure) {
        hasRows = true;
        hasSnapshotRows |= change.isSnapshot();
        hasLoggedRows |= !change.isSnapshot();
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
                        || !Producers.isMySql(change.table())
                        || (before != null && before.size() > structure.key().size() && RowImages.isWhole(before));
            case DELETE -> false;
        };
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(createdAt);
        out.writeBoolean(wasSeenCreated);
        Delivery.write(typedAt, out);
        out.writeBoolean(hasSnapshotRows);
        out.writeBoolean(hasLoggedRows);
        out.writeBoolean(hasRows);
        out.writeBoolean(wasCreatedByReplay);
        out.writeBoolean(rowsToldKey);
        SavedBytes.writeNames(lastShape, out);
        SavedBytes.writeNames(
                renames.stream()
                        .flatMap(rename -> Stream.of(rename.name(), rename.to()))
                        .toList(),
                out);
    }

    static TableHistory read(DataInputStream in, TableId table) throws IOException {
        TableHistory history = new TableHistory(in.readLong(), in.readBoolean(), Delivery.read(in));
        history.hasSnapshotRows = in.readBoolean();
        history.hasLoggedRows = in.readBoolean();
        history.hasRows = in.readBoolean();
        history.wasCreatedByReplay = in.readBoolean();
        history.rowsToldKey = in.readBoolean();
        history.lastShape = SavedBytes.readNames(in);
        List<String> names = SavedBytes.readNames(in);
        for (int at = 0; at < names.size(); at += 2) {
            history.renames.add(new RenameColumn(table, names.get(at), names.get(at + 1)));
        }
        return history;
    }
}
