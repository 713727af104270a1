package io.changewire.flink.table;

import org.apache.flink.table.connector.ChangelogMode;

/** The values of the option {@code changelog-mode}. */
enum Mode {
    /** An update retracts the old row and adds the new one. */
    ALL,
    /** An update replaces the row of its key, so it does no harm when it comes twice. */
    UPSERT,
    /** Every change is one more row. */
    APPEND;

    ChangelogMode toFlink() {
        return switch (this) {
            case ALL -> ChangelogMode.all();
            case UPSERT -> ChangelogMode.upsert();
            case APPEND -> ChangelogMode.insertOnly();
        };
    }
}
