package io.changewire.flink;

import static io.changewire.flink.Inputs.table;
import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.EncodeException;
import io.changewire.testing.flink.FormatTable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WritingTest {
    @ParameterizedTest
    @ValueSource(strings = {"canal-protobuf", "canal-json", "debezium-json"})
    void everyScalarTypeReadsBackEqual(String format) throws Exception {
        FormatTable table = table(format, """
                        b BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, n DECIMAL(38,10), \
                        c STRING, x BYTES, dy DATE, tm TIME(3), dt TIMESTAMP(6), ts TIMESTAMP_LTZ(3)""").with("time-zone", "Asia/Shanghai");
        List<Row> rows = List.of(
                Row.of(
                        true,
                        Byte.MIN_VALUE,
                        Short.MAX_VALUE,
                        Integer.MIN_VALUE,
                        Long.MAX_VALUE,
                        1.1f,
                        -2.5e300,
                        new BigDecimal("1234567890123456789012345678.0123456789"),
                        "\"},{\n价格😀",
                        new byte[] {0, 10, -1},
                        LocalDate.parse("1000-01-01"),
                        LocalTime.parse("23:59:59.999"),
                        LocalDateTime.parse("1969-12-31T23:59:59.999999"),
                        Instant.parse("2024-06-01T00:00:00.123Z")),
                new Row(14));

        assertThat(table.read(table.write(rows))).containsExactlyElementsOf(rows);
    }

    @Test
    void flinksOwnCanalJsonReadsWhatIsWritten() throws Exception {
        String columns = "id INT, total DECIMAL(6,2)";
        BigDecimal total = new BigDecimal("9.50");

        List<byte[]> messages = table("canal-json", columns)
                .with("database-name", "shop")
                .with("table-name", "orders")
                .write(Stream.of(INSERT, UPDATE_BEFORE, UPDATE_AFTER, DELETE)
                        .map(kind -> Row.ofKind(kind, 7, total))
                        .toList());

        assertThat(new FormatTable("canal-json", columns)
                        .metadata("database", "table")
                        .read(messages))
                .containsExactlyElementsOf(Stream.of(INSERT, DELETE, INSERT, DELETE)
                        .map(kind -> Row.ofKind(kind, 7, total, "shop", "orders"))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-protobuf", "canal-json", "debezium-json"})
    void anUpsertStaysAnUpdate(String format) throws Exception {
        FormatTable table = table(format, "id INT NOT NULL, n INT").primaryKey("id");
        List<Row> rows = List.of(Row.of(7, 1), Row.ofKind(UPDATE_AFTER, 7, 2), Row.ofKind(DELETE, 7, null));

        assertThat(table.read(table.write(rows))).containsExactlyElementsOf(rows);
    }

    @Test
    void refusesWhatTheFormatCannotHold() {
        assertThatThrownBy(() -> table("avro", "id INT").write(List.of(Row.ofKind(DELETE, 7))))
                .isInstanceOf(EncodeException.class)
                .hasMessageContaining("changes-as-rows");
        assertThatThrownBy(() -> table("canal-json", "v DOUBLE").write(List.of(Row.of(Double.NaN))))
                .hasMessageContainingAll("db.t.v", "NaN");
        assertThatThrownBy(() -> table("maxwell-json", "v INT").write(List.of()))
                .hasMessageContaining("No encoder for format 'maxwell-json'");
        assertThatThrownBy(() -> table("debezium-json", "id INT")
                        .primaryKey("id")
                        .with("tombstones", "true")
                        .write(List.of(Row.ofKind(DELETE, 7))))
                .hasMessageContaining("one message for each row");
    }
}
