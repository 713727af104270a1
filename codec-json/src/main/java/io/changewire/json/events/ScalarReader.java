package io.changewire.json.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.InvalidDate;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.value.Decimals;
import io.changewire.internal.value.Floats;
import io.changewire.internal.value.Temporals;
import io.changewire.json.io.JsonTree;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one value of a known kind, as {@link ValueWriter} spells it. */
final class ScalarReader {
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final Set<String> INFINITE_DATES = Set.of("infinity", "-infinity");

    // PostgreSQL's intervals go past the hours that MySQL's TIME holds.
    private static final Pattern TIME = Pattern.compile("(-?)(\\d{2,16}):([0-5]\\d):([0-5]\\d(?:\\.\\d{1,9})?)");

    private ScalarReader() {}

    /** {@code declared} gives a DECIMAL its digits. */
    static Object read(Object node, Kind kind, ColumnType declared) {
        if (kind == Kind.SET && node instanceof List<?> labels) {
            return labels.stream()
                    .map(label -> read(label == null ? labels : label, Kind.TEXT, declared))
                    .toList();
        }
        boolean isString = node instanceof String;
        if (!isString && !(node instanceof JsonTree.Bare)) {
            throw mismatch(kind);
        }
        String text = JsonTree.text(node);
        try {
            return switch (kind) {
                case ANY -> isString ? Members.whole(text) : bare(text);
                case TEXT, JSON, ENUM, UNTYPED -> Members.whole(text);
                case BOOLEAN -> bare(text) instanceof Boolean truth ? truth : refuse(kind);
                case INT, YEAR -> Integer.valueOf(text);
                case LONG -> Long.valueOf(text);
                case BIG_INTEGER -> Decimals.fit(decimal(text), -1, 0);
                case FLOAT, DOUBLE -> floating(text, kind);
                case DECIMAL -> NOT_FINITE.contains(text) ? Double.valueOf(text) : scaled(decimal(text), declared);
                case BINARY, GEOMETRY -> isString ? padded(Base64.getDecoder().decode(text), declared) : refuse(kind);
                case DATE, DATETIME, TIMESTAMP -> date(text, kind);
                case TIME -> time(text);
                case SET, ROW, ARRAY, MAP -> refuse(kind);
            };
        } catch (IllegalArgumentException | DateTimeException e) {
            throw mismatch(kind); // The JDK's message quotes the value.
        }
    }

    /** As in every other format, a BINARY(n) has its full length. */
    private static byte[] padded(byte[] value, ColumnType type) {
        return value.length < type.length().orElse(0)
                ? MySqlType.parse(type.declared()).pad(value)
                : value;
    }

    static DecodeException mismatch(Kind kind) {
        return new DecodeException("the value is not spelled as one of kind " + kind + " is");
    }

    private static Object refuse(Kind kind) {
        throw mismatch(kind);
    }

    private static Object bare(String text) {
        if (text.equals("true") || text.equals("false")) {
            return text.equals("true");
        }
        BigDecimal number = decimal(text);
        boolean isLong = number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE;
        return isLong ? (Object) number.longValue() : number;
    }

    private static BigDecimal decimal(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return Decimals.parse(bytes, 0, bytes.length);
    }

    private static BigDecimal scaled(BigDecimal number, ColumnType type) {
        int scale = type.scale().orElse(-1);
        return number.scale() == scale ? number : Decimals.fit(number, -1, scale);
    }

    private static Object floating(String text, Kind kind) {
        byte[] bytes = text.getBytes(UTF_8);
        if (kind == Kind.FLOAT) {
            return NOT_FINITE.contains(text) ? Float.parseFloat(text) : Floats.parseFloat(bytes, 0, bytes.length);
        }
        return NOT_FINITE.contains(text) ? Double.parseDouble(text) : Floats.parseDouble(bytes, 0, bytes.length);
    }

    private static Object date(String text, Kind kind) {
        if (INFINITE_DATES.contains(text)) {
            return new InvalidDate(text);
        }
        if (kind == Kind.TIMESTAMP && text.endsWith("Z")) {
            return instant(text);
        }
        if (kind != Kind.TIMESTAMP && (text.startsWith("+") || text.startsWith("-"))) {
            return kind == Kind.DATE ? LocalDate.parse(text) : LocalDateTime.parse(text.replace(' ', 'T'));
        }
        byte[] bytes = text.getBytes(UTF_8);
        Object value = kind == Kind.DATE
                ? Temporals.parseDate(bytes, 0, bytes.length)
                : Temporals.parseDateTime(bytes, 0, bytes.length);
        return kind == Kind.TIMESTAMP && !(value instanceof InvalidDate) ? refuse(kind) : value;
    }

    static Instant instant(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        Instant usual = text.endsWith("Z") ? Temporals.parseUtc(bytes, 0, bytes.length - 1) : null;
        return usual != null ? usual : Instant.parse(text);
    }

    private static Object time(String text) {
        Matcher parts = TIME.matcher(text);
        return parts.matches()
                ? Duration.parse(
                        parts.group(1) + "PT" + parts.group(2) + "H" + parts.group(3) + "M" + parts.group(4) + "S")
                : refuse(Kind.TIME);
    }
}
