package io.changewire.tables;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.internal.table.LoggedRollbacks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stops at a rollback of rows that were sent, which no event takes back. MySQL logs an XA transaction when it is prepared.
 * A rollback passes if the events around it show that it had no rows, which they do only in the order of the log.
 */
final class Rollbacks {
    private static final int CAPACITY = 1 << 10;
    private static final String OUT_OF_ORDER =
            "a transaction was rolled back, and rows that may be its own arrived out of order through another partition";

    /** The ids of the prepared transactions that had no row, as when a filter left their tables out. */
    private final Map<String, Boolean> empty = new RecentMap<>(CAPACITY);

    private final LoggedRollbacks logged = new LoggedRollbacks();
    private final Tables fold;

    /** The event that is furthest on in the log. */
    private @Nullable Delivery latest;

    /** Whether an event has come late since the last row that did not. */
    private boolean isOutOfOrder;

    /** The last rollback that was taken to have no rows. */
    private @Nullable Delivery passed;

    Rollbacks(Tables fold) {
        this.fold = fold;
    }

    void check(ChangeEvent event, Delivery delivery) {
        boolean isLate = latest != null && latest.overtook(delivery);
        latest = isLate ? latest : delivery;
        isOutOfOrder = isLate || (isOutOfOrder && !(event instanceof RowChange));
        if (isLate && event instanceof RowChange) {
            // It can belong to any prepared transaction.
            empty.clear();
            if (passed != null && passed.overtook(delivery)) {
                stopIfRowsWereSent(OUT_OF_ORDER, delivery);
            }
        }
        boolean mayHaveRows = logged.mayBeAmongRows() || isOutOfOrder;
        if (logged.undoesRows(event)) {
            stopIfRowsWereSent(LoggedRollbacks.PROBLEM, delivery);
        } else if (LoggedRollbacks.isRollback(event)) {
            if (isOutOfOrder) {
                stopIfRowsWereSent(OUT_OF_ORDER, delivery);
            }
            pass(delivery);
        } else if (event instanceof TransactionMark mark) {
            if (mark.type() == TransactionMark.Type.PREPARE && !mark.id().isEmpty()) {
                empty.compute(mark.id(), (id, known) -> mayHaveRows ? null : true);
            } else if (mark.type() == TransactionMark.Type.ROLLBACK) {
                if (!empty.containsKey(mark.id())) {
                    stopIfRowsWereSent("an XA transaction was rolled back after its rows were sent", delivery);
                }
                pass(delivery);
            }
        }
    }

    private void pass(Delivery rollback) {
        passed = rollback;
        if (rollback.partition() != Delivery.ONLY_PARTITION) {
            fold.noteUnsaved(TableId.UNKNOWN);
        }
    }

    void write(DataOutput out) throws IOException {
        Delivery.write(passed, out);
    }

    /** A fold can be restored from the parts of several. */
    void read(DataInput in) throws IOException {
        Delivery saved = Delivery.read(in);
        if (saved != null) {
            passed = passed == null ? saved : passed.later(saved);
            latest = passed;
        }
    }

    private void stopIfRowsWereSent(String problem, Delivery delivery) {
        // The rows can be in another partition, which is behind or has another reader.
        if (delivery.partition() != Delivery.ONLY_PARTITION
                || fold.known.all().stream().anyMatch(Table::mayHaveRows)) {
            throw new FoldException(TableId.UNKNOWN, problem, "start again from a snapshot taken after the rollback");
        }
    }
}
