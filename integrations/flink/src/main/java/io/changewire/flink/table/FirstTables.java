package io.changewire.flink.table;

import io.changewire.TableId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** The first table of each source that this JVM has read, so that a parallel or a restarted task notices a second one too. */
final class FirstTables {
    private static final int MAX_SOURCES = 4096;

    // The oldest first.
    private static final Map<UUID, TableId> BY_SOURCE = new LinkedHashMap<>();

    private FirstTables() {}

    /** The source's first table, which is this one if it had none. */
    static synchronized TableId claim(UUID source, TableId table) {
        TableId first = BY_SOURCE.computeIfAbsent(source, unused -> table);
        if (BY_SOURCE.size() > MAX_SOURCES) {
            BY_SOURCE.remove(BY_SOURCE.keySet().iterator().next());
        }
        return first;
    }
}
