package io.changewire.tables;

import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.table.Producers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One table in a fold: its structure, how each schema's rows are laid out in it, and its folded rows. */
final class Table {
    // Minimal images can have a schema for each set of columns.
    private static final int MAX_PROJECTIONS = 64;

    final TableHistory history;
    final PartitionOrder order = new PartitionOrder();
    final SeenRows.OfTable seen;
    final LoneHalves halves = new LoneHalves();

    /** The table's place among those of its fold, in the order in which they got their names. */
    long rank;

    /** Whether the fold has the table among those with changes to drain. */
    boolean isWritten;

    private final Tables fold;
    private final IdentityHashMap<RowSchema, Projection> projections = new IdentityHashMap<>();
    private TableStructure structure;
    private RowSchema schema;
    private RowImage defaults;
    private KeyOrder keyOrder;
    private boolean hasGivenDefaults;
    private FoldedRows rows;
    private final Map<List<String>, ForeignKeyIndex> indexes = new HashMap<>();
    private CanalRestarts.OfTable restarts;
    private boolean isLinked;
    private @Nullable RowMigration migration;

    // Debezium sends a change of key as this delete and an insert at the same position.
    private @Nullable RowChange lastDelete;

    Table(TableStructure structure, TableHistory history, Tables fold) {
        this.fold = fold;
        this.history = history;
        this.structure = structure;
        schema = structure.toSchema();
        defaults = RowImages.defaults(structure, schema);
        keyOrder = newKeyOrder();
        rows = newRows();
        seen = fold.seenRows.new OfTable();
        restarts = fold.restarts.new OfTable();
    }

    TableId id() {
        return structure.table();
    }

    TableStructure structure() {
        return structure;
    }

    /** Whether an insert has omitted a column. */
    boolean hasGivenDefaults() {
        return hasGivenDefaults;
    }

    private KeyOrder newKeyOrder() {
        return new KeyOrder(fold.goneKeys, () -> fold.noteUnsaved(id()));
    }

    private FoldedRows newRows() {
        return structure.key().isEmpty()
                ? new KeylessRows(structure, schema, fold.use, history.wasSeenCreated, this::endStep)
                : new KeyedRows(structure, schema, fold, keyOrder, this::endStep);
    }

    /** Whether the structure is known to hold this schema's rows. */
    boolean fits(RowSchema rowSchema) {
        return projections.containsKey(rowSchema);
    }

    /** Whether a foreign key with an action links the table to another or to itself, or once did. */
    boolean isLinked() {
        return isLinked;
    }

    void link() {
        if (!isLinked && rows instanceof KeyedRows) {
            seen.startAfter(order.lastRows());
        }
        isLinked = true;
    }

    /** False if the table was created empty, and no row has come since. */
    boolean mayHaveRows() {
        return history.hasRows() || !history.wasSeenCreated;
    }

    RowSchema schema() {
        return schema;
    }

    FoldedRows rows() {
        return rows;
    }

    /** The live rows by these columns. The first call builds the index. */
    ForeignKeyIndex index(List<String> columns) {
        return indexes.computeIfAbsent(columns, unused -> {
            ForeignKeyIndex index = new ForeignKeyIndex(
                    columns.stream().mapToInt(structure::indexOf).toArray());
            rows.keep(index);
            return index;
        });
    }

    /** One of a change's images, laid out as the table's columns. */
    RowImage layOut(RowChange change, RowImage image) {
        return projection(change.schema()).apply(image);
    }

    /** Whether a change has come before, and must not apply again. A table with a key and no link simply applies it again. */
    boolean isReplay(RowChange change, Delivery delivery) {
        return skipsReplays() && seen.isReplay(change, delivery, rows instanceof KeyedRows);
    }

    boolean skipsReplays() {
        return isLinked || rows instanceof KeylessRows;
    }

    /** Folds a change in. With {@code inPlace}, a sink is to update the row that it has, and never to replace it. */
    void add(RowChange change, Delivery delivery, boolean inPlace) {

        if (rows instanceof KeylessRows) {
            checkCountsOnce(change, delivery);
        }
        Projection projection = projection(change.schema());
        RowImage row = projection.apply(change.row());
        RowChange deleted = lastDelete;
        lastDelete = null;
        switch (change.operation()) {
            case INSERT -> {
                if (deleted != null && rows instanceof KeyedRows keyed && completesMove(deleted, change, inPlace)) {
                    keyed.completeMove(projection(deleted.schema()).apply(deleted.row()), row, inPlace, delivery);
                } else {
                    hasGivenDefaults |= !RowImages.isWhole(row);
                    rows.insert(RowImages.over(row, defaults, schema), delivery);
                }
            }
            case UPDATE -> {
                RowImage before = change.before();
                checkIdentifies(before);
                boolean replacesDocument =
                        change.schema().hasWholeRows() && !RowImages.isWhole(row) && Producers.isDocument(change);
                boolean mayLackColumns =
                        before != null && !structure.declared() && !TableHistory.looksWhole(change, structure);
                rows.update(
                        before == null ? null : projection.apply(before),
                        replacesDocument ? RowImages.over(row, defaults, schema) : row,
                        inPlace || mayLackColumns,
                        delivery);
            }
            case DELETE -> {
                checkIdentifies(change.row());
                rows.delete(row, delivery);
                lastDelete = change;
            }
        }
        history.sawRow(change, structure);
        fold.noteWritten(this);
    }

    /** Without a key, a row that comes again would be a second row. */
    private void checkCountsOnce(RowChange change, Delivery delivery) {
        restarts.check(change, delivery);
        if (history.isCopiedAgainBy(change) && order.hasRowsOnlyFrom(delivery.partition())) {
            throw new FoldException(
                    structure.table(),
                    "a snapshot brings rows that earlier events may have brought, and without a key they count twice",
                    FoldException.KEY_CURE + "start again from that snapshot");
        }
    }

    private Projection projection(RowSchema rowSchema) {
        Projection projection = projections.get(rowSchema);
        if (projection == null) {
            if (projections.size() >= MAX_PROJECTIONS) {
                projections.clear();
            }
            projection = new Projection(rowSchema, structure, schema);
            projections.put(rowSchema, projection);
        }
        return projection;
    }

    /** Without a key, only the whole old row tells which row a change is about. */
    private void checkIdentifies(@Nullable RowImage before) {
        if (rows instanceof KeylessRows keyless && before != null) {
            // A derived table keeps a column that was dropped, so a row without it can be whole.
            int columns =
                    structure.declared() ? schema.size() : history.lastShape().size();
            if (before.size() < columns || !RowImages.isWhole(before)) {
                throw keyless.unidentified();
            }
        }
    }

    /** Only an insert that lacks cells needs the deleted row, unless a sink is to move its own row in place. */
    private static boolean completesMove(RowChange delete, RowChange insert, boolean inPlace) {
        return (inPlace ? delete.rowIndex() == insert.rowIndex() : !RowImages.isWhole(insert.row()))
                && insert.source().position().isPresent()
                && insert.source().position().equals(delete.source().position());
    }

    /** Hands the net changes so far on as a step. */
    void endStep() {
        if (fold.use == Tables.Use.BATCHES) {
            lastDelete = null;
            List<NetChange> changes = rows.drain();
            if (!changes.isEmpty()) {
                order.sawDrain();
                if (rows instanceof KeyedRows keyed && keyed.sharedKeys.isWatching()) {
                    fold.noteUnsaved(id());
                }
                fold.emit(new Step.Rows(structure, Collections.unmodifiableList(changes)));
            }
        }
    }

    /** Whether a TRUNCATE has had its effect already. */
    boolean hasSeenTruncate(Delivery delivery) {
        // Each partition must note its own copy, to know it again in a replay.
        boolean isReplay =
                skipsReplays() && seen.isReplayedTruncate(structure.table(), delivery, rows instanceof KeyedRows);
        return isReplay || order.hasSeenTruncate(id(), delivery);
    }

    void truncate(Delivery delivery) {
        rows.truncate(delivery);
        indexes.clear();
        order.sawTruncate(delivery);
        history.sawTruncate();
        restarts = fold.restarts.new OfTable();
        lastDelete = null;
    }

    /** Takes the table to its next structure. It takes no row until {@link #endRestructure}. */
    void restructure(TableChange change, TableStructure after, Delivery delivery) {
        endStep();
        if (migration == null) {
            migration = new RowMigration(structure);
        }
        migration.add(change, structure, after);
        history.sawChange(change, after, delivery);
        keyOrder = structure.key().equals(after.key()) ? keyOrder : newKeyOrder();
        structure = after;
    }

    /** Ends a statement's changes. A state converts its rows, and a sink does that itself. */
    void endRestructure() {
        RowMigration ended = migration;
        if (ended != null) {
            migration = null;
            schema = structure.toSchema();
            defaults = RowImages.defaults(structure, schema);
            projections.clear();
            indexes.clear();
            lastDelete = null;
            FoldedRows old = rows;
            rows = newRows();
            old.forEach((row, delivery) -> rows.carryOver(ended.apply(row, schema), delivery));
        }
    }

    List<RowImage> liveRows() {
        seen.checkSkippedOnlyReplays(structure.table());
        List<RowImage> live = new ArrayList<>();
        rows.forEach((row, delivery) -> live.add(row));
        return live;
    }
}
