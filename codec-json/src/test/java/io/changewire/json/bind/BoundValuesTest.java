package io.changewire.json.bind;

import static io.changewire.json.bind.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Date;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One column, {@code v}, into one property of each class. */
class BoundValuesTest {
    enum Size {
        SMALL,
        LARGE,
        ONE_SIZE,
        @JsonProperty("x-large")
        HUGE
    }

    enum Code {
        PAID(20),
        NEW(1);

        @JsonValue
        final int code;

        Code(int code) {
            this.code = code;
        }
    }

    record Money(BigDecimal amount) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Money {}
    }

    record Address(String streetName, int zip) {}

    record Node(int n, List<Node> children) {}

    record AsInt(int v) {}

    record AsInteger(Integer v) {}

    record AsByte(byte v) {}

    record AsShort(short v) {}

    record AsLong(long v) {}

    record AsFlag(boolean v) {}

    record AsChar(char v) {}

    record AsFloat(float v) {}

    record AsDouble(double v) {}

    record AsDecimal(BigDecimal v) {}

    record AsBigInteger(BigInteger v) {}

    record AsText(String v) {}

    record AsObject(Object v) {}

    record AsUuid(UUID v) {}

    record AsMoney(Money v) {}

    record AsSize(Size v) {}

    record AsCode(Code v) {}

    record AsSizes(EnumSet<Size> v) {}

    record AsLabels(List<String> v) {}

    record AsYear(Year v) {}

    record AsLocalDate(LocalDate v) {}

    record AsDateTime(LocalDateTime v) {}

    record AsLocalTime(LocalTime v) {}

    record AsDuration(Duration v) {}

    record AsInstant(Instant v) {}

    record AsOffset(OffsetDateTime v) {}

    record AsDate(Date v) {}

    record AsTimestamp(Timestamp v) {}

    record AsSqlDate(java.sql.Date v) {}

    record AsSqlTime(Time v) {}

    record AsBerlinDate(
            @JsonFormat(pattern = "yyyy-MM-dd HH:mm:ss", timezone = "Europe/Berlin")
            Date v) {}

    record AsPatterned(@JsonFormat(pattern = "dd/MM/yyyy") LocalDate v) {}

    record AsMillis(
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) Date v) {}

    @SuppressWarnings("ArrayRecordComponent")
    record AsDoubles(double[] v) {}

    record AsAddress(Address v) {}

    record AsNode(Node v) {}

    record AsMap(Map<String, Object> v) {}

    record AsInts(List<Integer> v) {}

    record AsPrices(Map<String, BigDecimal> v) {}

    record AsInstants(List<Instant> v) {}

    record AsTree(JsonNode v) {}

    @SuppressWarnings("ArrayRecordComponent")
    record AsBytes(byte[] v) {}

    static Stream<Arguments> exact() {
        String wide = "12345678901234567890123456789012345.123456789012345678901234567890";
        Instant instant = Instant.parse("2024-03-01T01:30:00.250Z");
        String sizes = "('small','large','x-large')";
        return Stream.of(
                arguments("int", "-2147483648", new AsInt(Integer.MIN_VALUE)),
                arguments("decimal(5,2)", "7.00", new AsInt(7)),
                arguments("varchar(9)", "42", new AsInt(42)),
                arguments("", "42", new AsInt(42)),
                arguments("int", null, new AsInteger(null)),
                arguments("tinyint", "-128", new AsByte((byte) -128)),
                arguments("tinyint unsigned", "255", new AsShort((short) 255)),
                arguments("bigint unsigned", "9223372036854775807", new AsLong(Long.MAX_VALUE)),
                arguments("tinyint(1)", "2", new AsFlag(true)),
                arguments("bit(1)", "0", new AsFlag(false)),
                arguments("char(1)", "Y", new AsChar('Y')),
                arguments("float", "0.1", new AsFloat(0.1f)),
                arguments("double", "0.1", new AsFloat(0.1f)),
                arguments("double", "1.7976931348623157E308", new AsDouble(Double.MAX_VALUE)),
                arguments("decimal(10,2)", "9.90", new AsDouble(9.9)),
                arguments("decimal(65,30)", wide, new AsDecimal(new BigDecimal(wide))),
                arguments("decimal(65,30)", wide, new AsMoney(new Money(new BigDecimal(wide)))),
                arguments(
                        "bigint unsigned",
                        "18446744073709551615",
                        new AsBigInteger(BigInteger.TWO.pow(64).subtract(BigInteger.ONE))),
                arguments("decimal(9,9)", "0.000000010", new AsText("0.000000010")),
                arguments("datetime", "0000-00-00 00:00:00", new AsText("0000-00-00 00:00:00")),
                arguments("text", "", new AsText("")),
                arguments("date", "2024-03-01", new AsObject(LocalDate.of(2024, 3, 1))),
                arguments("char(36)", "00000000-0000-0001-0000-000000000002", new AsUuid(new UUID(1, 2))),
                arguments("binary(16)", "\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\2", new AsUuid(new UUID(1, 2))),
                arguments("enum" + sizes, "1", new AsSize(Size.SMALL)),
                arguments("enum" + sizes, "3", new AsSize(Size.HUGE)),
                arguments("varchar(9)", "one-size", new AsSize(Size.ONE_SIZE)),
                arguments("bigint", "1709256600250", new AsMillis(Date.from(instant))),
                arguments("json", "\"PT1H30M\"", new AsDuration(Duration.ofMinutes(90))),
                arguments("tinyint", "1", new AsCode(Code.NEW)),
                arguments("", "20", new AsCode(Code.PAID)),
                arguments("set" + sizes, "5", new AsSizes(EnumSet.of(Size.SMALL, Size.HUGE))),
                arguments("set" + sizes, "3", new AsLabels(List.of("small", "large"))),
                arguments("year", "2024", new AsYear(Year.of(2024))),
                arguments("date", "1000-01-01", new AsLocalDate(LocalDate.of(1000, 1, 1))),
                arguments(
                        "datetime(6)",
                        "2024-03-01 09:30:00.000001",
                        new AsDateTime(LocalDateTime.of(2024, 3, 1, 9, 30, 0, 1000))),
                arguments("", "2024-03-01 09:30:00", new AsDateTime(LocalDateTime.of(2024, 3, 1, 9, 30))),
                arguments("time", "23:59:59", new AsLocalTime(LocalTime.of(23, 59, 59))),
                arguments("time", "-838:00:00", new AsDuration(Duration.ofHours(-838))),
                arguments("", "100:00:00", new AsDuration(Duration.ofHours(100))),
                arguments("timestamp(3)", "2024-03-01 09:30:00.250", new AsInstant(instant)),
                arguments(
                        "timestamp(3)",
                        "2024-03-01 09:30:00.250",
                        new AsOffset(instant.atOffset(ZoneOffset.ofHours(8)))),
                arguments("timestamp(3)", "2024-03-01 09:30:00.250", new AsDate(Date.from(instant))),
                arguments(
                        "timestamp(6)",
                        "2024-03-01 09:30:00.250001",
                        new AsTimestamp(Timestamp.from(instant.plusNanos(1000)))),
                arguments("date", "2024-03-01", new AsSqlDate(java.sql.Date.valueOf("2024-03-01"))),
                arguments("time", "09:30:00", new AsSqlTime(Time.valueOf("09:30:00"))),
                arguments("datetime(3)", "2024-03-01 02:30:00.250", new AsBerlinDate(Date.from(instant))),
                arguments("char(10)", "01/03/2024", new AsPatterned(LocalDate.of(2024, 3, 1))),
                arguments(
                        "json",
                        "{\"street_name\": \"Elm\", \"zip\": 7, \"more\": []}",
                        new AsAddress(new Address("Elm", 7))),
                arguments("longtext", "{\"zip\": 7}", new AsAddress(new Address(null, 7))),
                arguments("json", "null", new AsAddress(null)),
                arguments(
                        "json",
                        "{\"n\":1,\"children\":[{\"n\":2}]}",
                        new AsNode(new Node(1, List.of(new Node(2, null))))),
                arguments("json", "{\"a\": 1}", new AsText("{\"a\": 1}")),
                arguments("json", "7", new AsInt(7)),
                arguments("json", "{\"a\": [" + wide + "]}", new AsMap(Map.of("a", List.of(new BigDecimal(wide))))),
                arguments("json", "{\"a_b\": 1.10}", new AsPrices(Map.of("a_b", new BigDecimal("1.10")))),
                arguments("json", "[1, null]", new AsInts(Arrays.asList(1, null))),
                arguments("json", "[\"2024-03-01T09:30:00.25+08:00\"]", new AsInstants(List.of(instant))),
                arguments(
                        "json",
                        "[" + wide + "]",
                        new AsTree(JsonNodeFactory.instance.arrayNode().add(new BigDecimal(wide)))),
                arguments(
                        "longtext",
                        "[1]",
                        new AsTree(JsonNodeFactory.instance.arrayNode().add(1))));
    }

    @ParameterizedTest
    @MethodSource("exact")
    void aValueBindsExactly(String type, String text, Object expected) {
        assertThat(RowBinder.bind(row("v", type, text), expected.getClass())).isEqualTo(expected);
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                arguments("int unsigned", "2147483648", AsInt.class, "does not fit an int"),
                arguments("tinyint unsigned", "200", AsByte.class, "does not fit a byte"),
                arguments("int", "32768", AsShort.class, "does not fit a short"),
                arguments("bigint unsigned", "9223372036854775808", AsLong.class, "does not fit a long"),
                arguments("decimal(5,2)", "7.25", AsLong.class, "fraction"),
                arguments("decimal(5,2)", "7.25", AsBigInteger.class, "fraction"),
                arguments("varchar(9)", "", AsInteger.class, "not a number"),
                arguments("varchar(9)", "s3cret", AsFlag.class, "not a number"),
                arguments("int", "s3cret", AsInt.class, "the property is int AsInt.v"),
                arguments("int", null, AsInt.class, "int AsInt.v cannot hold NULL"),
                arguments("tinyint(1)", null, AsFlag.class, "cannot hold NULL"),
                arguments("char(9)", "s3cret", AsChar.class, "one char"),
                arguments("bigint", "9007199254740993", AsDouble.class, "more digits than a Double"),
                arguments("decimal(30,20)", "0.12345678901234567891", AsDouble.class, "more digits than a Double"),
                arguments("double", "1.0E-60", AsFloat.class, "more digits than a Float"),
                arguments("varchar(9)", "s3cret", AsSize.class, "AsSize.v"),
                arguments("varchar(9)", "", AsSize.class, "AsSize.v"),
                arguments("varchar(9)", "", AsUuid.class, "AsUuid.v"),
                arguments("varchar(9)", "s3cret", AsUuid.class, "AsUuid.v"),
                arguments("tinyint", "1", AsSize.class, "AsSize.v"),
                arguments("tinyint", "0", AsCode.class, "AsCode.v"),
                arguments("date", "0000-00-00", AsLocalDate.class, "invalid-dates=null"),
                arguments("datetime", "2024-03-01 09:30:00", AsLocalDate.class, "cannot be read as a LocalDate"),
                arguments("char(10)", "30/02/2024", AsPatterned.class, "AsPatterned.v"),
                arguments("time", "24:00:00", AsLocalTime.class, "use Duration"),
                arguments("time(3)", "09:30:00.250", AsSqlTime.class, "use LocalTime"),
                arguments("datetime", "2024-03-01 09:30:00", AsDate.class, "withZone"),
                arguments("datetime", "2024-03-31 02:30:00", AsBerlinDate.class, "skipped this time"),
                arguments("timestamp(6)", "2024-03-01 09:30:00.250001", AsDate.class, "fraction of a millisecond"),
                arguments("bigint", "1709285400", AsInstant.class, "cannot be read as"),
                arguments("json", "{s3cret", AsAddress.class, "not JSON"),
                arguments("json", "{\"zip\": 7} 8", AsAddress.class, "not JSON"),
                arguments("json", "{\"streetName\": \"s3cret\"}", AsAddress.class, "no value for int Address.zip"),
                arguments("json", "{\"zip\": null}", AsAddress.class, "int Address.zip cannot hold NULL"),
                arguments("json", "\"s3cret\"", AsAddress.class, "AsAddress.v"),
                arguments("json", "null", AsInt.class, "cannot hold NULL"),
                arguments("json", "[9007199254740993]", AsDoubles.class, "more digits than a Double"),
                arguments("json", "[null]", AsDoubles.class, "AsDoubles.v"),
                arguments("json", "[1.5]", AsInts.class, "fraction"),
                arguments("json", "{\"s3cret\": \"s3cret\"}", AsPrices.class, "not a number"),
                arguments("json", "1e999999999", AsBigInteger.class, "limit of 1000 digits"),
                arguments("json", "[".repeat(5000), AsTree.class, "nesting"));
    }

    @ParameterizedTest(name = "{0} into {2}")
    @MethodSource("refused")
    void aValueThatDoesNotFitIsRefusedByColumnAndNotQuoted(String type, String text, Class<?> target, String words) {
        DecodeException e =
                catchThrowableOfType(DecodeException.class, () -> RowBinder.bind(row("V", type, text), target));

        assertThat(e)
                .hasMessageStartingWith("Cannot decode canal-json: shop.orders.V: ")
                .hasMessageContaining(words)
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
        if (text != null && text.length() > 3) {
            assertThat(e).hasMessageNotContaining(text);
        }
    }

    @Test
    void binaryBindsAsItIsAndJsonNumbersKeepTheirScale() {
        assertThat(RowBinder.bind(row("v", "blob", "\0ÿ"), AsBytes.class).v()).containsExactly(0, -1);
        assertThat(RowBinder.bind(row("v", "json", "[1.10]"), AsTree.class).v()).hasToString("[1.10]");
    }

    @Test
    void aZoneGivesAWallClockTimeItsInstant() {
        RowBinder<AsDate> binder = RowBinder.of(AsDate.class).withZone(ZoneId.of("Asia/Tokyo"));

        assertThat(binder.bind(row("v", "datetime", "2024-03-01 09:30:00")).v())
                .isEqualTo(Instant.parse("2024-03-01T00:30:00Z"));
        assertThat(binder.bind(row("v", "date", "2024-03-01")).v()).isEqualTo(Instant.parse("2024-02-29T15:00:00Z"));
        assertThatThrownBy(() -> binder.bind(Rows.rowUnder(Map.of(), "v", "timestamp", "2024-03-01 09:30:00")))
                .hasMessageContaining("set the option time-zone");
    }

    @Test
    void aZeroDateIsNullIfTheDecoderSaysSo() {
        RowImage row = Rows.rowUnder(Map.of("invalid-dates", "null"), "v", "date", "0000-00-00");

        assertThat(RowBinder.bind(row, AsLocalDate.class).v()).isNull();
    }

    @Test
    void nestedRecordsAndArraysBindLikeRows() {
        RowSchema address = RowSchema.builder(TableId.of("", "Address"))
                .column("street_name", ColumnType.Kind.TEXT)
                .column("zip", ColumnType.Kind.LONG)
                .build();
        RowSchema outer = RowSchema.builder(TableId.of("shop", "orders"))
                .column("v", ColumnType.Kind.ANY)
                .build();
        Function<Object, RowImage> holding =
                value -> RowImage.builder(outer).set(0, value).build();

        assertThat(RowBinder.bind(
                        holding.apply(RowImage.builder(address)
                                .set(0, "Elm")
                                .set(1, 7)
                                .build()),
                        AsAddress.class))
                .isEqualTo(new AsAddress(new Address("Elm", 7)));
        assertThat(RowBinder.bind(holding.apply(List.of(Instant.EPOCH)), AsInstants.class)
                        .v())
                .containsExactly(Instant.EPOCH);
        assertThatThrownBy(() -> RowBinder.bind(
                        holding.apply(RowImage.builder(address).set(1, 1L << 40).build()), AsAddress.class))
                .hasMessageContainingAll("shop.orders.v: ", "does not fit an int");
    }

    record Seen(LocalDateTime at) {}

    @Test
    void aTimestampBindsToTheClocksOfTheBindersZone() {
        RowImage row = Rows.rowUnder(Map.of("time-zone", "UTC"), "at", "timestamp", "2024-03-01 01:30:00");

        assertThat(RowBinder.of(Seen.class)
                        .withZone(ZoneId.of("Asia/Shanghai"))
                        .bind(row)
                        .at())
                .isEqualTo("2024-03-01T09:30:00");
    }
}
