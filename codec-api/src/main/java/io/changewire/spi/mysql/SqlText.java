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
final class SqlText {
    private static final Pattern CHANGES_ROWS = words("insert|update|delete|replace|load|with|call|do|select");
    private static final Pattern ON_DATABASE = words("(create|alter|drop)\\s++(or\\s++replace\\s++)?(database|schema)");
    private static final Pattern ON_TABLE = words("(create|alter|drop|rename)\\s++tables?");
    private static final Pattern TRUNCATE = words("truncate");
    private static final Pattern SAVEPOINT = words("savepoint|release\\s++savepoint");

    private SqlText() {}

    private static Pattern words(String regex) {
        return Pattern.compile("(?i)(?:" + regex + ")\\b");
    }

    /**
     * Canal flags as DDL every statement that was logged as one and that it does not know for DML, and leaves the flag
     * off the text that accompanies rows. Up to 1.1.4 it also left it off DDL on a database.
     */
    static ChangeEvent classify(boolean isDdl, TableId table, String sql, Source source) {
        String text = sql.substring(firstWord(sql));
        if (ON_DATABASE.matcher(text).lookingAt()) {
            return new SchemaChange(SchemaChange.Type.OTHER, table, sql, source);
        }
        if (!isDdl || SAVEPOINT.matcher(text).lookingAt()) {
            return new Statement(table, sql, false, source);
        }
        if (CHANGES_ROWS.matcher(text).lookingAt()) {
            return new Statement(table, sql, true, source);
        }
        if (TRUNCATE.matcher(text).lookingAt()) {
            return new Truncate(table, sql, source);
        }
        Matcher onTable = ON_TABLE.matcher(text);
        SchemaChange.Type type = onTable.lookingAt()
                ? SchemaChange.Type.valueOf(onTable.group(1).toUpperCase(Locale.ROOT))
                : SchemaChange.Type.OTHER;
        return new SchemaChange(type, table, sql, source);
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
