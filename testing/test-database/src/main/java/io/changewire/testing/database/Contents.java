package io.changewire.testing.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables so that equal values are equal text, whatever their column's type and the kind of server. Binary is hex, a
 * boolean or a bit string is a number, an instant is in UTC, and no fraction ends in zero.
 */
final class Contents {
    private Contents() {}

    static List<String> tables(Database database) {
        return database
                .query("SELECT table_name FROM information_schema.tables WHERE table_schema = " + ownSchema(database))
                .stream()
                .map(row -> requireNonNull(row.get(0)))
                .sorted()
                .toList();
    }

    private static String ownSchema(Database database) {
        return database.server() == Server.MARIADB ? "database()" : "current_schema()";
    }

    static List<Map<String, @Nullable String>> rows(Database database, String table) {
        boolean mariadb = database.server() == Server.MARIADB;
        int dot = mariadb || tables(database).contains(table) ? -1 : table.indexOf('.');
        String schema = dot < 0 ? "" : table.substring(0, dot);
        String name = table.substring(dot + 1);
        List<List<@Nullable String>> columns =
                database.query("SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = "
                        + (dot < 0 ? ownSchema(database) : "'" + schema + "'") + " AND table_name = '"
                        + (mariadb ? name.replace("\\", "\\\\") : name).replace("'", "''")
                        + "' ORDER BY ordinal_position");
        if (columns.isEmpty()) {
            throw new IllegalStateException("There is no table " + table);
        }
        String select = columns.stream()
                .map(column -> {
                    String quoted = quote(requireNonNull(column.get(0)), mariadb);
                    String type = requireNonNull(column.get(1));
                    return mariadb ? mariadbText(quoted, type) : postgresText(quoted, type);
                })
                .collect(joining(", "));
        List<Map<String, @Nullable String>> rows = new ArrayList<>();
        for (var values :
                database.query("SELECT " + select + " FROM " + (dot < 0 ? "" : schema + ".") + quote(name, mariadb))) {
            Map<String, @Nullable String> row = new LinkedHashMap<>();
            for (int i = 0; i < values.size(); i++) {
                String text = values.get(i);
                row.put(
                        columns.get(i).get(0),
                        text == null
                                ? null
                                : plain(text, requireNonNull(columns.get(i).get(1))));
            }
            rows.add(row);
        }
        rows.sort(Comparator.comparing(row -> new TreeMap<>(row).toString()));
        return rows;
    }

    private static String quote(String name, boolean mariadb) {
        String mark = mariadb ? "`" : "\"";
        return mark + name.replace(mark, mark + mark) + mark;
    }

    private static String mariadbText(String column, String type) {
        if (type.matches(".*(blob|binary|point|string|polygon)|geom.*")) {
            return "HEX(" + column + ")";
        }
        if (type.matches("float|double")) {
            return "CAST(CAST(" + column + " AS DOUBLE) AS CHAR)";
        }
        return "CAST(" + column + (type.equals("bit") ? " + 0" : "") + " AS CHAR CHARACTER SET utf8mb4)";
    }

    private static String postgresText(String column, String type) {
        return switch (type) {
            case "bytea" -> "upper(encode(" + column + ", 'hex'))";
            case "boolean" -> column + "::int::text";
            case "real" -> column + "::float8::text";
            case "money" -> column + "::numeric::text";
            case "timestamp with time zone" -> "(" + column + " AT TIME ZONE 'UTC')::text";
            case "character" -> "concat(" + column + ") || left(" + column + ", 0)";
            default -> column + "::text";
        };
    }

    private static String plain(String text, String type) {
        if (type.matches("(tiny|small|medium|big)?int(eger)?|year|decimal|numeric|float|real|double.*")
                && text.matches("[-+.eE\\d]+")) {
            BigDecimal number = type.matches("float|real|double.*")
                    ? new BigDecimal(Double.parseDouble(text))
                    : new BigDecimal(text);
            return number.stripTrailingZeros().toPlainString();
        }
        return type.matches("(date)?time.*") ? text.replaceFirst("(\\.\\d*[1-9])0+$|\\.0+$", "$1") : text;
    }
}
