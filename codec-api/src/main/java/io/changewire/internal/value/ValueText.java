package io.changewire.internal.value;

import io.changewire.ColumnType;
import io.changewire.RowImage;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The text of any row value: what {@link RowImage#getString(int)} gives. */
public final class ValueText {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final ColumnType ANY = ColumnType.of(ColumnType.Kind.ANY);

    private ValueText() {}

    /** The text of a value without a column: an instant in UTC, and fractions no longer than needed. */
    public static String of(Object value) {
        return of(value, ANY);
    }

    public static String of(Object value, ColumnType type) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof Double || value instanceof Float) {
            return Floats.print((Number) value);
        }
        if (value instanceof LocalDateTime time) {
            return TemporalText.of(time, type.scale().orElse(0));
        }
        if (value instanceof Instant instant) {
            return of(LocalDateTime.ofInstant(instant, type.zone()), type);
        }
        if (value instanceof RepeatedTime time) {
            return of(time.wallClock(), type);
        }
        if (value instanceof Duration time) {
            return TemporalText.of(time, type.scale().orElse(0));
        }
        if (value instanceof byte[] bytes) {
            return HEX.formatHex(bytes);
        }
        if (value instanceof List<?> labels && type.kind() == ColumnType.Kind.SET) {
            return labels.stream().map(String::valueOf).collect(Collectors.joining(","));
        }
        if (value instanceof List || value instanceof Map || value instanceof RowImage) {
            return appendJson(new StringBuilder(), value, type).toString();
        }
        return type.kind() == ColumnType.Kind.YEAR && value.equals(0) ? "0000" : value.toString();
    }

    /** The labels in the text of a SET. MySQL allows no comma in them. */
    public static List<String> labels(String set) {
        return set.isEmpty() ? List.of() : List.of(set.split(",", -1));
    }

    /** MySQL has no nested values but JSON, so that is how they print. */
    private static StringBuilder appendJson(StringBuilder json, @Nullable Object value, ColumnType type) {
        ColumnType element = type.element().orElse(ANY);
        int start = json.length();
        if (value instanceof List<?> list) {
            list.forEach(item -> appendJson(json.append(','), item, element));
            return enclose(json, start, "[", "]");
        }
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> appendMember(json, String.valueOf(key), item, element));
            return enclose(json, start, "{", "}");
        }
        if (value instanceof RowImage row) {
            row.toMap()
                    .forEach((name, item) -> appendMember(
                            json, name, item, row.schema().column(name).type()));
            return enclose(json, start, "{", "}");
        }
        if (value == null || value instanceof Boolean || value instanceof Integer) {
            return json.append(value);
        }
        boolean number = value instanceof BigDecimal || (value instanceof Number n && Double.isFinite(n.doubleValue()));
        return number ? json.append(of(value, type)) : appendQuoted(json, of(value, type));
    }

    private static void appendMember(StringBuilder json, String name, @Nullable Object value, ColumnType type) {
        appendJson(appendQuoted(json.append(','), name).append(':'), value, type);
    }

    /** Closes items that were each written after a comma, the first of which becomes the opening bracket. */
    private static StringBuilder enclose(StringBuilder json, int start, String open, String close) {
        return json.replace(start, start + 1, open).append(close);
    }

    private static StringBuilder appendQuoted(StringBuilder json, String text) {
        json.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ') {
                json.append("\\u").append(HEX.toHexDigits(c));
            } else {
                json.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return json.append('"');
    }
}
