package io.changewire.spi.mysql;

import io.changewire.ChangeEvent;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.Truncate;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what a statement is from its first words, where the producer has not said. */
public final class SqlText {
    private static final Pattern CHANGES_ROWS = words("insert|update|delete|replace|load|with|call|do|select");
    private static final Pattern ON_DATABASE = words("(create|alter|drop)\\s++(or\\s++replace\\s++)?(database|schema)");
    private static final Pattern ON_TABLE = words("(create|alter|drop|rename)\\s++tables?");
    private static final Pattern RENAMES_TABLE =
            Pattern.compile("(?i)[\\s,]rename\\s++(?!(?:column|index|key|constraint)\\b)");
    private static final Pattern ALTERS_TABLE = words("alter\\s++table");
    private static final Pattern NEVER_WITH_ROWS = words("alter|drop|rename|truncate");
    // Strings, quoted names and comments. One that is not closed runs to the end, which keeps the search linear.
    private static final Pattern QUOTED = Pattern.compile(
            "(?s)'(?:[^'\\\\]++|\\\\.)*+'?|\"(?:[^\"\\\\]++|\\\\.)*+\"?|`[^`]*+`?|/\\*(?!!).*?(?:\\*/|\\z)|(?:#|--\\s)[^\\n]*+");
    private static final Pattern ON_INDEX = words("(create|drop)\\s++((unique|fulltext|spatial)\\s++)?index");
    private static final Pattern ADDS_ROWS = words("insert|replace|load");
    private static final Pattern DELETE = words("delete");
    private static final Pattern TRUNCATE = words("truncate");
    private static final Pattern SAVEPOINT = words("savepoint|release\\s++savepoint");

    private SqlText() {}

    private static Pattern words(String regex) {
        return Pattern.compile("(?i)(?:" + regex + ")\\b");
    }

    /**
     * Canal flags as DDL every statement that was logged as one and that it does not know for DML, and leaves the flag
     * off the text that accompanies rows. Up to 1.1.4 it also left it off DDL on a database, and DDL that it could not parse.
     */
    static ChangeEvent classify(boolean isDdl, TableId table, String sql, Source source) {
        String text = sql.substring(firstWord(sql));
        if (ON_DATABASE.matcher(text).lookingAt()) {
            return new SchemaChange(SchemaChange.Type.OTHER, table, sql, source);
        }
        if (!(isDdl || NEVER_WITH_ROWS.matcher(text).lookingAt())
                || SAVEPOINT.matcher(text).lookingAt()) {
            return new Statement(table, sql, false, source);
        }
        if (CHANGES_ROWS.matcher(text).lookingAt()) {
            return new Statement(table, sql, true, source);
        }
        if (TRUNCATE.matcher(text).lookingAt()) {
            return new Truncate(table, sql, source);
        }
        return new SchemaChange(ddlType(text), table, sql, source);
    }

    /** The event of a statement that its producer calls DDL. The text decides, and where it does not, {@code said}. */
    public static ChangeEvent ddl(TableId table, String sql, SchemaChange.Type said, Source source) {
        ChangeEvent byText = classify(true, table, sql, source);
        boolean undecided = byText instanceof SchemaChange change && change.type() == SchemaChange.Type.OTHER;
        return undecided ? new SchemaChange(said, table, sql, source) : byText;
    }

    /** Canal types an ALTER TABLE by its first clause alone, and a later one can rename the table or change a column. */
    static SchemaChange.Type alterType(SchemaChange.Type ofFirstClause, String sql) {
        String text = sql.substring(firstWord(sql));
        if (!ALTERS_TABLE.matcher(text).lookingAt()) {
            return ofFirstClause;
        }
        return hasSeveralClauses(withoutQuoted(text)) ? ddlType(text) : ofFirstClause;
    }

    private static boolean hasSeveralClauses(String text) {
        int depth = 0;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next == ',' && depth == 0) {
                return true;
            }
            depth += next == '(' ? 1 : next == ')' ? -1 : 0;
        }
        return false;
    }

    private static String withoutQuoted(String text) {
        return QUOTED.matcher(text).replaceAll(" _ ");
    }

    private static SchemaChange.Type ddlType(String text) {
        Matcher onTable = ON_TABLE.matcher(text);
        if (onTable.lookingAt()) {
            SchemaChange.Type type = SchemaChange.Type.valueOf(onTable.group(1).toUpperCase(Locale.ROOT));
            return type == SchemaChange.Type.ALTER
                            && RENAMES_TABLE.matcher(withoutQuoted(text)).find()
                    ? SchemaChange.Type.RENAME
                    : type;
        }
        Matcher onIndex = ON_INDEX.matcher(text);
        return onIndex.lookingAt()
                ? SchemaChange.Type.valueOf(onIndex.group(1).toUpperCase(Locale.ROOT) + "_INDEX")
                : SchemaChange.Type.OTHER;
    }

    /** The type under which Canal sends a statement whose rows are missing. */
    static CanalEventType dmlType(String sql) {
        String text = sql.substring(firstWord(sql));
        if (ADDS_ROWS.matcher(text).lookingAt()) {
            return CanalEventType.INSERT;
        }
        return DELETE.matcher(text).lookingAt() ? CanalEventType.DELETE : CanalEventType.UPDATE;
    }

    /** The index after the white space and comments that clients put first. */
    private static int firstWord(String sql) {
        int at = 0;
        while (at < sql.length()) {
            if (Character.isWhitespace(sql.charAt(at))) {
                at++;
            } else if (sql.startsWith("/*", at)) {
                at = after(sql, "*/", at + 2);
            } else if (sql.startsWith("--", at) || sql.startsWith("#", at)) {
                at = after(sql, "\n", at);
            } else {
                break;
            }
        }
        return at;
    }

    private static int after(String sql, String end, int from) {
        int found = sql.indexOf(end, from);
        return found < 0 ? sql.length() : found + end.length();
    }
}
