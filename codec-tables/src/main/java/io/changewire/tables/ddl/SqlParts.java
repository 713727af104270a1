package io.changewire.tables.ddl;

import io.changewire.internal.mysql.SqlWords;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a statement at its commas. The parser refuses many of MySQL's table options, indexes and partitions, which change
 * no column, so it is given one clause at a time.
 */
final class SqlParts {
    static final int MAX_PARTS = 1 << 14;

    private SqlParts() {}

    /** The parts up to the end, or to the parenthesis that closes their list, without comments. */
    static List<String> split(SqlWords words) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        int end = 0;
        boolean takesCommas = false;
        for (int depth = 0, count = 0; words.hasMore() && !words.isAt(";"); words.skip()) {
            depth += words.isAt("(") ? 1 : words.isAt(")") ? -1 : 0;
            if (depth < 0) {
                break;
            }
            // Only a list of partitions, and ORDER BY, have commas outside parentheses.
            takesCommas |= (count == 1 && words.isAt("partition")) || (count == 0 && words.isAt("order"));
            boolean isComma = depth == 0 && words.isAt(",") && !takesCommas;
            // A new partitioning follows the last clause without a comma.
            if (isComma || (depth == 0 && count > 2 && !takesCommas && words.isAt("partition", "partitioning"))) {
                if (parts.size() == MAX_PARTS) {
                    throw tooMany();
                }
                parts.add(isComma ? part.toString() : part.toString().replaceFirst("(?i) remove$", ""));
                part.setLength(0);
                count = 0;
                if (!isComma) {
                    break;
                }
            } else {
                part.append(count++ > 0 && words.position() > end ? " " : "").append(words.token());
                end = words.position() + words.token().length();
            }
        }
        if (!part.isEmpty()) {
            parts.add(part.toString());
        }
        return parts;
    }

    static UnreadableException tooMany() {
        return new UnreadableException("it has more than the limit of " + MAX_PARTS + " clauses");
    }

    /** Moves to the first of these words. False if none is to come. */
    static boolean skipTo(SqlWords words, String... wanted) {
        while (words.hasMore() && !words.isAt(wanted)) {
            words.skip();
        }
        return words.hasMore();
    }

    static boolean takeCondition(SqlWords words) {
        return words.take("if", "exists") || words.take("if", "not", "exists");
    }
}
