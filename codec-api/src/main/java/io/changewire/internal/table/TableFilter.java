package io.changewire.internal.table;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.internal.cache.BoundedCache;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code include-tables} and {@code exclude-tables}. {@link Codecs} applies it to every decoder's events;
 * a decoder asks it only to save itself reading rows. Safe to share between threads.
 */
public final class TableFilter {
    private static final Pattern EXCHANGES_ROWS = Pattern.compile("(?i)\\b(exchange|convert)\\s+(partition|table)\\b");
    private static final int MAX_BYTES = 2 << 20;

    private final @Nullable Pattern include;
    private final @Nullable Pattern exclude;
    private final BoundedCache<TableId, Boolean> verdicts = BoundedCache.byValue(
            MAX_BYTES, (table, verdict) -> 256 + 2L * table.toString().length());

    private TableFilter(@Nullable Pattern include, @Nullable Pattern exclude) {
        this.include = include;
        this.exclude = exclude;
    }

    public static TableFilter of(Options options) {
        return new TableFilter(
                options.find(Options.INCLUDE_TABLES).orElse(null),
                options.find(Options.EXCLUDE_TABLES).orElse(null));
    }

    /** The filter of these patterns, each null where its option is not set. */
    public static TableFilter of(@Nullable Pattern include, @Nullable Pattern exclude) {
        return new TableFilter(include, exclude);
    }

    /** Whether the table's rows are wanted. A table without a name might be a wanted one, so it is kept. */
    public boolean keeps(TableId table) {
        if (keepsAll() || table.name().isEmpty()) {
            return true;
        }
        Boolean known = verdicts.find(table);
        return known != null
                ? known
                : verdicts.put(table, (include == null || matches(include, table)) && !excludes(table));
    }

    /** Whether the event is wanted, or may concern a wanted table that it does not name. */
    public boolean keeps(ChangeEvent event) {
        if (keepsAll()) {
            return true;
        }
        if (event instanceof RowChange change) {
            return keeps(change.table());
        }
        if (event instanceof Truncate truncate) {
            return mayKeep(truncate.table());
        }
        if (event instanceof SchemaChange change) {
            return change.type() == SchemaChange.Type.DROP
                    || change.type() == SchemaChange.Type.RENAME
                    || change.type() == SchemaChange.Type.OTHER
                    || mayKeep(change.table())
                    // An online schema change alters a wanted table through its ghost.
                    || (!excludes(change.table()) && mayKeep(GhostTables.originalOf(change.table())))
                    || EXCHANGES_ROWS.matcher(change.sql()).find();
        }
        if (event instanceof Statement statement) {
            // Text that only accompanies rows holds their values, so it goes unless it is surely a wanted table's.
            return statement.rowsMissing() || (isFullyNamed(statement.table()) && keeps(statement.table()));
        }
        return true;
    }

    /** The events that it {@link #keeps(ChangeEvent) keeps}, without the SQL text of tables that are not wanted. */
    public List<ChangeEvent> apply(List<ChangeEvent> events) {
        if (keepsAll()) {
            return events;
        }
        TextScreen screen = new TextScreen(this);
        List<ChangeEvent> kept = new ArrayList<>(events.size());
        for (ChangeEvent event : events) {
            if (keeps(event)) {
                kept.add(screen.apply(event));
            }
        }
        return Collections.unmodifiableList(kept);
    }

    /** An online schema change copies an excluded table's rows into its ghost, so that is excluded too. */
    boolean excludes(TableId table) {
        return exclude != null && (matches(exclude, table) || matches(exclude, GhostTables.originalOf(table)));
    }

    private boolean keepsAll() {
        return include == null && exclude == null;
    }

    private boolean mayKeep(TableId table) {
        return !isFullyNamed(table) || keeps(table);
    }

    static boolean isFullyNamed(TableId table) {
        return !table.database().isEmpty() && !table.name().isEmpty();
    }

    // The second spelling is also the bare name of a table without a database. The third is that of Debezium's filters.
    private static boolean matches(Pattern pattern, TableId table) {
        return pattern.matcher(table.database() + "." + table.name()).matches()
                || pattern.matcher(table.toString()).matches()
                || (!table.schema().isEmpty()
                        && pattern.matcher(table.schema() + "." + table.name()).matches());
    }

    @Override
    public String toString() {
        return "TableFilter[include=" + include + ", exclude=" + exclude + "]";
    }
}
