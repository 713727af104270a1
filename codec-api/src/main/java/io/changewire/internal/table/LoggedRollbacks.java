package io.changewire.internal.table;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.Statement;
import io.changewire.TransactionMark;
import io.changewire.internal.mysql.SqlWords;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ROLLBACK statements that take back rows. MySQL leaves rolled-back rows out of its log, unless the transaction
 * also changed a table that cannot roll back, such as a MyISAM table. Then it logs the rows, and the statement after them.
 */
public final class LoggedRollbacks {
    /** The cause, for an error. */
    public static final String PROBLEM =
            "a transaction that also changed a table without transactions was rolled back after its rows were sent";

    /** Null until the first row. Until then the transaction's rows may have gone to another reader, or an earlier run. */
    private @Nullable Source lastRow;

    private boolean hasEnded;
    private String savepointAfterRow = "";

    public LoggedRollbacks() {}

    /** Whether an event is such a statement, with or without rows. */
    public static boolean isRollback(ChangeEvent event) {
        return event instanceof SchemaChange change && new SqlWords(change.sql()).isAt("rollback");
    }

    /** Takes each event in order, and tells whether it may take back a row. */
    public boolean undoesRows(ChangeEvent event) {
        if (event instanceof RowChange) {
            lastRow = event.source();
            hasEnded = false;
            savepointAfterRow = "";
        } else if (event instanceof TransactionMark) {
            hasEnded = true;
        } else if (event instanceof Statement statement) {
            SqlWords words = new SqlWords(statement.sql());
            savepointAfterRow = words.take("savepoint") ? words.name() : savepointAfterRow;
        } else if (event instanceof SchemaChange change) {
            SqlWords words = new SqlWords(change.sql());
            return words.take("rollback") && mayHaveRows(words.take("to") ? words.name() : "", event.source());
        }
        return false;
    }

    /** False from a transaction mark to the next row. A transaction can have begun before the first event. */
    public boolean mayBeAmongRows() {
        return !hasEnded;
    }

    private boolean mayHaveRows(String savepoint, Source rollback) {
        if (lastRow == null) {
            return true;
        }
        boolean isAnotherTransaction = hasEnded
                || (lastRow.gtid().isPresent()
                        && rollback.gtid().isPresent()
                        && !lastRow.gtid().equals(rollback.gtid()));
        return !isAnotherTransaction && (savepoint.isEmpty() || !savepoint.equals(savepointAfterRow));
    }
}
