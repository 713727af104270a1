package io.changewire.flink;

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
 */
record ReadSettings(
        EventSettings events,
        Mode mode,
        List<String> primaryKey,
        DeclaredColumns.Missing missingColumns,
        boolean ignoreMissingBefore,
        Map<String, String> guardOptions,
        @Nullable String framing)
        implements Serializable {
    ReadSettings {
        primaryKey = List.copyOf(primaryKey);
    }
}
