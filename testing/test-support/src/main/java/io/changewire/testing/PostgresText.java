package io.changewire.testing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.InvalidDate;
import io.changewire.RowImage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells whether a decoded value is the one that PostgreSQL printed. It uses the JDK's parsers and none of ours. */
public final class PostgresText {
    private static final String QUOTED = "\"((?:[^\"\\\\]|\\\\.)*+)\"";
    private static final Pattern ELEMENT = Pattern.compile(QUOTED + "|([^,{}]++)");
    private static final Pattern PAIR = Pattern.compile(QUOTED + "=>(?:" + QUOTED + "|NULL)");
    private static final Pattern DATE = Pattern.compile("(\\d+)-(\\d+)-(\\d+)(?: ([\\d:.]+)(?:\\+00)?)?( BC)?");
    private static final Pattern INTERVAL_PART = Pattern.compile("([-+]?\\d+) (year|mon|day)|([-+]?)(\\d+:[\\d:.]+)");
    private static final Pattern ISO_INTERVAL = Pattern.compile("P(.+)Y(.+)M(.+)D(T.+)");
    private static final Duration MONTH = Duration.ofSeconds((long) (30.4375 * 86_400));

    private PostgresText() {}

    public static boolean spells(String type, @Nullable String text, @Nullable Object value) {
        if (text == null || value == null) {
            return text == null && value == null;
        }
        String name = type.replaceAll("\\(.*\\)", "");
        if (name.endsWith("[]") || name.equals("vector") || name.equals("halfvec")) {
            String element = name.endsWith("[]") ? type.replace("[]", "") : "real";
            List<String> texts =
                    elements(text.replaceFirst("^\\[\\d+:\\d+]=", "").replaceAll("^.|.$", ""));
            return value instanceof List<?> list
                    && list.size() == texts.size()
                    && IntStream.range(0, list.size()).allMatch(i -> spells(element, texts.get(i), list.get(i)));
        }
        if (text.endsWith("infinity") && !name.endsWith("range")) {
            return value.equals(new InvalidDate(text));
        }
        return switch (name) {
            case "smallint", "integer" -> value.equals(Integer.valueOf(text));
            case "bigint", "oid" -> value.equals(Long.valueOf(text));
            case "boolean" -> value.equals(text.startsWith("t"));
            case "real" -> Float.valueOf(text).equals(((Number) value).floatValue());
            case "double precision" -> value.equals(Double.valueOf(text));
            case "numeric", "price", "money" -> spellsNumber(text.replaceAll("[$,]", ""), value);
            case "bit", "bit varying" -> new BigInteger("0" + text, 2).equals(bits(value));
            case "bytea" -> spellsBytes(HexFormat.of().parseHex(text.substring(2)), value);
            case "date" -> value.equals(dateTime(text).toLocalDate());
            case "timestamp without time zone" -> value.equals(dateTime(text));
            case "timestamp with time zone" -> value.equals(dateTime(text).toInstant(ZoneOffset.UTC));
            case "time without time zone" -> value.equals(time(text));
            case "time with time zone" ->
                OffsetTime.parse(text.matches(".*[-+]\\d\\d") ? text + ":00" : text)
                        .withOffsetSameInstant(ZoneOffset.UTC)
                        .equals(OffsetTime.parse((String) value));
            case "interval" -> interval(text).equals(value instanceof String iso ? isoInterval(iso) : value);
            case "hstore" -> hstore(text).equals(value instanceof String json ? parseJson(json) : value);
            case "geometry", "geography" -> Arrays.equals(HexFormat.of().parseHex(text), afterSrid(value));
            case "point", "box" -> endsInCoordinates(afterSrid(value), text);
            case "sparsevec" -> text.equals(sparseVector((RowImage) value));
            default -> text.equals(value instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : value);
        };
    }

    private static List<String> elements(String list) {
        return ELEMENT.matcher(list)
                .results()
                .map(it -> it.group(1) != null
                        ? unescape(it.group(1))
                        : it.group(2).equals("NULL") ? null : it.group(2))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static @Nullable String unescape(@Nullable String quoted) {
        return quoted == null ? null : quoted.replaceAll("\\\\(.)", "$1");
    }

    /** Without source types, a decimal in string mode is text, in which Debezium has its own words. */
    private static boolean spellsNumber(String text, Object value) {
        if (value instanceof Double number) {
            return number.equals(Double.valueOf(text));
        }
        String word = Map.of("NaN", "NAN", "Infinity", "POSITIVE_INFINITY").get(text);
        return word != null
                ? word.equals(value)
                : new BigDecimal(text).compareTo(new BigDecimal(value.toString())) == 0;
    }

    private static BigInteger bits(Object value) {
        if (value instanceof byte[] littleEndian) {
            return IntStream.range(0, littleEndian.length)
                    .mapToObj(i -> BigInteger.valueOf(littleEndian[i] & 0xFF).shiftLeft(8 * i))
                    .reduce(BigInteger.ZERO, BigInteger::add);
        }
        return new BigInteger(value instanceof Boolean bit ? (bit ? "1" : "0") : value.toString());
    }

    /** Under {@code binary.handling.mode} the schema calls the bytes a string. */
    private static boolean spellsBytes(byte[] bytes, Object value) {
        return Objects.deepEquals(bytes, value)
                || value.equals(HexFormat.of().formatHex(bytes))
                || value.equals(Base64.getEncoder().encodeToString(bytes));
    }

    private static LocalDateTime dateTime(String text) {
        Matcher parts = matched(DATE, text);
        int year = Integer.parseInt(parts.group(1));
        return LocalDate.of(
                        parts.group(5) == null ? year : 1 - year,
                        Integer.parseInt(parts.group(2)),
                        Integer.parseInt(parts.group(3)))
                .atTime(parts.group(4) == null ? LocalTime.MIN : LocalTime.parse(parts.group(4)));
    }

    private static Duration time(String text) {
        return Duration.parse("PT" + text.replaceFirst(":", "H").replaceFirst(":", "M") + "S");
    }

    private static Duration interval(String text) {
        Map<String, Duration> units = Map.of("year", MONTH.multipliedBy(12), "mon", MONTH, "day", Duration.ofDays(1));
        return INTERVAL_PART
                .matcher(text)
                .results()
                .map(part -> part.group(2) != null
                        ? requireNonNull(units.get(part.group(2))).multipliedBy(Long.parseLong(part.group(1)))
                        : time(part.group(4)).multipliedBy(part.group(3).equals("-") ? -1 : 1))
                .reduce(Duration.ZERO, Duration::plus);
    }

    private static Duration isoInterval(String text) {
        Matcher parts = matched(ISO_INTERVAL, text);
        return MONTH.multipliedBy(12 * Long.parseLong(parts.group(1)) + Long.parseLong(parts.group(2)))
                .plus(Duration.parse("P" + parts.group(3) + "D" + parts.group(4)));
    }

    private static Map<String, String> hstore(String text) {
        Map<String, String> pairs = new HashMap<>();
        PAIR.matcher(text).results().forEach(pair -> pairs.put(unescape(pair.group(1)), unescape(pair.group(2))));
        return pairs;
    }

    private static Object parseJson(String json) {
        try {
            return new ObjectMapper().readValue(json, Map.class);
        } catch (JsonProcessingException e) {
            throw new AssertionError(e);
        }
    }

    private static byte[] afterSrid(Object geometry) {
        return Arrays.copyOfRange((byte[]) geometry, Integer.BYTES, ((byte[]) geometry).length);
    }

    /** A point's WKB ends in the point, and that of a box's ring in the corner that PostgreSQL prints first. */
    private static boolean endsInCoordinates(byte[] wkb, String text) {
        Matcher corner = matched(Pattern.compile("\\(([^,]+),([^)]+)\\).*"), text);
        ByteBuffer buffer = ByteBuffer.wrap(wkb).order(wkb[0] == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        return buffer.getDouble(wkb.length - 16) == Double.parseDouble(corner.group(1))
                && buffer.getDouble(wkb.length - 8) == Double.parseDouble(corner.group(2));
    }

    /** Avro has no maps with int keys, so there the entries are records. */
    private static String sparseVector(RowImage vector) {
        Map<Object, Object> entries = new TreeMap<>();
        if (vector.get("vector") instanceof Map<?, ?> map) {
            entries.putAll(map);
        } else {
            requireNonNull(vector.getList("vector"))
                    .forEach(it -> entries.put(((RowImage) it).get("key"), ((RowImage) it).get("value")));
        }
        return entries.entrySet().stream()
                .map(entry -> entry.getKey() + ":" + entry.getValue().toString().replaceFirst("\\.0$", ""))
                .collect(Collectors.joining(",", "{", "}/" + vector.get("dimensions")));
    }

    private static Matcher matched(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.matches()) {
            throw new AssertionError(text + " is not " + pattern);
        }
        return matcher;
    }
}
