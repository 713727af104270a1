package io.changewire.jdbc;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.table.LogOrder;
import io.changewire.tables.FoldException;
import io.changewire.tables.NetChange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Decides what happens when a change needs a row or a cell that neither the events nor the target have. */
final class Gaps {
    private final boolean accepts;
    private final Consumer<String> notices;
    private final Set<TableId> reported = new HashSet<>();
    private final Map<TableId, RowSchema> lastSchemas = new HashMap<>();
    private Source last = Source.UNKNOWN;
    private long latestMillis;
    private long committedMillis;
    private boolean wentBack;

    /** {@code committedMillis} is the time of the latest event in the target. */
    Gaps(boolean accepts, long committedMillis, Consumer<String> notices) {
        this.accepts = accepts;
        this.committedMillis = committedMillis;
        latestMillis = committedMillis;
        this.notices = notices;
    }

    void note(ChangeEvent event) {
        if (event instanceof RowChange change) {
            wentBack |= LogOrder.compare(change.source(), last) < 0;
            last = change.source();
            latestMillis = Math.max(latestMillis, LogOrder.millis(last));
            lastSchemas.put(change.table(), change.schema());
        }
    }

    long latestMillis() {
        return latestMillis;
    }

    void committed() {
        committedMillis = latestMillis;
        wentBack = false;
    }

    boolean accepts() {
        return accepts;
    }

    /** Only MySQL's producers leave a column out of a row's schema while the table has it. MySQL has no schema names. */
    boolean isDropped(TableId table, String column) {
        RowSchema schema = lastSchemas.get(table);
        return !table.schema().isEmpty() && schema != null && schema.indexOf(column) < 0;
    }

    /** Whether the source shows a column to be nullable and to have no default, so that adding it left NULL in each row. */
    boolean isNullByDefault(TableId table, String column) {
        RowSchema schema = lastSchemas.get(table);
        return schema != null && CellSchema.of(schema).nullByDefault().contains(column);
    }

    /** A producer that replays its log sends changes of rows that later changes have deleted or moved. */
    void missingRow(TableId table, NetChange change, String problem, String cure) {
        long millis = LogOrder.millis(change.source());
        if (!accepts && !wentBack && (millis == 0 || millis > committedMillis)) {
            throw new FoldException(table, problem, cure);
        }
        if (reported.add(table)) {
            notices.accept(
                    "passed over a change of a row that the copy of " + table + " does not have, as in a replay");
        }
    }
}
