package io.changewire.examples.kafka;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowKey;
import io.changewire.Statement;
import io.changewire.Truncate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sink that keeps a copy of one table. It writes rows by key and never adds to what is there, so applying a stretch of
 * the log again leaves the same copy.
 */
public final class Replica {
    private final Map<RowKey, Map<String, @Nullable Object>> rows = new HashMap<>();

    public synchronized void apply(ChangeEvent event) {
        if (event instanceof RowChange change) {
            change.splitKeyChange().forEach(this::write);
        } else if (event instanceof Truncate) {
            rows.clear();
        } else if (event instanceof Statement statement && statement.rowsMissing()) {
            throw new IllegalStateException("The log lacks a statement's rows; set binlog_format=ROW");
        }
    }

    private void write(RowChange change) {
        RowKey key = change.key();
        if (key.isEmpty()) {
            throw new IllegalStateException(change.table() + " has no known key");
        }
        if (change.operation() == Operation.DELETE) {
            rows.remove(key);
        } else {
            rows.computeIfAbsent(key, absent -> key.toMap()).putAll(change.row().toMap());
        }
    }

    public synchronized List<Map<String, @Nullable Object>> rows() {
        return rows.values().stream()
                .<Map<String, @Nullable Object>>map(LinkedHashMap::new)
                .toList();
    }
}
