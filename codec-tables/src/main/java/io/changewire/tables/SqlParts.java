package io.changewire.tables;

import io.changewire.internal.mysql.SqlWords;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a statement at its commas. The parser refuses many of MySQL's table options, indexes and partitions, which change
 * no column, so it is given one clause at a time.
 */
final class SqlParts {
    private SqlParts() {}

    /** The parts up to the end, or to the parenthesis that closes their list, without comments. */
    static List<String> split(SqlWords words) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        int end = 0;
        for (int depth = 0; words.hasMore() && !words.isAt(";"); words.skip()) {
            depth += words.isAt("(") ? 1 : words.isAt(")") ? -1 : 0;
            if (depth < 0) {
                break;
            }
            // The list of partitions is the one whose commas are not in parentheses.
            if (depth == 0 && words.isAt(",") && !isAboutPartitions(part)) {
                parts.add(part.toString());
                part.setLength(0);
            } else {
                part.append(words.position() > end && !part.isEmpty() ? " " : "")
                        .append(words.token());
                end = words.position() + words.token().length();
            }
        }
        if (!part.isEmpty()) {
            parts.add(part.toString());
        }
        return parts;
    }

    private static boolean isAboutPartitions(StringBuilder part) {
        SqlWords words = new SqlWords(part.substring(0, Math.min(part.length(), 32)));
        words.skip();
        return words.isAt("partition");
    }
}
