package io.changewire.sql;

import io.changewire.TableId;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A cursor over the words, names and signs of a MySQL statement, without its comments. */
final class SqlWords {
    // MySQL runs what is inside /*!50100 ... */, so of such a comment only the brackets are dropped.
    private static final Pattern TOKEN = Pattern.compile(
            "(/\\*M?!\\d*+|\\*/|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*+)"
                    + "|(?:`[^`]*+`)++|(?:\"[^\"]*+\")++|'(?:[^'\\\\]++|\\\\.)*+'|[\\w$[^\\x00-\\x7F]]++|\\S",
            Pattern.DOTALL);

    private final List<String> tokens;
    private int next;

    SqlWords(String sql) {
        tokens = TOKEN.matcher(sql)
                .results()
                .filter(token -> token.group(1) == null)
                .map(MatchResult::group)
                .toList();
    }

    boolean hasMore() {
        return next < tokens.size();
    }

    void skip() {
        next++;
    }

    /** Moves past these words if they come next, unquoted. */
    boolean take(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (next + i >= tokens.size() || !tokens.get(next + i).equalsIgnoreCase(words[i])) {
                return false;
            }
        }
        next += words.length;
        return true;
    }

    /** The next name, without its quotes; empty at the end. */
    String name() {
        String token = hasMore() ? tokens.get(next++) : "";
        if (token.length() < 2 || (token.charAt(0) != '`' && token.charAt(0) != '"')) {
            return token;
        }
        String quote = token.substring(0, 1);
        return token.substring(1, token.length() - 1).replace(quote + quote, quote);
    }

    TableId table() {
        String first = name();
        return take(".") ? TableId.of(first, name()) : TableId.of("", first);
    }
}
