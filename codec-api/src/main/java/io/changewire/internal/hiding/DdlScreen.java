package io.changewire.internal.hiding;

import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.DdlExtras;
import io.changewire.internal.table.Producers;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Cuts DDL that may quote a hidden value down to its outline, such as {@code ALTER TABLE users ADD ? RENAME TO people}.
 * The outline has all that the engines' guards read. It lists what to keep, since databases quote in many ways.
 */
final class DdlScreen {
    private static final Pattern TYPE_WIDTH =
            Pattern.compile("(?i)(char2?|int|integer|binary|bit|decimal|numeric|number"
                    + "|float|double|time|timestamp|varying)\\s*+\\(\\d++(,\\s*+\\d++)?\\)");
    private static final Pattern LITERAL_OR_COMMENT = Pattern.compile("(?i)['\"$#]|--|/\\*|\\b(\\d|true\\b|false\\b)");
    // With these, a statement can give a column's values without its name.
    private static final Pattern UNNAMED_VALUES = Pattern.compile("(?i)\\b(values?|select)\\b");
    private static final Pattern NAME = Pattern.compile("(?s)[`\"\\[].*|(?!\\d++$)[\\w$#\\P{ASCII}]++");

    private static final Set<String> BEFORE_NAME = words("table tables database schema exists only rename to truncate");
    private static final Set<String> KEYWORDS = words("create or replace alter drop online ignore temporary if not"
            + " add modify change column index key constraint partition partitions subpartition subpartitions"
            + " tablespace discard import exchange convert with attach detach set cascade user"
            + " view trigger procedure function event rollback");

    private final HiddenColumns hidden;
    private final List<Pattern> columns;

    DdlScreen(HiddenColumns hidden) {
        this.hidden = hidden;
        columns = hidden.names().map(ColumnName::inSql).toList();
    }

    private static Set<String> words(String list) {
        return Set.of(list.split(" ", -1));
    }

    String screen(String sql, TableId table) {
        return mayQuoteValue(sql) ? outline(sql, table) : sql;
    }

    /** The source, with the hidden columns that the statement names. A table built from its text would expect their values. */
    Source noteHidden(String sql, TableId table, Source source) {
        Map<String, String> extras = new LinkedHashMap<>(source.extras());
        SqlWords words = SqlWords.of(sql, table);
        Map<String, Set<String>> names = new LinkedHashMap<>();
        while (words.hasMore()) {
            boolean isName = isName(words.token());
            String name = words.name();
            if (isName && hidden.hides(table, name)) {
                String list = hidden.excludes(table, name) ? DdlExtras.EXCLUDED : DdlExtras.HASHED;
                names.computeIfAbsent(list, unused -> new LinkedHashSet<>()).add(SqlWords.quote(name));
            }
        }
        names.forEach((list, quoted) -> extras.put(list, String.join(", ", quoted)));
        return source.toBuilder().extras(extras).build();
    }

    /** The source, with the foreign keys of a MySQL table whose CREATE or ALTER is cut. A fold would otherwise miss their cascades. */
    Source noteForeignKeys(String sql, TableId table, Source source) {
        SqlWords words = new SqlWords(sql);
        if (!Producers.isMySql(table) || !words.isAt("create", "alter") || !mayQuoteValue(sql)) {
            return source;
        }
        String keys = ForeignKeyOutline.of(words);
        if (keys.isEmpty()) {
            return source;
        }
        Map<String, String> extras = new LinkedHashMap<>(source.extras());
        extras.put(DdlExtras.FOREIGN_KEYS, keys);
        return source.toBuilder().extras(extras).build();
    }

    static boolean isName(String token) {
        return NAME.matcher(token).matches();
    }

    private boolean mayQuoteValue(String sql) {
        if (!LITERAL_OR_COMMENT.matcher(TYPE_WIDTH.matcher(sql).replaceAll("")).find()) {
            return false;
        }
        // The table does not matter: an online schema change makes its columns in a table of another name.
        return !definesTables(sql)
                || UNNAMED_VALUES.matcher(sql).find()
                || columns.stream().anyMatch(column -> column.matcher(sql).find());
    }

    private static boolean definesTables(String sql) {
        SqlWords words = new SqlWords(sql);
        while (words.isAt("create", "alter", "drop", "rename", "or", "replace", "temporary", "unique")) {
            words.skip();
        }
        return words.isAt("table", "tables", "index", "database", "schema", "truncate");
    }

    private static String outline(String sql, TableId table) {
        SqlWords words = SqlWords.of(sql, table);
        boolean listsNames = words.isAt("drop", "rename");
        StringBuilder outline = new StringBuilder();
        String previous = "";
        boolean expectsName = false;
        boolean afterName = false;
        for (; words.hasMore(); words.skip()) {
            String token = words.token();
            String word = token.toLowerCase(Locale.ROOT);
            boolean isName = expectsName && isName(token);
            expectsName = BEFORE_NAME.contains(word)
                    || (afterName && word.equals("."))
                    || (listsNames && (word.equals(",") || word.equals("user")))
                    || (previous.equals("rename") && word.equals("as"))
                    || (previous.equals("attach") && word.equals("partition"));
            if (isName || expectsName || KEYWORDS.contains(word)) {
                boolean touches = word.equals(".") || word.equals(",") || previous.equals(".");
                outline.append(touches ? "" : " ").append(token);
                previous = word;
            } else if (!previous.equals("?")) {
                outline.append(" ?");
                previous = "?";
            }
            afterName = isName;
        }
        return outline.toString().strip();
    }
}
