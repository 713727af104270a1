package io.changewire.internal.hiding;

import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.internal.option.Misspellings;
import io.changewire.internal.table.GhostTables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An entry of a list such as {@code exclude-columns}. Where a message leaves doubt, the entry applies. */
public final class ColumnName {
    private static final int ANY_CASE = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL;

    // Quotes and the signs of a regular expression are refused: as part of a name they would silently match nothing.
    private static final Pattern PART =
            Pattern.compile("\\G\\s*+(?:`((?:[^`]|``)++)`|([^\\s`,.;'\"()\\[\\]|\\\\^?+=]++))\\s*+([.,]|\\z)");
    private static final int MOST_PARTS = 4;

    private final List<String> parts;
    private final List<Pattern> patterns;

    /** Backticks vouch for the spelling. */
    private final boolean isQuoted;

    private ColumnName(List<String> parts, boolean isQuoted) {
        this.isQuoted = isQuoted;
        this.parts = List.copyOf(parts);
        patterns = parts.stream()
                .map(part -> Pattern.compile(Pattern.quote(part).replace("*", "\\E.*\\Q"), ANY_CASE))
                .toList();
    }

    public static Option<List<ColumnName>> option(String key, String description) {
        return Option.of(key, "a list such as: ssn, users.email, shop.cards_*.number", ColumnName::parse, description);
    }

    private static List<ColumnName> parse(String text) {
        List<ColumnName> names = new ArrayList<>();
        List<String> parts = new ArrayList<>();
        Matcher part = PART.matcher(text);
        int end = 0;
        boolean isQuoted = false;
        while (parts.size() < MOST_PARTS && part.find()) {
            parts.add(part.group(1) != null ? part.group(1).replace("``", "`") : part.group(2));
            end = part.end();
            isQuoted |= part.group(1) != null;
            if (!part.group(3).equals(".")) {
                names.add(new ColumnName(parts, isQuoted));
                isQuoted = false;
                parts.clear();
            }
            if (part.group(3).isEmpty()) {
                return List.copyOf(names);
            }
        }
        throw new IllegalArgumentException("there is no column's name at character " + (end + 1)
                + "; put a name that has spaces or signs between backticks");
    }

    /** Whether it names the column. An online schema change copies a table's values into its ghost, so that counts too. */
    public boolean matches(TableId table, String column) {
        return (fromEnd(0).matcher(column).matches() && (mayBeIn(table) || mayBeIn(GhostTables.originalOf(table))))
                || column.equalsIgnoreCase(toString());
    }

    /** Whether it would name the column if one slip in its spelling were mended. */
    boolean nearlyMatches(TableId table, String column) {
        for (int i = 0; !isQuoted && i < parts.size(); i++) {
            for (String actual : List.of(column, table.name(), table.schema(), table.database())) {
                if (!parts.get(i).contains("*") && Misspellings.areAlike(parts.get(i), actual)) {
                    List<String> mended = new ArrayList<>(parts);
                    mended.set(i, actual);
                    if (new ColumnName(mended, false).matches(table, column)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** The last part. */
    String column() {
        return parts.get(parts.size() - 1);
    }

    /** Whether it names a table, and that can be this one. */
    boolean namesTable(TableId table) {
        return parts.size() > 1 && mayBeIn(table);
    }

    private boolean mayBeIn(TableId table) {
        return switch (parts.size()) {
            case 1 -> true;
            case 2 -> mayBe(1, table.name());
            case 3 ->
                mayBe(1, table.name())
                        && (mayBe(2, table.database())
                                || fromEnd(2).matcher(table.schema()).matches());
            default -> mayBe(1, table.name()) && mayBe(2, table.schema()) && mayBe(3, table.database());
        };
    }

    private boolean mayBe(int fromEnd, String name) {
        return name.isEmpty() || fromEnd(fromEnd).matcher(name).matches();
    }

    private Pattern fromEnd(int distance) {
        return patterns.get(patterns.size() - 1 - distance);
    }

    /** What a statement that names the column must hold: the name's longest run without a wildcard or a quote. */
    Pattern inSql() {
        String column = column();
        String run = Stream.of(column.split("[*`\"]", -1))
                .max(Comparator.comparingInt(String::length))
                .orElseThrow();
        return Pattern.compile(
                run.equals(column) ? "(?<!\\w)" + Pattern.quote(run) + "(?!\\w)" : Pattern.quote(run), ANY_CASE);
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
