package io.changewire.json.bind;

import io.changewire.Column;
import io.changewire.DecodeException;
import io.changewire.RowSchema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the column that a property's name means: {@code orderId} finds {@code order_id} and {@code ORDER ID}. */
final class ColumnMatcher {
    private static final Pattern SEPARATORS = Pattern.compile("[_ -]");

    private final RowSchema schema;
    private final Map<String, List<String>> byLooseName;

    /** A column with one of the {@code reserved} names belongs to the property of exactly that name. */
    ColumnMatcher(RowSchema schema, Set<String> reserved) {
        this.schema = schema;
        byLooseName = schema.columns().stream()
                .map(Column::name)
                .filter(name -> !reserved.contains(name))
                .collect(Collectors.groupingBy(ColumnMatcher::loosen));
    }

    /** The index of the column for the first name that has one, or -1. Exact matches come first. */
    int find(List<String> names) {
        for (String name : names) {
            if (schema.indexOf(name) >= 0) {
                return schema.indexOf(name);
            }
        }
        for (String name : names) {
            List<String> columns = byLooseName.getOrDefault(loosen(name), List.of());
            if (columns.size() > 1) {
                throw new DecodeException("the property " + name + " could mean any of the columns " + columns)
                        .advise("name one with @JsonProperty");
            }
            if (!columns.isEmpty()) {
                return schema.indexOf(columns.get(0));
            }
        }
        return -1;
    }

    static String loosen(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
