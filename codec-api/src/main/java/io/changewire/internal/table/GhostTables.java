package io.changewire.internal.table;

import io.changewire.TableId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names that gh-ost and pt-online-schema-change use. Each fills an altered copy of a table, the ghost, and then
 * renames the table away and the ghost to its name.
 */
public final class GhostTables {
    // pt-online-schema-change adds underscores until a name is free, and gh-ost can add a time to the old table's.
    private static final Pattern GHOST = Pattern.compile("(?s)_(.+)_gho|_+(.+)_new");

    private GhostTables() {}

    /** The table that a ghost will replace. Any other table is itself. */
    public static TableId originalOf(TableId table) {
        Matcher ghost = GHOST.matcher(table.name());
        return ghost.matches()
                ? new TableId(table.database(), table.schema(), ghost.group(ghost.group(1) != null ? 1 : 2))
                : table;
    }

    /** Whether a swap renames {@code original} to this name. */
    public static boolean isRetired(TableId table, TableId original) {
        return table.database().equals(original.database())
                && table.name().matches("_+" + Pattern.quote(original.name()) + "(_\\d{14})?_(del|old)");
    }
}
