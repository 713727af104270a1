package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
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
 * MySQL's, so it sees a number in place of each name and each string.
 */
final class ParsedClause {
    // The parser recurses, and backtracks, at each level.
    private static final int MAX_DEPTH = 12;
    private static final Pattern MASK = Pattern.compile("(['`])(\\d+)\\1");

    private final TableId table;
    private final boolean isMySql;
    private final List<String> masked = new ArrayList<>();
    private final StringBuilder text = new StringBuilder("ALTER TABLE t ");
    private final SqlWords words;
    private final AlterExpression expression;
    private boolean conditional;

    /** Parses the clause, or throws {@link UnreadableException}. */
    ParsedClause(String clause, TableId table, boolean isMySql) {
        this.table = table;
        this.isMySql = isMySql;
        words = isMySql ? new SqlWords(clause) : SqlWords.ofStandard(clause);
        maskHead();
        maskRest();
        try {
            expression = ((Alter) CCJSqlParserUtil.newParser(text.toString())
                            .withAllowComplexParsing(false)
                            .Statement())
                    .getAlterExpressions()
                    .get(0);
        } catch (ParseException | RuntimeException e) {
            // The parser's message quotes the statement, whose literals can be secrets.
            throw new UnreadableException("the parser refuses one of its clauses");
        }
    }

    AlterExpression expression() {
        return expression;
    }

    /** Whether the clause had IF EXISTS or IF NOT EXISTS. */
    boolean isConditional() {
        return conditional;
    }

    /** The name or the string that the parser saw a number for. Any other text is itself. */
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
            while (words.hasMore() && !words.isAt("primary")) {
                words.skip();
            }
        }
        boolean isKey = words.take("primary", "key");
        words.take("column");
        conditional = words.take("if", "exists") || words.take("if", "not", "exists");
        if (isKey) {
            text.append("PRIMARY KEY ");
            // MySQL ignores a primary key's name, and its kind of index changes no row.
            while (words.hasMore() && !words.isAt("(")) {
                words.skip();
            }
            String key = words.take("(")
                    ? SqlParts.split(words).stream()
                            .map(part -> name(isMySql ? new SqlWords(part) : SqlWords.ofStandard(part)))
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
        for (int depth = 0; words.hasMore(); ) {
            String token = words.token();
            boolean isJoined = words.position() == end;
            end = words.position() + token.length();
            depth += words.isAt("(") ? 1 : words.isAt(")") ? -1 : 0;
            if (depth > MAX_DEPTH) {
                throw new UnreadableException("its parentheses nest more than " + MAX_DEPTH + " deep");
            }
            text.append(isJoined ? "" : " ");
            char first = token.charAt(0);
            boolean isDigits = isJoined && (previous.equalsIgnoreCase("x") || previous.equalsIgnoreCase("b"));
            if (first == '`'
                    || (!isMySql && (first == '"' || first == '['))
                    || (depth == 0 && previous.equalsIgnoreCase("after"))) {
                text.append(name(words));
            } else if ((first == '\'' && !isDigits) || first == '"') {
                text.append(string());
            } else {
                text.append(token);
                words.skip();
            }
            previous = token;
        }
    }

    private String name(SqlWords from) {
        masked.add(isMySql ? from.name() : StandardSql.name(from, new TableId("", table.schema(), "")));
        return "`" + (masked.size() - 1) + "`";
    }

    /** Takes a string. Those that follow it at once are parts of it. */
    private String string() {
        StringBuilder value = new StringBuilder();
        do {
            value.append(Literals.unquote(words.token(), isMySql));
            words.skip();
        } while (words.token().startsWith("'"));
        masked.add(value.toString());
        return "'" + (masked.size() - 1) + "'";
    }
}
