package io.changewire.json;

import static io.changewire.json.CanalCasesTest.events;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.SchemaChange;
import io.changewire.testing.TestData;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The producers that spell binary values and times in their own ways. The expected results are model-labelled. */
class CanalDialectsTest {
    @Test
    void oceanBaseWritesBase64EpochSecondsAndUnsignedBigints() {
        List<RowChange> rows = TestData.rows(events("dialect-oceanbase-oms", Map.of("dialect", "oceanbase")));

        assertThat(rows.get(0).row().toMap().values())
                .containsExactly(
                        BigDecimal.ONE,
                        new BigDecimal("18446744073709551613"),
                        new BigDecimal("12345678901234567890.123456789"),
                        new byte[] {0, -1, -128},
                        Instant.parse("2024-03-09T16:00:00.000250Z"),
                        LocalDateTime.parse("2024-03-09T16:00"));
        assertThat(rows.get(1).before()).isEqualTo(rows.get(0).after());
        assertThat(rows.get(1).changedColumns()).containsExactly("worth");
        assertThat(rows.get(1).after().get("worth")).isEqualTo(new BigDecimal("1.50"));
        assertThat(rows.get(2).before()).isEqualTo(rows.get(1).after());
    }

    @Test
    void tencentWritesHexAndAnOffset() {
        List<RowChange> rows = TestData.rows(
                events("dialect-tencent-dts", Map.of("dialect", "tencent", "time-zone", "Asia/Shanghai")));

        assertThat(rows.get(0).row().toMap().values())
                .containsExactly(1, new byte[] {0, -1, -128}, Instant.parse("2024-03-09T16:00:00Z"));
        assertThat(rows.get(1).before()).isEqualTo(rows.get(0).after());
        assertThat(rows.get(1).after().getString("sig")).isEqualTo("CAFE");
    }

    @Test
    void huaweiWritesListsOfBytesAndItsOwnTypeWords() {
        List<ChangeEvent> events = events("dialect-huawei-drs", Map.of("dialect", "huawei"));
        String rest = ", note=tall, checked=2024-03-09 16:00:00, id=1}";

        assertThat(events)
                .map(event -> event instanceof RowChange change
                        ? Json.describe(change)
                        : ((SchemaChange) event).type().name())
                .containsExactly(
                        "CREATE",
                        "SNAPSHOT {tag=07417F" + rest,
                        "UPDATE {tag=07417F" + rest + " -> {tag=" + rest,
                        "DELETE {tag=" + rest,
                        "ALTER");
        assertThat(read("huawei", "blob", "[-1,255, 0]")).isEqualTo(new byte[] {-1, -1, 0});
    }

    @ParameterizedTest
    @CsvSource({"dialect-oceanbase-oms, oceanbase", "dialect-tencent-dts, tencent", "dialect-huawei-drs, huawei"})
    void withoutTheOptionEveryMessageWithBinaryIsRefusedByItsName(String name, String dialect) {
        ChangeDecoder decoder = Codecs.decoder(Json.CANAL);

        assertThat(TestData.caseMessages(name + ".jsonl").stream()
                        .filter(line -> !new String(line, UTF_8).contains("DDL")))
                .isNotEmpty()
                .allSatisfy(line -> assertThatThrownBy(() -> decoder.decode(line))
                        .isInstanceOf(DecodeException.class)
                        .hasMessageContaining("dialect=" + dialect));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "'mysqlType':{'c':'bigint'},'data':[{'c':18446744073709551613}]; oceanbase",
                "'mysqlType':{'c':'timestamp','n':'int64'},'data':[{'c':'1710000000.25','n':'1'}]; oceanbase",
                "'mysqlType':{'c':'timestamp'},'sqlType':{},'data':[{'c':'2024-03-09 16:00:00 +00:00'}]; tencent",
                "'mysqlType':{'c':'varbinary'},'sqlType':{'c':-3},'data':[{'c':'[7, 65]'}]; huawei"
            })
    void withoutTheOptionAValueInAnotherSpellingIsRefusedByItsName(String members, String dialect) {
        RowImage row = Json.rows("{'type':'INSERT'," + members + "}").get(0).row();

        assertThatThrownBy(() -> row.get("c")).hasMessageContaining("dialect=" + dialect);
        assertThatThrownBy(() -> row.getString("c")).hasMessageContaining("dialect=" + dialect);
    }

    @Test
    void marksDoNotMatterWhereTheSpellingsAgreeOrTheUserSaysCanal() {
        assertThat(Json.rows("{'type':'INSERT','mysqlType':{'c':'int64'},'sqlType':null,'data':[{'c':7}]}")
                        .get(0)
                        .row()
                        .get("c"))
                .isEqualTo(7L);
        assertThat(read("canal", "blob", "CAFE")).isEqualTo("CAFE".getBytes(UTF_8));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "oceanbase; blob; ÿ; not base64",
                "tencent; blob; ABC; not hex",
                "huawei; blob; [256]; not a list",
                "huawei; blob; [1,]; not a list",
                "tencent; timestamp; 2024-03-09 16:00:00; time-zone",
                "tencent; timestamp; 2024-03-09 16:00:00 +99:00; impossible offset"
            })
    void aValueThatIsNotInTheDialectsSpellingIsAnError(String dialect, String type, String text, String reason) {
        assertThatThrownBy(() -> read(dialect, type, text))
                .isInstanceOf(DecodeException.class)
                .hasMessageContaining(reason)
                .hasNoCause();
    }

    private static Object read(String dialect, String type, String text) {
        byte[] message = Json.bytes(
                "{'type':'INSERT','mysqlType':{'c':'%s'},'sqlType':{},'data':[{'c':'%s'}]}".formatted(type, text));
        return TestData.rows(
                        Codecs.decoder(Json.CANAL, Map.of("dialect", dialect)).decode(message))
                .get(0)
                .row()
                .get("c");
    }

    @Test
    void aTimeWhoseTypeWasStrippedOfItsScaleKeepsTheDigitsThatWereSent() {
        RowChange change = Json.rows(
                        "{'id':0,'type':'INSERT','mysqlType':{'at':'datetime'},'data':[{'at':'2024-02-03 08:00:20.900'}]}")
                .get(0);

        assertThat(change.row().getString("at")).isEqualTo("2024-02-03 08:00:20.900");
    }
}
