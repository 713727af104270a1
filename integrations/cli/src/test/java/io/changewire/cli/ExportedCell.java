package io.changewire.cli;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A value as DuckDB read it from an exported file.
 *
 * @param type DuckDB's type of the column
 * @param text DuckDB's text, with bytes in hex and a list's elements between commas; null for NULL
 */
record ExportedCell(String type, String text) {
    static List<Map<String, ExportedCell>> rowsOf(Path file) {
        Map<String, String> types = new LinkedHashMap<>();
        DuckDb.rows("DESCRIBE FROM " + DuckDb.parquet(file))
                .forEach(column -> types.put(column.get("column_name"), column.get("column_type")));
        String columns = types.entrySet().stream()
                .map(column -> textOf(column.getValue())
                        .formatted('"' + column.getKey().replace("\"", "\"\"") + '"'))
                .collect(Collectors.joining(", "));
        return DuckDb.rows("SELECT " + columns + " FROM " + DuckDb.parquet(file)).stream()
                .map(row -> {
                    Map<String, ExportedCell> cells = new LinkedHashMap<>();
                    row.forEach((name, text) -> cells.put(name, new ExportedCell(types.get(name), text)));
                    return cells;
                })
                .toList();
    }

    private static String textOf(String type) {
        if (type.endsWith("[]")) {
            return "array_to_string([coalesce(e::VARCHAR, 'NULL') FOR e IN %1$s], ',') AS %1$s";
        }
        return type.equals("BLOB") ? "hex(%1$s) AS %1$s" : "%s";
    }

    /** Whether it is the value that MariaDB or PostgreSQL printed, in a column of the given type. */
    boolean is(String declared, String truth) {
        if (text == null || truth == null) {
            return text == null && truth == null;
        }
        try {
            return truth.equals(text) || isSpelledOtherwise(declared, truth);
        } catch (RuntimeException unparsed) {
            return false;
        }
    }

    private boolean isSpelledOtherwise(String declared, String truth) {
        if (type.endsWith("[]")) {
            return truth.replaceAll("^(\\[\\d+:\\d+]=)?[{\\[]|[}\\]]$", "").equals(text);
        }
        return switch (type.replaceFirst("[( ].*", "")) {
            case "BOOLEAN" -> text.equals("true") == truth.matches("1|t");
            case "BLOB" -> truth.replace("\\x", "").toUpperCase(Locale.ROOT).equals(text);
            case "TIMESTAMP", "TIMESTAMP_NS" -> shortTime(truth).equals(shortTime(text));
            case "FLOAT" -> Float.valueOf((float) real(truth)).equals((float) real(text));
            case "DOUBLE" -> Double.valueOf(real(truth)).equals(real(text));
            case "VARCHAR" ->
                declared.matches("(numeric|decimal).*")
                        ? number(truth).compareTo(number(text)) == 0
                        : declared.matches("date|timestamp.*")
                                && shortTime(truth).equals(shortTime(text));
            default ->
                declared.matches("(time|interval)(\\b.*)")
                        ? Duration.parse(truth.replaceFirst("(-?)(\\d+):(\\d+):(.*)", "$1PT$2H$3M$4S"))
                                .equals(Duration.ofNanos(1000).multipliedBy(Long.parseLong(text)))
                        : number(truth).compareTo(number(text)) == 0;
        };
    }

    private static String shortTime(String time) {
        return time.replaceAll("^\\+|\\+00$", "")
                .replaceFirst("(\\.\\d*?)0*$", "$1")
                .replaceFirst("\\.$", "");
    }

    private static double real(String text) {
        return Double.parseDouble(
                text.replaceAll("[$,]", "").replace("nan", "NaN").replaceFirst("inf$", "Infinity"));
    }

    private static BigDecimal number(String text) {
        return new BigDecimal(text.replaceAll("[$,]", ""));
    }
}
