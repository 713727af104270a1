package io.changewire.json.table;

import io.changewire.Option;
import io.changewire.Options;
import io.changewire.TableId;
import io.changewire.spi.mysql.MySqlType;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The option {@code column-types}: MySQL types for the columns of messages that tell none. */
public final class ColumnTypes {
    public static final Option<ColumnTypes> OPTION = Option.of(
            "column-types",
            "a list such as: total DECIMAL(12,2), orders.paid_at DATETIME(3), shop.users.photo BLOB",
            ColumnTypes::new,
            "The MySQL types of columns, by name or by table and name, for messages that tell none.");

    // A comma ends an entry unless it is inside backticks, quotes or parentheses.
    private static final Pattern ENTRY = Pattern.compile(
            "\\G\\s*+((?:`[^`]++`|[^\\s`=:,;])++)\\s*+[=:]?\\s*+((?:[^,;(]++|\\((?:'[^']*+'|[^')]++)*+\\))++)(?:[,;]\\s*+|\\z)");

    private static final ColumnTypes NONE = new ColumnTypes("");

    private final Map<String, MySqlType> byName = new HashMap<>();

    private ColumnTypes(String text) {
        Matcher entry = ENTRY.matcher(text);
        int end = 0;
        while (entry.find()) {
            MySqlType type = MySqlType.parse(entry.group(2).strip());
            if (type.family() == MySqlType.Family.UNKNOWN
                    || byName.put(fold(entry.group(1).replace("`", "")), type) != null) {
                throw new IllegalArgumentException("An unknown type, or a second one, for " + entry.group(1));
            }
            end = entry.end();
        }
        if (!text.substring(end).isBlank()) {
            throw new IllegalArgumentException("No name and type at character " + end);
        }
    }

    public static ColumnTypes of(Options options) {
        return options.find(OPTION).orElse(NONE);
    }

    /** The type under the column's most qualified name that was given. As in MySQL's column names, case is ignored. */
    public Optional<MySqlType> find(TableId table, String column) {
        if (byName.isEmpty()) {
            return Optional.empty();
        }
        String name = table.name() + "." + column;
        return Stream.of(table + "." + column, table.database() + "." + name, table.schema() + "." + name, name, column)
                .flatMap(candidate -> Stream.ofNullable(byName.get(fold(candidate))))
                .findFirst();
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return byName.toString();
    }
}
