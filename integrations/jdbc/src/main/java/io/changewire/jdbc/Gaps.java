package io.changewire.jdbc;

import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.table.LogOrder;
import io.changewire.internal.table.Producers;
import io.changewire.tables.FoldException;
import io.changewire.tables.NetChange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides what happens when a change needs a row or a cell that neither the events nor the target have. */
final class Gaps {
    final boolean accepts;
    final AssumedNulls nulls;
    private final Consumer<String> notices;
    private final Set<TableId> reported = new HashSet<>();
    private final Map<TableId, RowSchema> lastSchemas = new HashMap<>();
    private Source last = Source.UNKNOWN;
    private long latestMillis;
    private long committedMillis;
    private boolean wentBack;

    /** {@code committedMillis} is the time of the latest event in the target. */
    Gaps(boolean accepts, long committedMillis, AssumedNulls nulls, Consumer<String> notices) {
        this.nulls = nulls;
        this.accepts = accepts;
        this.committedMillis = committedMillis;
        latestMillis = committedMillis;
        this.notices = notices;
    }

    void note(RowChange change) {
        wentBack |= LogOrder.compare(change.source(), last) < 0;
        last = change.source();
        latestMillis = Math.max(latestMillis, LogOrder.millis(last));
        lastSchemas.put(change.table(), change.schema());
        nulls.note(change);
    }

    @Nullable
    RowSchema lastSchema(TableId table) {
        return lastSchemas.get(table);
    }

    long latestMillis() {
        return latestMillis;
    }

    void committed() {
        committedMillis = latestMillis;
        wentBack = false;
        nulls.committed();
    }

    /** Only MySQL's producers leave a column out of a row's schema while the table has it. MySQL has no schema names. */
    boolean isDropped(TableId table, String column) {
        RowSchema schema = lastSchemas.get(table);
        return !Producers.isMySql(table) && schema != null && schema.indexOf(column) < 0;
    }

    /** Whether a change need not agree with the target. A replayed one is about a row that later changes have altered. */
    boolean excuses(Source source) {
        long millis = LogOrder.millis(source);
        return accepts || wentBack || (millis != 0 && millis <= committedMillis);
    }

    void missingRow(TableId table, NetChange change, String problem, String cure) {
        if (!excuses(change.source())) {
            throw new FoldException(table, problem, cure);
        }
        // A replay can have deleted the only whole copy of a row that has moved.
        if (change.kind() == NetChange.Kind.MOVE && !accepts) {
            throw new FoldException(
                    table,
                    problem,
                    "if the producer has replayed this change of key, go on from a message after the replay; otherwise "
                            + cure);
        }
        if (reported.add(table)) {
            notices.accept(
                    "passed over a change of a row that the copy of " + table + " does not have, as in a replay");
        }
    }
}
