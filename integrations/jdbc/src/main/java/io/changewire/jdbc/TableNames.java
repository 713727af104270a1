package io.changewire.jdbc;

import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.internal.table.TableKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The option {@code table-names}: what each source table is called in the target. */
final class TableNames {
    static final Option<TableNames> OPTION = Option.of(
            "table-names",
            "a list such as: shop.orders=orders_copy, eu.*=eu_{table}, *={database}_{schema}_{table}",
            TableNames::parse,
            "The tables' names in the target. The first entry that matches counts, and a table that none matches keeps its name.");
    static final TableNames UNCHANGED = new TableNames(List.of());

    private static final Pattern ENTRY = Pattern.compile("\\s*+([^=]*[^=\\s])\\s*+=\\s*+([^=]*[^=\\s])\\s*+");
    private static final Pattern PART = Pattern.compile("\\{(database|schema|table)}");

    private final List<Entry> entries;

    private TableNames(List<Entry> entries) {
        this.entries = entries;
    }

    private static TableNames parse(String text) {
        List<Entry> entries = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            Matcher entry = ENTRY.matcher(item);
            if (!entry.matches()) {
                throw new IllegalArgumentException("an entry is written source=target");
            }
            if (PART.matcher(entry.group(2)).replaceAll("").matches("(?s).*[{}*.].*")) {
                throw new IllegalArgumentException("a target is a name without a schema, in which only {database},"
                        + " {schema} and {table} are replaced");
            }
            entries.add(new Entry(TableKeys.wildcard(entry.group(1).toLowerCase(Locale.ROOT)), entry.group(2)));
        }
        return new TableNames(entries);
    }

    String of(TableId table) {
        List<String> names = TableKeys.namesOf(table);
        return entries.stream()
                .filter(entry -> names.stream().anyMatch(entry.source().asMatchPredicate()))
                .findFirst()
                .map(entry -> PART.matcher(entry.target())
                        .replaceAll(part -> Matcher.quoteReplacement(part(table, part.group(1)))))
                .orElse(table.name());
    }

    private static String part(TableId table, String name) {
        return name.equals("database") ? table.database() : name.equals("schema") ? table.schema() : table.name();
    }

    private record Entry(Pattern source, String target) {}
}
