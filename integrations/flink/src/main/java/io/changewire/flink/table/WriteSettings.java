package io.changewire.flink;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** The checked options of a table that is written. */
record WriteSettings(
        String format, Map<String, String> options, Mode mode, String database, String table, List<String> primaryKey)
        implements Serializable {
    WriteSettings {
        primaryKey = List.copyOf(primaryKey);
    }

    /** Without the options, which can be secret. */
    @Override
    public String toString() {
        return format;
    }
}
