package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.Column;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.internal.table.LogOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One table in a fold: its structure, how each schema's rows are laid out in it, and its folded rows. */
final class Table {
    // Minimal images can have a schema for each set of columns.
    private static final int MAX_PROJECTIONS = 64;

    private final Tables.Use use;
    private final Consumer<Step> steps;
    private final Map<RowSchema, Projection> projections = new IdentityHashMap<>();
    private TableStructure structure;
    private RowSchema schema;
    private RowImage defaults;
    private RowSet rows;

    /** The columns of the last row that looked whole, by which a derived table tells a rename. */
    private List<String> lastShape = List.of();

    private @Nullable RowSchema lastShapeSchema;
    private @Nullable Stamp lastTruncate;
    private @Nullable Stamp lastRow;

    /** For each partition, its last row that a TRUNCATE could not spare: one that was drained, or has no key. */
    private final Map<Integer, Stamp> committed = new HashMap<>();

    private final Map<Integer, Stamp> latest = new HashMap<>();

    // Debezium sends a change of key as this delete and an insert at the same position.
    private @Nullable RowImage lastDeleted;

    Table(TableStructure structure, Tables.Use use, Consumer<Step> steps) {
        this.use = use;
        this.steps = steps;
        this.structure = structure;
        schema = structure.toSchema();
        defaults = Rows.defaults(structure, schema);
        rows = newRows();
    }

    TableStructure structure() {
        return structure;
    }

    List<String> lastShape() {
        return lastShape;
    }

    void setLastShape(List<String> names) {
        lastShape = names;
    }

    private RowSet newRows() {
        return structure.key().isEmpty()
                ? new KeylessRows(structure, schema, use)
                : new KeyedRows(structure, schema, use, this::endStep);
    }

    /** Whether the structure is known to hold this schema's rows. */
    boolean fits(RowSchema rowSchema) {
        return projections.containsKey(rowSchema);
    }

    void admit(RowSchema rowSchema) {
        if (projections.size() >= MAX_PROJECTIONS) {
            projections.clear();
        }
        projections.put(rowSchema, new Projection(rowSchema, structure, schema));
    }

    /** Whether a TRUNCATE that came through another partition has removed what this event wrote. */
    boolean wasTruncatedAfter(Stamp stamp) {
        return lastTruncate != null && lastTruncate.overtook(stamp);
    }

    void add(RowChange change, Stamp stamp) {
        Projection projection = requireNonNull(projections.get(change.schema()));
        RowImage row = projection.apply(change.row());
        RowImage deleted = lastDeleted;
        lastDeleted = null;
        switch (change.operation()) {
            case INSERT -> {
                if (deleted != null && rows instanceof KeyedRows keyed && completesDelete(change)) {
                    keyed.completeMove(deleted, row, stamp);
                } else {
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
                        stamp);
            }
            case DELETE -> {
                checkIdentifies(change.row());
                rows.delete(row, stamp);
                lastDeleted = row;
            }
        }
        noteShape(change);
        if (lastRow != null && lastRow.partition() != stamp.partition()) {
            latest.put(lastRow.partition(), lastRow);
        }
        lastRow = stamp;
    }

    /** Without a key, only the whole old row tells which row a change is about. */
    private void checkIdentifies(@Nullable RowImage before) {
        if (rows instanceof KeylessRows keyless && before != null) {
            boolean lacksColumns = before.size() < (structure.declared() ? schema.size() : lastShape.size());
            if (lacksColumns || !Rows.isWhole(before)) {
                throw keyless.unidentified();
            }
        }
    }

    private boolean completesDelete(RowChange insert) {
        return !Rows.isWhole(insert.row())
                && lastRow != null
                && insert.source().position().isPresent()
                && insert.source().position().equals(lastRow.source().position());
    }

    @SuppressWarnings("ReferenceEquality") // A decoder gives rows of one layout the same schema.
    private void noteShape(RowChange change) {
        if (change.schema() == lastShapeSchema || structure.declared()) {
            return;
        }
        RowImage before = change.before();
        // Only MySQL's producers leave the columns that were not logged out of the schema.
        boolean looksWhole = change.operation() == Operation.INSERT
                || (change.operation() == Operation.UPDATE
                        && (!change.table().schema().isEmpty()
                                || (before != null
                                        && before.size() > structure.key().size()
                                        && Rows.isWhole(before))));
        if (looksWhole) {
            lastShapeSchema = change.schema();
            lastShape = change.schema().columns().stream().map(Column::name).toList();
        }
    }

    /** Hands the net changes so far on as a step. */
    void endStep() {
        if (use == Tables.Use.BATCHES) {
            lastDeleted = null;
            committed.putAll(latestOfEachPartition());
            List<NetChange> changes = rows.drain();
            if (!changes.isEmpty()) {
                steps.accept(new Step.Rows(structure, Collections.unmodifiableList(changes)));
            }
        }
    }

    private Map<Integer, Stamp> latestOfEachPartition() {
        if (lastRow != null) {
            latest.put(lastRow.partition(), lastRow);
        }
        return latest;
    }

    /** Empties the table. False if this is another partition's copy of a TRUNCATE, or an older one. */
    boolean truncate(Stamp stamp) {
        Stamp last = lastTruncate;
        if (last != null
                && last.partition() != stamp.partition()
                && stamp.source().position().isPresent()
                && LogOrder.compare(stamp.source(), last.source()) <= 0) {
            return false;
        }
        for (Stamp row : (rows instanceof KeylessRows ? latestOfEachPartition() : committed).values()) {
            if (row.overtook(stamp)) {
                throw new FoldException(
                        structure.table(),
                        "a TRUNCATE arrived after later rows, which came through another partition and were written",
                        "send each table to one partition, or read the input again in one batch");
            }
        }
        rows.truncate(stamp);
        lastTruncate = stamp;
        lastDeleted = null;
        return true;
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
        lastDeleted = null;
        lastShapeSchema = null;
        lastShape = lastShape.stream().filter(name -> after.indexOf(name) >= 0).toList();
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
