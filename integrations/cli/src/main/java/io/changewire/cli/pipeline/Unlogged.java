package io.changewire.cli.pipeline;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Text;
import io.changewire.internal.table.Producers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the user once why an old row lacks columns. By default PostgreSQL logs only its key. */
final class Unlogged {
    private final Console console;
    private boolean hasTold;

    Unlogged(Console console) {
        this.console = console;
    }

    /** The first table whose old row lacks columns. MySQL has no schemas, and its minimal images have another cure. */
    static @Nullable TableId firstIn(List<ChangeEvent> events) {
        for (ChangeEvent event : events) {
            if (event instanceof RowChange change && !Producers.isMySql(change.table()) && lacks(change.before())) {
                return change.table();
            }
        }
        return null;
    }

    private static boolean lacks(@Nullable RowImage row) {
        if (row == null) {
            return false;
        }
        for (int column = 0; column < row.size(); column++) {
            if (!row.isPresent(column)) {
                return true;
            }
        }
        return row.size() == 0;
    }

    void tell(@Nullable TableId table) {
        if (table != null && !hasTold) {
            hasTold = true;
            console.report("some columns of old rows are absent, first in " + Text.name(table)
                    + ", since the messages do not show that the database logged them; name a table's key in the"
                    + " option table-keys, and tables with REPLICA IDENTITY FULL in full-row-tables");
        }
    }
}
