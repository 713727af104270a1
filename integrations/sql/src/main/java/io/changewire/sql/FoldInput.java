package io.changewire.sql;

import io.changewire.ChangeEvent;
import io.changewire.Heartbeat;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.Statement;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** What an engine must send to the task that folds a table's events. An instance is for one thread. */
public final class FoldInput {
    private static final int MAX_SCHEMAS = 1 << 12;

    private final IdentityHashMap<RowSchema, Map<String, String>> extras = new IdentityHashMap<>();

    public FoldInput() {}

    /** Whether an event other than a row can change a table. */
    public static boolean isStatement(ChangeEvent event) {
        return event instanceof SchemaChange
                || event instanceof Truncate
                || (event instanceof Statement statement && statement.rowsMissing())
                || (event instanceof TransactionMark mark && mark.type() == TransactionMark.Type.ROLLBACK);
    }

    /** One number for a topic and a partition of it. */
    public static int partition(String topic, int partition) {
        // Topics whose names differ by one digit have hash codes that differ by little.
        return topic.hashCode() * 0x9E3779B9 + partition;
    }

    /** Whether a change is an update that gives its row another key. */
    public static boolean changesKey(RowChange change, List<String> key) {
        RowImage before = change.operation() == Operation.UPDATE ? change.before() : null;
        for (int at = 0; before != null && at < key.size(); at++) {
            int column = change.schema().indexOf(key.get(at));
            if (column >= 0 && before.isPresent(column) && change.row().isPresent(column) && change.isChanged(column)) {
                return true;
            }
        }
        return false;
    }

    /** An event that keeps a source's place in the log in saved state. Extras can hold a row's values. */
    public static ChangeEvent placeOf(Source source) {
        return new Heartbeat(source.toBuilder().extras(Map.of()).gtid(null).build());
    }

    /**
     * The change with only the extras that the fold reads, since extras cost more to build than the row. That is the
     * connector's name, unless the table has no key: then extras tell a replay or a second snapshot from equal rows.
     */
    public RowChange withoutExtras(RowChange change) {
        if (change.keyColumns().isEmpty()
                && (change.isSnapshot() || change.source().position().isEmpty())) {
            return change;
        }
        if (extras.size() > MAX_SCHEMAS) {
            extras.clear();
        }
        Map<String, String> kept = extras.computeIfAbsent(change.schema(), unused -> {
            String connector = change.source().extras().get("connector");
            return connector == null ? Map.of() : Map.of("connector", connector);
        });
        Source source = change.source().toBuilder().lazyExtras(() -> kept).build();
        return change.toBuilder().source(source).build();
    }
}
