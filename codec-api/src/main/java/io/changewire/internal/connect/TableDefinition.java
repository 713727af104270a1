package io.changewire.internal.connect;

import static java.util.stream.Collectors.joining;

import io.changewire.RowImage;
import io.changewire.internal.mysql.SqlWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Spells the first table of Debezium's {@code tableChanges} as the elements of a CREATE TABLE. Defaults are left out:
 * Debezium gives an expression such as {@code NOW()} as a constant, or as none.
 */
final class TableDefinition {
    private static final String POSITIVE = "[1-9]\\d{0,8}";

    private TableDefinition() {}

    /** Takes JSON's lists and maps, or Avro's lists and records. Empty if they tell no column. */
    static String of(@Nullable Object tableChanges) {
        List<?> changes = list(tableChanges);
        Object table = changes.isEmpty() ? null : member(changes.get(0), "table");
        List<String> elements = new ArrayList<>();
        for (Object column : list(member(table, "columns"))) {
            if (!(member(column, "name") instanceof String name && member(column, "typeName") instanceof String type)) {
                return "";
            }
            boolean isRequired = String.valueOf(member(column, "optional")).equals("false");
            elements.add(SqlWords.quote(name) + " " + withParameters(type, column) + (isRequired ? " NOT NULL" : ""));
        }
        List<?> key = list(member(table, "primaryKeyColumnNames"));
        if (!key.isEmpty() && !elements.isEmpty()) {
            elements.add(key.stream()
                    .map(name -> SqlWords.quote(String.valueOf(name)))
                    .collect(joining(", ", "PRIMARY KEY (", ")")));
        }
        return String.join(", ", elements);
    }

    private static String withParameters(String type, @Nullable Object column) {
        List<?> labels = list(member(column, "enumValues"));
        if (!labels.isEmpty()) {
            // Each label comes in its quotes.
            return type + labels.stream().map(String::valueOf).collect(joining(",", "(", ")"));
        }
        String length = String.valueOf(member(column, "length"));
        if (!length.matches(POSITIVE) || type.contains("(")) {
            return type;
        }
        String digits = String.valueOf(member(column, "scale"));
        String scale = digits.matches(POSITIVE) ? "," + digits : "";
        return type.replaceFirst("(?i)( unsigned| zerofill| identity| binary|$)", "(" + length + scale + ")$1");
    }

    private static List<?> list(@Nullable Object value) {
        return value instanceof List<?> list ? list : List.of();
    }

    private static @Nullable Object member(@Nullable Object object, String name) {
        if (object instanceof RowImage record) {
            return record.isPresent(name) ? record.get(name) : null;
        }
        return object instanceof Map<?, ?> members ? members.get(name) : null;
    }
}
