package io.changewire.tables;

import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table in a fold: its structure, how each schema's rows are laid out in it, and its folded rows. */
final class Table {
    // Minimal images can have a schema for each set of columns.
    private static final int MAX_PROJECTIONS = 64;

    private final Tables fold;
    private final TableHistory history;
    private final PartitionOrder order = new PartitionOrder();
    private final IdentityHashMap<RowSchema, Projection> projections = new IdentityHashMap<>();
    private TableStructure structure;
    private RowSchema schema;
    private RowImage defaults;
    private KeyOrder keyOrder;
    private boolean hasGivenDefaults;
    private RowSet rows;
    private final SeenRows.OfTable seen;

    // Debezium sends a change of key as this delete and an insert at the same position.
    private @Nullable RowChange lastDelete;

    Table(TableStructure structure, TableHistory history, Tables fold) {
        this.fold = fold;
        this.history = history;
        this.structure = structure;
        schema = structure.toSchema();
        defaults = Rows.defaults(structure, schema);
        keyOrder = fold.newKeyOrder();
        rows = newRows();
        seen = fold.newSeenRows();
    }

    TableStructure structure() {
        return structure;
    }

    TableHistory history() {
        return history;
    }

    PartitionOrder order() {
        return order;
    }

    /** Whether an insert has omitted a column. */
    boolean hasGivenDefaults() {
        return hasGivenDefaults;
    }

    private RowSet newRows() {
        return structure.key().isEmpty()
                ? new KeylessRows(structure, schema, fold.use(), history.isWhole(), this::endStep)
                : new KeyedRows(structure, schema, fold.use(), keyOrder, this::endStep);
    }

    /** Whether the structure is known to hold this schema's rows. */
    boolean fits(RowSchema rowSchema) {
        return projections.containsKey(rowSchema);
    }

    void add(RowChange change, Stamp stamp) {
        if (rows instanceof KeylessRows && seen.isReplay(change, stamp)) {
            return;
        }
        Projection projection = projection(change.schema());
        RowImage row = projection.apply(change.row());
        RowChange deleted = lastDelete;
        lastDelete = null;
        switch (change.operation()) {
            case INSERT -> {
                if (deleted != null && rows instanceof KeyedRows keyed && completes(deleted, change)) {
                    keyed.completeMove(projection(deleted.schema()).apply(deleted.row()), row, stamp);
                } else {
                    hasGivenDefaults |= !Rows.isWhole(row);
                    rows.insert(Rows.over(row, defaults, schema), stamp);
                }
            }
            case UPDATE -> {
                RowImage before = change.before();
                checkIdentifies(before);
                boolean replaces =
                        change.schema().hasWholeRows() && !Rows.isWhole(row) && Derivation.isDocument(change);
                rows.update(
                        before == null ? null : projection.apply(before),
                        replaces ? Rows.over(row, defaults, schema) : row,
                        before != null && !structure.declared() && !TableHistory.looksWhole(change, structure),
                        stamp);
            }
            case DELETE -> {
                checkIdentifies(change.row());
                rows.delete(row, stamp);
                lastDelete = change;
            }
        }
        history.sawRow(change, structure);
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
            boolean lacksColumns = before.size()
                    < (structure.declared()
                            ? schema.size()
                            : history.lastShape().size());
            if (lacksColumns || !Rows.isWhole(before)) {
                throw keyless.unidentified();
            }
        }
    }

    private static boolean completes(RowChange delete, RowChange insert) {
        return !Rows.isWhole(insert.row())
                && insert.source().position().isPresent()
                && insert.source().position().equals(delete.source().position());
    }

    /** Hands the net changes so far on as a step. */
    void endStep() {
        if (fold.use() == Tables.Use.BATCHES) {
            lastDelete = null;
            List<NetChange> changes = rows.drain();
            if (!changes.isEmpty()) {
                order.sawDrain();
                fold.emit(new Step.Rows(structure, Collections.unmodifiableList(changes)));
            }
        }
    }

    /** Whether a TRUNCATE has had its effect already. */
    boolean hasSeenTruncate(Stamp stamp) {
        return order.hasSeenTruncate(stamp) || (rows instanceof KeylessRows && seen.isReplayedTruncate(stamp));
    }

    void truncate(Stamp stamp) {
        rows.truncate(stamp);
        order.sawTruncate(stamp);
        lastDelete = null;
    }

    /** Takes the table to its next structure. A state converts its rows, and a sink does that itself. */
    void restructure(TableChange change, TableStructure after) {
        endStep();
        TableStructure before = structure;
        RowSet old = rows;
        structure = after;
        schema = after.toSchema();
        defaults = Rows.defaults(after, schema);
        projections.clear();
        lastDelete = null;
        history.sawChange(change, after);
        keyOrder = before.key().equals(after.key()) ? keyOrder : fold.newKeyOrder();
        rows = newRows();
        Migration migration = new Migration(change, before, after);
        old.forEach((row, stamp) -> rows.insert(migration.apply(row), stamp));
    }

    List<RowImage> liveRows() {
        List<RowImage> live = new ArrayList<>();
        rows.forEach((row, stamp) -> live.add(row));
        return live;
    }
}
