package io.changewire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ColumnType.Kind;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowImageTest {
    private static RowImage cell(Kind kind, Object value) {
        return RowImage.builder(RowSchema.builder(TableId.of("db", "t"))
                        .column("c", kind)
                        .build())
                .set("c", value)
                .build();
    }

    @Test
    void schemasWhoseNamesShareAHashDoNotShareOne() {
        // "Aa" and "BB" have one hash, and so has every name that is made of as many of them.
        List<String> names = IntStream.range(1024, 2048)
                .mapToObj(n -> Integer.toBinaryString(n).replace("0", "Aa").replace("1", "BB"))
                .toList();

        assertThat(names.stream()
                        .map(name ->
                                RowSchema.builder(TableId.of("d", name)).build().hashCode()))
                .doesNotHaveDuplicates();
        assertThat(names.stream()
                        .map(name -> RowSchema.builder(TableId.UNKNOWN)
                                .column(name, ColumnType.Kind.INT)
                                .build()
                                .hashCode()))
                .doesNotHaveDuplicates();
        assertThat(names.stream().map(name -> TableId.of("d", name))).isSorted();
    }

    @Test
    void anAbsentColumnNamesTheOptionsOnlyWhereTheyCanHelp() {
        RowSchema postgres = RowSchema.builder(new TableId("shop", "public", "orders"))
                .column("id", ColumnType.Kind.INT)
                .build();
        RowSchema mysql = RowSchema.builder(TableId.of("shop", "orders"))
                .column("id", ColumnType.Kind.INT)
                .build();

        assertThatThrownBy(() -> RowImage.builder(postgres).build().get("id"))
                .hasMessageContainingAll("shop.public.orders.id", "table-keys", "full-row-tables");
        assertThatThrownBy(() -> RowImage.builder(mysql).build().get("id"))
                .hasMessageContaining("isPresent")
                .hasMessageNotContaining("table-keys");
    }

    @Test
    void aColumnIsAValueOrNullOrAbsent() {
        RowSchema schema = RowSchema.builder(TableId.of("db", "t"))
                .column("value", Kind.INT)
                .column("null", Kind.INT)
                .column("absent", Kind.INT)
                .build();
        RowImage row =
                RowImage.builder(schema).set("value", 1).set("null", null).build();

        assertThat(row.size()).isEqualTo(3);
        assertThat(row.toMap()).containsOnlyKeys("value", "null");
        assertThat(row.isNull("null")).isTrue();
        assertThat(row.getDecimal("null")).isNull();
        assertThat(row.isPresent("absent")).isFalse();
        assertThat(row.isPresent("unknown")).isFalse();
        assertThatThrownBy(() -> row.getInt("null"))
                .isInstanceOf(NoSuchElementException.class)
                .hasMessageContaining("db.t.null is NULL");
        assertThatThrownBy(() -> row.getString("absent"))
                .isInstanceOf(NoSuchElementException.class)
                .hasMessageContaining("absent");
        assertThatThrownBy(() -> row.isNull("absent")).isInstanceOf(NoSuchElementException.class);
        assertThatThrownBy(() -> row.get("unknown"))
                .isInstanceOf(NoSuchElementException.class)
                .hasMessageContaining("[value, null, absent]");
    }

    @Test
    void numbersConvertWhereNothingIsLost() {
        assertThat(cell(Kind.DECIMAL, new BigDecimal("7.00")).getInt(0)).isEqualTo(7);
        assertThat(cell(Kind.INT, -5).getBoolean(0)).isTrue();
        assertThat(cell(Kind.INT, 0).getBoolean(0)).isFalse();
        assertThat(cell(Kind.FLOAT, 1.1f).getDecimal(0)).isEqualTo(new BigDecimal("1.1"));
        assertThat(cell(Kind.DOUBLE, 0x1p62).getLong(0)).isEqualTo(1L << 62);
    }

    @Test
    void aGetterThatWouldLoseSomethingThrows() {
        assertThatThrownBy(() -> cell(Kind.LONG, 1L << 31).getInt(0))
                .isInstanceOf(DecodeException.class)
                .hasMessageContainingAll("db.t.c", "getLong");
        assertThatThrownBy(() -> cell(Kind.BIG_INTEGER, new BigDecimal("9223372036854775808"))
                        .getLong(0))
                .hasMessageContaining("getDecimal");
        assertThatThrownBy(() -> cell(Kind.DECIMAL, new BigDecimal("1.5")).getLong(0))
                .hasMessageContaining("fraction");
        assertThatThrownBy(() -> cell(Kind.DOUBLE, 1e300).getFloat(0)).hasMessageContaining("does not fit");
        assertThatThrownBy(() -> cell(Kind.DOUBLE, Double.NaN).getDecimal(0)).hasMessageContaining("NaN");
        assertThatThrownBy(() -> cell(Kind.TEXT, "12").getLong(0)).hasMessageContaining("cannot be read as a number");
        assertThatThrownBy(() -> cell(Kind.DATETIME, LocalDateTime.MIN).getInstant(0))
                .hasMessageContaining("wall-clock");
    }

    @Test
    void untypedTextIsKeptAndConvertsOnRequest() {
        assertThat(cell(Kind.UNTYPED, "3.10E-8").get(0)).isEqualTo("3.10E-8");
        assertThat(cell(Kind.UNTYPED, "3.1E-8").getDecimal(0)).isEqualTo(new BigDecimal("0.000000031"));
        assertThat(cell(Kind.UNTYPED, "9007199254740993").getLong(0)).isEqualTo(9007199254740993L);
        assertThat(cell(Kind.UNTYPED, "true").getBoolean(0)).isTrue();
        assertThat(cell(Kind.UNTYPED, "2024-02-29").getDate(0)).isEqualTo("2024-02-29");
        assertThat(cell(Kind.UNTYPED, "2024-02-29T01:02:03").getDateTime(0)).isEqualTo("2024-02-29T01:02:03");
        assertThat(cell(Kind.UNTYPED, "2024-02-29 01:02:03Z").getInstant(0)).isEqualTo("2024-02-29T01:02:03Z");
        assertThat(cell(Kind.UNTYPED, "-25:00:00").getDuration(0)).hasHours(-25);
        assertThatThrownBy(() -> cell(Kind.UNTYPED, "2024-02-29 01:02:03").getInstant(0))
                .hasMessageContaining("offset")
                .hasNoCause();
        assertThatThrownBy(() -> cell(Kind.UNTYPED, "abcd").getBytes(0)).hasMessageContaining("spelling of binary");
    }

    @Test
    void jdbcValuesAreOfClassesThatDriversTake() {
        assertThat(cell(Kind.TIME, Duration.ofHours(-30)).getJdbcValue(0)).isEqualTo("-30:00:00");
        assertThat(cell(Kind.SET, List.of("a", "b")).getJdbcValue(0)).isEqualTo("a,b");
        assertThat(cell(Kind.DATE, new InvalidDate("0000-00-00")).getJdbcValue(0))
                .isEqualTo("0000-00-00");
        assertThat(cell(Kind.TIME, Duration.ofHours(13)).getJdbcValue(0)).isEqualTo(LocalTime.of(13, 0));
        assertThatThrownBy(() -> cell(Kind.TIMESTAMP, Instant.EPOCH).getJdbcValue(0))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("JdbcBinder");
    }

    @Test
    void nestedValuesPrintAsJson() {
        Object nested = List.of(Map.of("k\"", List.of()), cell(Kind.TEXT, "a\n\\"), 1.5, Map.of());

        assertThat(cell(Kind.ARRAY, nested).getString(0)).isEqualTo("[{\"k\\\"\":[]},{\"c\":\"a\\u000A\\\\\"},1.5,{}]");
    }

    @Test
    void noCallerCanChangeARowsBytes() {
        byte[] given = {1};
        RowImage row = cell(Kind.ARRAY, List.of(given));

        given[0] = 2;
        ((byte[]) row.getList(0).get(0))[0] = 3;

        assertThat(row)
                .isEqualTo(cell(Kind.ARRAY, List.of(new byte[] {1})))
                .hasSameHashCodeAs(cell(Kind.ARRAY, List.of(new byte[] {1})));
    }

    @Test
    void equalityIsByNamesPresenceAndValues() {
        RowSchema ab = RowSchema.builder(TableId.UNKNOWN)
                .column("a", Kind.INT)
                .column("b", Kind.INT)
                .build();
        RowSchema ba = RowSchema.builder(TableId.UNKNOWN)
                .column("b", Kind.INT)
                .column("a", Kind.INT)
                .build();
        RowImage row = RowImage.builder(ab).set("a", 1).set("b", null).build();
        RowImage reordered = RowImage.builder(ba).set("a", 1).set("b", null).build();

        assertThat(row)
                .isEqualTo(reordered)
                .hasSameHashCodeAs(reordered)
                .isNotEqualTo(RowImage.builder(ab).set("a", 1).build());
    }

    @Test
    void theBuilderTakesOnlyWhatSuitsTheType() {
        ColumnType money =
                ColumnType.builder(Kind.DECIMAL).precision(5).scale(2).build();
        RowImage.Builder row = RowImage.builder(
                RowSchema.builder(TableId.UNKNOWN).column("total", money).build());

        assertThat(row.set("total", 7).build().get(0)).isEqualTo(new BigDecimal("7.00"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> row.set("total", new BigDecimal("7.001")))
                .withMessageContaining("total");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> row.set("total", "7"))
                .withMessageContaining("takes a BigDecimal");
    }
}
