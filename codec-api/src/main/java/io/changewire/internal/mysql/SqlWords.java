package io.changewire.internal.mysql;

import io.changewire.TableId;
import io.changewire.internal.table.Producers;

/**
 * A cursor over the words, quoted texts and signs of a MySQL statement, as the server reads them in its default SQL
 * mode. It passes over comments, but not over what the server runs inside {@code /*!50100 ...} or MariaDB's {@code
 * /*M! ...}. A quote or a comment that is not closed runs to the end. It reads no further than it is asked to.
 */
public final class SqlWords {
    /** Stands in for {@code #} where that is a letter and starts no comment. */
    private static final char HASH = '\uFF03';

    private final String sql;
    private final String original;
    // The next token, which is empty at the end.
    private int start;
    private int end;
    private boolean inVersionComment;

    /** A cursor at the statement's verb, which in MariaDB can follow {@code SET STATEMENT ... FOR}. */
    public SqlWords(String sql) {
        this(sql, sql);
    }

    private SqlWords(String sql, String original) {
        this.sql = sql;
        this.original = original;
        skip();
        if (take("set", "statement")) {
            while (hasMore() && !take("for")) {
                skip();
            }
        }
    }

    /** A cursor over a statement of a database that has schemas, such as Oracle, PostgreSQL or SQL Server. */
    public static SqlWords ofStandard(String sql) {
        // SQL Server quotes with brackets, and in none of these databases does a backslash escape a quote.
        return new SqlWords(
                sql.replace('#', HASH).replace('\\', '/').replace('[', '`').replace(']', '`'), sql);
    }

    /** A cursor over a statement on this table, whose name tells if its database has schemas. */
    public static SqlWords of(String sql, TableId table) {
        return Producers.isMySql(table) ? new SqlWords(sql) : ofStandard(sql);
    }

    /** A name between backticks, as MySQL, Spark and Flink spell it. */
    public static String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    /** The next word, quoted text or sign, as the statement spells it. */
    public String token() {
        return original.substring(start, end);
    }

    /** The index in the statement at which {@link #token()} starts. */
    public int position() {
        return start;
    }

    public boolean hasMore() {
        return start < sql.length();
    }

    /** Moves past one word, quoted text or sign. */
    public void skip() {
        start = afterBlanks(end);
        end = hasMore() ? afterToken(start) : start;
    }

    /** Moves past these words if they all come next, unquoted and in any case. */
    public boolean take(String... words) {
        int firstStart = start;
        int firstEnd = end;
        boolean wasInVersionComment = inVersionComment;
        for (String word : words) {
            if (!isAt(word)) {
                start = firstStart;
                end = firstEnd;
                inVersionComment = wasInVersionComment;
                return false;
            }
            skip();
        }
        return true;
    }

    /** Moves past the next word if it is one of these. */
    public boolean takeAny(String... words) {
        boolean found = isAt(words);
        if (found) {
            skip();
        }
        return found;
    }

    /** Whether the next word is one of these. */
    public boolean isAt(String... words) {
        for (String word : words) {
            if (end - start == word.length() && sql.regionMatches(true, start, word, 0, word.length())) {
                return true;
            }
        }
        return false;
    }

    /** In an ALTER TABLE, moves past RENAME. True if that renames the table, whose new name then comes next. */
    public boolean takeTableRename() {
        if (!take("rename") || isAt("column", "index", "key", "constraint")) {
            return false;
        }
        takeAny("to", "as");
        return true;
    }

    /** Takes a name, and gives it without its backticks or the double quotes of ANSI_QUOTES; empty at the end. */
    public String name() {
        String token = sql.substring(start, end).replace(HASH, '#');
        skip();
        if (token.length() < 2 || (token.charAt(0) != '`' && token.charAt(0) != '"')) {
            return token;
        }
        String quote = token.substring(0, 1);
        return token.substring(1, token.length() - (token.endsWith(quote) ? 1 : 0))
                .replace(quote + quote, quote);
    }

    /** Takes a table's name. Its database is empty unless the text gives it. */
    public TableId table() {
        String first = name();
        return take(".") ? TableId.of(first, name()) : TableId.of("", first);
    }

    private int afterBlanks(int from) {
        int at = from;
        while (at < sql.length()) {
            if (sql.charAt(at) <= ' ') {
                at++;
            } else if (sql.startsWith("/*!", at) || sql.startsWith("/*M!", at)) {
                inVersionComment = true;
                at = afterVersion(after("!", at));
            } else if (inVersionComment && sql.startsWith("*/", at)) {
                inVersionComment = false;
                at += 2;
            } else if (sql.startsWith("/*", at)) {
                at = after("*/", at + 2);
            } else if (sql.charAt(at) == '#' || startsDashComment(at)) {
                at = after("\n", at);
            } else {
                break;
            }
        }
        return at;
    }

    /** Without a space or a control character after them, two dashes are two minus signs. */
    private boolean startsDashComment(int at) {
        return sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' ');
    }

    private int afterVersion(int from) {
        int at = from;
        while (at < sql.length() && sql.charAt(at) >= '0' && sql.charAt(at) <= '9') {
            at++;
        }
        return at;
    }

    private int after(String mark, int from) {
        int found = sql.indexOf(mark, from);
        return found < 0 ? sql.length() : found + mark.length();
    }

    private int afterToken(int from) {
        char first = sql.charAt(from);
        if (first == '\'' || first == '"' || first == '`') {
            return afterQuoted(first, from + 1);
        }
        int at = from;
        while (at < sql.length() && isInWord(sql.charAt(at))) {
            at++;
        }
        return Math.max(at, from + 1);
    }

    /** Any quote can be doubled. A backslash escapes in strings, but not between backticks. */
    private int afterQuoted(char quote, int from) {
        for (int at = from; at < sql.length(); at++) {
            char next = sql.charAt(at);
            if (next == quote && (at + 1 == sql.length() || sql.charAt(at + 1) != quote)) {
                return at + 1;
            }
            if (next == quote || (next == '\\' && quote != '`')) {
                at++;
            }
        }
        return sql.length();
    }

    private static boolean isInWord(char next) {
        return next >= 0x80 || next == '_' || next == '$' || Character.isLetterOrDigit(next);
    }
}
