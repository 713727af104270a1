package io.changewire.internal.table;

import io.changewire.Column;
import io.changewire.Option;
import io.changewire.RowSchema;
import io.changewire.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The option {@code table-keys}: the keys of tables whose messages do not tell them. */
public final class TableKeys {
    public static final Option<TableKeys> OPTION = Option.of(
            "table-keys",
            "a list such as: orders(id), shop.lines(order_id, line_no), items_*(id)",
            TableKeys::new,
            "The columns of each table's key, for messages that do not tell them.");

    private static final Pattern ENTRY = Pattern.compile(
            "\\G\\s*+((?:`[^`]++`|[^\\s`(),;])++)\\s*+\\(((?:`[^`]++`|[^`()])++)\\)\\s*+(?:[,;]\\s*+|\\z)");
    private static final Pattern COLUMN =
            Pattern.compile("\\G\\s*+(?:`([^`]++)`|([^\\s`,]++))\\s*+(?:,(?!\\s*+\\z)|\\z)");

    private final Map<String, List<String>> byName = new HashMap<>();
    private final Map<Pattern, List<String>> byWildcard = new LinkedHashMap<>();

    private TableKeys(String text) {
        Matcher entry = ENTRY.matcher(text);
        int end = 0;
        while (entry.find()) {
            String table = fold(entry.group(1).replace("`", ""));
            List<String> columns = columns(table, entry.group(2));
            if (byName.put(table, columns) != null) {
                throw new IllegalArgumentException("it gives two keys for " + table);
            }
            if (table.contains("*")) {
                byWildcard.put(wildcard(table), columns);
            }
            end = entry.end();
        }
        if (end == 0 || end < text.length()) {
            throw new IllegalArgumentException("there is no table with its columns at character " + (end + 1));
        }
    }

    private static List<String> columns(String table, String list) {
        List<String> columns = new ArrayList<>();
        Matcher column = COLUMN.matcher(list);
        int end = 0;
        while (column.find()) {
            columns.add(column.group(column.group(1) != null ? 1 : 2));
            end = column.end();
        }
        if (end < list.length() || columns.stream().distinct().count() < columns.size()) {
            throw new IllegalArgumentException("the key of " + table + " is not a list of different columns");
        }
        return List.copyOf(columns);
    }

    /** The pattern for a name in which {@code *} stands for any text. */
    public static Pattern wildcard(String name) {
        return Pattern.compile(Pattern.quote(name).replace("*", "\\E.*\\Q"), Pattern.DOTALL);
    }

    /** The names by which an option can mean a table, the most qualified first, in lower case. */
    public static List<String> namesOf(TableId table) {
        String name = "." + table.name();
        return List.of(
                fold(table.toString()), fold(table.database() + name), fold(table.schema() + name), fold(table.name()));
    }

    /**
     * Whether the key that was given replaces the message's. Under PostgreSQL's USING INDEX, a delete does not tell the
     * key that its message names. A wildcard is meant only for tables that have no other.
     */
    boolean overrules(TableId table) {
        return !Producers.isMySql(table) && namesOf(table).stream().anyMatch(byName::containsKey);
    }

    /** The key that was given for the schema's table, spelled as the schema spells its columns; empty if none was. */
    List<String> of(RowSchema schema) {
        return given(namesOf(schema.table())).stream()
                .map(name -> schema.indexOf(name) >= 0
                        ? name
                        : schema.columns().stream()
                                .map(Column::name)
                                .filter(name::equalsIgnoreCase)
                                .findFirst()
                                .orElse(name))
                .toList();
    }

    private List<String> given(List<String> names) {
        for (String name : names) {
            List<String> key = byName.get(name);
            if (key != null) {
                return key;
            }
        }
        return byWildcard.entrySet().stream()
                .filter(entry -> names.stream().anyMatch(entry.getKey().asMatchPredicate()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(List.of());
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return byName.toString();
    }
}
