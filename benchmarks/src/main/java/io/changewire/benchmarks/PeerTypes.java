package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.function.Function;

/** How a peer turns Canal's text into the classes that Changewire gives. Each is chosen once for a column. */
enum PeerTypes {
    /** With {@link DateTimeFormatter}, as most consumers do. */
    FORMATTER,
    /** With a parser that trusts fixed positions and checks nothing: about as fast as a consumer can get. */
    QUICK_DATES;

    private static final DateTimeFormatter DATETIME = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .optionalStart()
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .toFormatter(Locale.ROOT);

    Function<String, Object> parserFor(String mysqlType) {
        boolean unsigned = mysqlType.contains("unsigned");
        return switch (mysqlType.replaceFirst("[( ].*", "")) {
            case "tinyint", "smallint", "mediumint" -> Integer::valueOf;
            case "int" -> unsigned ? Long::valueOf : Integer::valueOf;
            case "bigint" -> unsigned ? BigDecimal::new : Long::valueOf;
            case "double" -> Double::valueOf;
            case "decimal" -> {
                int scale = scaleOf(mysqlType);
                yield text -> new BigDecimal(text).setScale(scale);
            }
            case "date" -> this == FORMATTER ? LocalDate::parse : PeerTypes::quickDate;
            case "datetime", "timestamp" ->
                this == FORMATTER ? text -> LocalDateTime.parse(text, DATETIME) : PeerTypes::quickDateTime;
            case "binary" -> text -> text.getBytes(ISO_8859_1);
            default -> text -> text;
        };
    }

    static int scaleOf(String decimal) {
        return Integer.parseInt(decimal.replaceAll(".*,|\\).*", ""));
    }

    static LocalDate quickDate(String text) {
        return LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
    }

    static LocalDateTime quickDateTime(String text) {
        int nanos = digits(text, 20, text.length());
        for (int digit = text.length(); nanos != 0 && digit < 29; digit++) {
            nanos *= 10;
        }
        return quickDate(text).atTime(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19), nanos);
    }

    private static int digits(String text, int from, int to) {
        int value = 0;
        for (int i = from; i < to; i++) {
            value = value * 10 + text.charAt(i) - '0';
        }
        return value;
    }
}
