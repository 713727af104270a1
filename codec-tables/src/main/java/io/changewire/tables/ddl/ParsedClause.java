package io.changewire.tables.ddl;

import static java.util.Locale.ROOT;

import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.Producers;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.alter.Alter;
import net.sf.jsqlparser.statement.alter.AlterExpression;

/**
 * One clause of an ALTER TABLE, as JSqlParser reads it. The parser's rules for quotes, escapes and reserved words are not
 * MySQL's, so it sees a mask such as {@code m0} in place of each name and each string.
 */
final class ParsedClause {
    private static final Pattern IN_CONSTANTS =
            Pattern.compile("(?is)['\"\\d_].*|[-+.,)*xbn]|null|true|false|byte|char|max");
    private static final Pattern DIGITS = Pattern.compile("'\\p{XDigit}*+'");
    private static final Pattern MASK = Pattern.compile("(['`])m(\\d+)\\1");

    // The parser backtracks, so it is never given much more than a column's definition needs.
    private static final int MAX_WORDS = 100;
    private static final int MAX_DEPTH = 4;

    final AlterExpression expression;
    final boolean isMySql;
    private final TableId table;
    private final List<String> masked = new ArrayList<>();
    private final StringBuilder text = new StringBuilder("ALTER TABLE t ");
    private final SqlWords words;

    private boolean conditional;

    /** Parses the clause, or throws {@link UnreadableException}. */
    ParsedClause(String clause, TableId table) {
        this.table = table;
        isMySql = Producers.isMySql(table);
        words = SqlWords.of(clause, table);
        maskHead();
        maskRest();
        checkLength();
        try {
            expression = ((Alter) CCJSqlParserUtil.newParser(text.toString())
                            .withAllowComplexParsing(false)
                            .Statement())
                    .getAlterExpressions()
                    .get(0);
        } catch (ParseException | RuntimeException | StackOverflowError e) {
            // The parser's message quotes the statement, whose literals can be secrets.
            throw new UnreadableException("the parser refuses one of its clauses");
        }
    }

    /** The items of a list, such as the labels of an ENUM, do not count. */
    private void checkLength() {
        int count = 0;
        for (SqlWords all = new SqlWords(text.toString()); all.hasMore(); all.skip()) {
            if (!all.take(",") || all.isAt("(")) {
                count++;
            }
        }
        if (count > MAX_WORDS) {
            throw new UnreadableException("one of its clauses has more than the limit of " + MAX_WORDS + " words");
        }
    }

    /** Whether the clause had IF EXISTS or IF NOT EXISTS. */
    boolean isConditional() {
        return conditional;
    }

    /** The name or the string that the parser saw a mask for. Any other text is itself. */
    String unmask(String token) {
        Matcher mask = MASK.matcher(token);
        return mask.matches() ? masked.get(Integer.parseInt(mask.group(2))) : token;
    }

    /** The parser's text with its strings restored. A quote is doubled, and {@code backslash} stands for each of those. */
    String restore(String sql, String backslash) {
        return MASK.matcher(sql)
                .replaceAll(mask -> Matcher.quoteReplacement(
                        "'" + unmask(mask.group()).replace("'", "''").replace("\\", backslash) + "'"));
    }

    /** Masks the names after the verb, which can be words that only the parser reserves. */
    private void maskHead() {
        int names = words.isAt("change", "rename") ? 2 : 1;
        text.append(words.token()).append(' ');
        words.skip();
        if (words.isAt("partition")) {
            text.append("PARTITION ");
            words.skip();
            words.take("if", "exists");
            return;
        }
        if (words.take("constraint")) {
            SqlParts.skipTo(words, "primary");
        }
        boolean isKey = words.take("primary", "key");
        words.take("column");
        conditional = SqlParts.takeCondition(words);
        if (isKey) {
            text.append("PRIMARY KEY ");
            // MySQL ignores a primary key's name, and its kind of index changes no row.
            SqlParts.skipTo(words, "(");
            String key = words.take("(")
                    ? SqlParts.split(words).stream()
                            .map(part -> name(SqlWords.of(part, table)))
                            .collect(Collectors.joining(",", "(", ")"))
                    : "";
            text.append(key);
            while (words.hasMore()) {
                words.skip();
            }
            return;
        }
        text.append("COLUMN ").append(name(words));
        if (names == 2) {
            text.append(words.take("to") ? " TO " : " ").append(name(words));
        }
    }

    private void maskRest() {
        int end = -1;
        String previous = "";
        int groupStart = 0;
        boolean isExpression = false;
        for (int depth = 0; words.hasMore(); ) {
            String token = words.token();
            char first = token.charAt(0);
            boolean isJoined = words.position() == end;
            end = words.position() + token.length();
            if (first == '(' && depth++ == 0) {
                groupStart = text.length();
                isExpression = previous.equals("as") || previous.equals("check");
            } else {
                isExpression |=
                        depth > MAX_DEPTH || !IN_CONSTANTS.matcher(token).matches();
            }
            text.append(isJoined ? "" : " ");
            boolean isDigits = isJoined
                    && (previous.equals("x") || previous.equals("b"))
                    && DIGITS.matcher(token).matches();
            boolean isQuotedName = first == '`' || (!isMySql && (first == '"' || first == '['));
            if (isQuotedName || (depth == 0 && previous.equals("after"))) {
                text.append(name(words));
            } else if ((first == '\'' && !isDigits) || first == '"') {
                text.append(string());
            } else {
                text.append(token.matches("0b[01]+") ? "b'" + token.substring(2) + "'" : token);
                words.skip();
            }
            // No expression's value is worked out, so the parser need not know its functions, or descend into it.
            if (first == ')' && --depth == 0 && isExpression) {
                text.replace(groupStart, text.length(), " (e)");
            }
            previous = depth == 0 && previous.equals("after") ? "" : token.toLowerCase(ROOT);
        }
    }

    private String name(SqlWords from) {
        masked.add(StandardSql.name(from, new TableId("", table.schema(), "")));
        return "`m" + (masked.size() - 1) + "`";
    }

    /** Takes a string. Those that follow it at once are parts of it. */
    private String string() {
        StringBuilder value = new StringBuilder();
        do {
            value.append(unquote(words.token()));
            words.skip();
        } while (words.token().startsWith("'"));
        masked.add(value.toString());
        return "'m" + (masked.size() - 1) + "'";
    }

    /** A string's value. In MySQL a backslash escapes, and stays only before the wildcards of LIKE. */
    private String unquote(String token) {
        char quote = token.charAt(0);
        if (token.length() < 2 || token.charAt(token.length() - 1) != quote) {
            throw new UnreadableException("its text is cut short");
        }
        StringBuilder value = new StringBuilder();
        for (int at = 1; at < token.length() - 1; at++) {
            char next = token.charAt(at);
            if (next == '\\' && isMySql) {
                char escaped = token.charAt(++at);
                int known = "0bnrtZ".indexOf(escaped);
                value.append(escaped == '%' || escaped == '_' ? "\\" : "")
                        .append(known < 0 ? escaped : "\0\b\n\r\t\032".charAt(known));
            } else {
                value.append(next);
                at += next == quote ? 1 : 0;
            }
        }
        return value.toString();
    }
}
