package io.changewire.internal.table;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.internal.mysql.SqlText;
import io.changewire.internal.mysql.SqlWords;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Takes the SQL text of unwanted tables out of the events that a {@link TableFilter} keeps. For one thread. */
final class TextScreen {
    /** The extra in which Debezium and Maxwell give the statement that caused an event. */
    private static final String QUERY = "query";

    private final TableFilter filter;
    // The rows of one log event share their source, and go on sharing it.
    private @Nullable RowChange lastRow;
    private Source lastScreened = Source.UNKNOWN;

    TextScreen(TableFilter filter) {
        this.filter = filter;
    }

    ChangeEvent apply(ChangeEvent event) {
        if (event instanceof RowChange change) {
            // Through a trigger or a join, a wanted table's row can come from a statement on another table.
            Source source = change.source();
            TableId table = change.table();
            if (lastRow == null
                    || !isSame(lastRow.source(), source)
                    || !lastRow.table().equals(table)) {
                lastScreened = source.toBuilder()
                        .lazyExtras(() -> screen(source.extras(), table))
                        .build();
            }
            lastRow = change;
            return change.toBuilder().source(lastScreened).build();
        }
        if (event instanceof Statement statement && !isWantedDml(statement.sql(), statement.table())) {
            return new Statement(statement.table(), "", statement.rowsMissing(), withoutQuery(statement.source()));
        }
        if (event instanceof SchemaChange change) {
            String sql = textOf(change);
            return sql.equals(change.sql())
                    ? withUnreadParents(change)
                    : new SchemaChange(change.type(), change.table(), sql, withoutQuery(change.source()));
        }
        return event;
    }

    /** A fold misses the cascades of a parent that it gets no events of, and only the filter knows that it will not. */
    private SchemaChange withUnreadParents(SchemaChange change) {
        TableId child = change.table();
        if (!Producers.isMySql(child) || !filter.keeps(child)) {
            return change;
        }
        Map<String, String> extras = new LinkedHashMap<>(change.source().extras());
        StringJoiner unread = new StringJoiner(", ");
        SqlWords words = new SqlWords(extras.getOrDefault(DdlExtras.FOREIGN_KEYS, change.sql()));
        while (words.hasMore()) {
            if (words.take("references")) {
                TableId parent = NamedTables.resolve(words.table(), child);
                if (!mayBeWanted(parent)) {
                    unread.add(SqlWords.quote(parent.database()) + '.' + SqlWords.quote(parent.name()));
                }
            } else {
                words.skip();
            }
        }
        extras.put(DdlExtras.UNREAD_PARENTS, unread.toString());
        return unread.length() == 0
                ? change
                : new SchemaChange(
                        change.type(),
                        child,
                        change.sql(),
                        change.source().toBuilder().extras(extras).build());
    }

    @SuppressWarnings("ReferenceEquality") // To compare two sources would build their extras.
    private static boolean isSame(Source one, Source other) {
        return one == other;
    }

    private Map<String, String> screen(Map<String, String> extras, TableId table) {
        String query = extras.get(QUERY);
        return query == null || isWantedDml(query, table) ? extras : withoutQuery(extras);
    }

    private static Source withoutQuery(Source source) {
        return source.toBuilder().extras(withoutQuery(source.extras())).build();
    }

    private static Map<String, String> withoutQuery(Map<String, String> extras) {
        Map<String, String> rest = new LinkedHashMap<>(extras);
        rest.remove(QUERY);
        rest.remove(DdlExtras.DEFINITION);
        return rest;
    }

    /** The text of DML holds row values, so it passes only where it is surely about a wanted table alone. */
    private boolean isWantedDml(String sql, TableId context) {
        return NamedTables.ofDml(sql)
                .map(written -> NamedTables.resolve(written, context))
                .filter(table -> TableFilter.isFullyNamed(table) && filter.keeps(table))
                .filter(table -> !filter.excludes(folded(table)))
                .isPresent();
    }

    /** The engines' guards read the text of DDL, so it passes wherever it may be about a wanted table. */
    private String textOf(SchemaChange change) {
        String sql = change.sql();
        TableId named = change.table();
        List<TableId> written = NamedTables.ofDdl(sql);
        boolean isNamedWanted = TableFilter.isFullyNamed(named)
                && (filter.keeps(named) || (!filter.excludes(named) && filter.keeps(GhostTables.originalOf(named))));
        if (written.isEmpty()) {
            // A trigger, a view or a routine can quote any table. To drop or rename one takes only names.
            boolean isHarmless = SqlText.isOnDatabase(sql) || new SqlWords(sql).isAt("drop", "rename", "rollback");
            return isHarmless || (isNamedWanted && change.type() != SchemaChange.Type.OTHER) ? sql : "";
        }
        List<TableId> tables =
                written.stream().map(table -> NamedTables.resolve(table, named)).toList();
        if (isNamedWanted || tables.stream().anyMatch(this::mayBeWanted)) {
            return sql;
        }
        boolean hasLiteral = sql.indexOf('\'') >= 0;
        if (!named.schema().isEmpty()) {
            // Other databases have ways to name a table that NamedTables does not know.
            return hasLiteral || (change.type() == SchemaChange.Type.DROP && sql.indexOf(',') < 0) ? "" : sql;
        }
        // The event has the database of one name. Where only some are qualified, that of the others is unknown.
        boolean inDoubt = !tables.stream().allMatch(TableFilter::isFullyNamed)
                || written.stream()
                                .map(it -> it.database().isEmpty())
                                .distinct()
                                .count()
                        > 1;
        if (change.type() == SchemaChange.Type.RENAME) {
            // Without its old names, a guard must take a rename for that of any table.
            return namesOnly("RENAME", written, " TO ");
        }
        if (change.type() == SchemaChange.Type.DROP && (inDoubt || !TableFilter.isFullyNamed(named))) {
            return namesOnly("DROP", written, ", ");
        }
        return inDoubt && !hasLiteral ? sql : "";
    }

    private boolean mayBeWanted(TableId table) {
        return filter.keeps(table) || (!filter.excludes(table) && filter.keeps(folded(table)));
    }

    private static String namesOnly(String verb, List<TableId> tables, String withinPair) {
        StringBuilder sql = new StringBuilder(verb).append(" TABLE ");
        for (int i = 0; i < tables.size(); i++) {
            TableId table = tables.get(i);
            sql.append(i == 0 ? "" : i % 2 == 1 ? withinPair : ", ")
                    .append(table.database().isEmpty() ? "" : SqlWords.quote(table.database()) + '.')
                    .append(SqlWords.quote(table.name()));
        }
        return sql.toString();
    }

    /** Whatever a statement's spelling, Oracle logs rows in upper case, and MySQL can be set to use lower case. */
    private static TableId folded(TableId table) {
        return table.schema().isEmpty()
                ? TableId.of(
                        table.database().toLowerCase(Locale.ROOT), table.name().toLowerCase(Locale.ROOT))
                : new TableId(
                        table.database(),
                        table.schema().toUpperCase(Locale.ROOT),
                        table.name().toUpperCase(Locale.ROOT));
    }
}
