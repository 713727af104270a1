package io.changewire.examples.kafka;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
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
            write(change);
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
        // What a minimal image leaves out stays as it was, also when the row moves to a new key.
        Map<String, @Nullable Object> stored = rows.remove(oldKey(change));
        if (change.operation() != Operation.DELETE) {
            Map<String, @Nullable Object> row = stored != null ? stored : rows.getOrDefault(key, new HashMap<>());
            row.putAll(change.row().toMap());
            rows.put(key, row);
        }
    }

    private static RowKey oldKey(RowChange change) {
        RowImage before = change.before();
        Map<String, @Nullable Object> values = change.key().toMap();
        values.replaceAll((name, value) -> before != null && before.isPresent(name) ? before.get(name) : value);
        return RowKey.of(values);
    }

    public synchronized List<Map<String, @Nullable Object>> rows() {
        return rows.values().stream()
                .<Map<String, @Nullable Object>>map(LinkedHashMap::new)
                .toList();
    }
}
