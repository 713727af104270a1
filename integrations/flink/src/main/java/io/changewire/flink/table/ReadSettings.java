package io.changewire.flink.table;

import io.changewire.flink.task.EventSettings;
import io.changewire.sql.DeclaredColumns;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The checked options of a table that is read.
 *
 * @param primaryKey the columns of the key that the Flink table declares, which need not be the database's
 * @param guardOptions those of {@link io.changewire.sql.ChangelogGuard}
 * @param framing the id of the framing that the user named for files
 * @param orderedPath the path of a table on {@code filesystem}, unless the order of its files is ignored
 */
record ReadSettings(
        EventSettings events,
        Mode mode,
        List<String> primaryKey,
        DeclaredColumns.Missing missingColumns,
        boolean ignoreMissingBefore,
        Map<String, String> guardOptions,
        @Nullable String framing,
        @Nullable String orderedPath)
        implements Serializable {
    ReadSettings {
        primaryKey = List.copyOf(primaryKey);
    }
}
