package io.changewire.jdbc;

import io.changewire.ChangeEvent;
import io.changewire.Heartbeat;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.TransactionMark;
import io.changewire.internal.table.Producers;
import io.changewire.tables.Cascade;
import io.changewire.tables.Fold;
import io.changewire.tables.Step;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableStructure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Folds events into steps. Net changes can break a constraint that the source never did, so in a table that
 * {@linkplain TargetTable#needsOrder needs order} a step holds only one change, or a run of inserts.
 */
final class Batch {
    /** The lane of a file, or of events that come without an offset. */
    static final int NO_LANE = -1;

    private final Fold fold;
    private List<Step> steps = new ArrayList<>();
    private boolean hasForeignKeys;
    private boolean awaitsInsert;

    /** The change that began the open step of a table that needs order. */
    private @Nullable RowChange ordered;

    Batch(Fold fold) {
        this.fold = fold;
        hasForeignKeys = !fold.foreignKeys().isEmpty();
    }

    /** {@code lane} is the fold's number for the event's partition. */
    void add(ChangeEvent event, int lane, boolean needsOrder) {
        if (ordered != null && !joins(ordered, event)) {
            endOrderedStep(ordered);
        }
        if (lane == NO_LANE) {
            fold.add(event);
        } else {
            fold.add(event, lane);
        }
        if (ordered == null && needsOrder) {
            ordered = (RowChange) event;
        }
        hasForeignKeys = hasForeignKeys
                || (event instanceof SchemaChange && !fold.foreignKeys().isEmpty());
        // MySQL logs the whole row of a change of key.
        awaitsInsert = fold.awaitsInsert() && (hasForeignKeys || needsOrder || !Producers.isMySql(event.table()));
    }

    private boolean joins(RowChange first, ChangeEvent event) {
        if (!(event instanceof RowChange next)) {
            return event instanceof Heartbeat || event instanceof TransactionMark;
        }
        boolean completesMove = awaitsInsert
                && next.source().position().isPresent()
                && next.source().position().equals(first.source().position())
                && next.rowIndex() == first.rowIndex();
        return next.operation() == Operation.INSERT
                && next.table().equals(first.table())
                && (first.operation() == Operation.INSERT || completesMove);
    }

    /** Puts a change's cascade just before its own rows, as {@link CascadeWriter} needs. */
    private void endOrderedStep(RowChange change) {
        List<Step> own = new ArrayList<>();
        for (Step step : fold.drain()) {
            if (step instanceof Step.Restructure || !step.table().equals(change.table())) {
                steps.add(step);
            } else {
                own.add(step instanceof Cascade ? 0 : own.size(), step);
            }
        }
        steps.addAll(own);
        ordered = null;
    }

    /** Tells the fold of a table that the target has, before its first row. */
    void seed(TableStructure structure) {
        fold.seed(structure);
        steps.add(new Step.Restructure(new TableChange.CreateTable(structure), null, structure));
    }

    /** The steps for the events since the last call. */
    List<Step> drain() {
        if (ordered != null) {
            endOrderedStep(ordered);
        }
        List<Step> drained = steps;
        drained.addAll(fold.drain());
        steps = new ArrayList<>();
        awaitsInsert = false;
        return drained;
    }

    /** Whether the last event is a delete that must not be written without the insert that may follow it. */
    boolean awaitsInsert() {
        return awaitsInsert;
    }
}
