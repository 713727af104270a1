package io.changewire.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.WireMessage;
import io.changewire.testing.Outcome;
import io.changewire.testing.TestData;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanalBadInputTest {
    private static final String GOOD =
            "{'type':'INSERT','database':'db','table':'t','mysqlType':{'a':'int'},'data':[{'a':'1'}]}";

    private final ChangeDecoder decoder = Codecs.decoder(Json.CANAL);

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "{'type':'INSERT','data':[{'a':secret}]}; the JSON is malformed",
                "{'type':'INSERT','data':[{'a':'secret}]}; the JSON is truncated",
                "{'type':'INSERT','data':[{'a':'secret\\q'}]}; the JSON is malformed",
                "{'type':'INSERT','data':[{'a':'1'}]}{}; more JSON follows",
                "[{'type':'INSERT','data':[{'a':'1'}]}]; not a JSON object",
                "{'type':'INSERT','data':[{'a':'1'}],'type':'DELETE'}; duplicate key",
                "{'x':1,'x':2,'type':'INSERT','data':[{'a':'1'}]}; duplicate key",
                "{'type':'INSERT','data':[{'a':'secret','\\u0061':'2'}]}; a: a row has a duplicate key",
                "{'type':'INSERT','mysqlType':{'a':'int','a':'text'},'data':[{'a':'1'}]}; duplicate key",
                "{'type':'INSERT','data':'secret'}; 'data' must be rows",
                "{'type':'INSERT','data':[null]}; a row is null",
                "{'type':'INSERT','data':[]}; neither rows nor SQL",
                "{'type':'ALTER','data':[{'a':'1'}]}; type ALTER has rows",
                "{'type':'secret','data':[{'a':'1'}]}; 'type' is none of INSERT",
                "{'data':[{'a':'1'}]}; 'type' is missing",
                "{'type':'INSERT','es':'secret','data':[{'a':'1'}]}; 'es' is not a whole number",
                "{'type':'INSERT','pkNames':'a','data':[{'a':'1'}]}; 'pkNames' must be an array",
                "{'type':'INSERT','table':{},'data':[{'a':'1'}]}; 'table' must be a string"
            })
    void theErrorNamesTheCauseAndTheOffsetButNoValue(String message, String reason) {
        assertThatThrownBy(() -> decoder.decode(Json.bytes(message)))
                .isInstanceOf(DecodeException.class)
                .hasMessageMatching("Cannot decode canal-json at byte \\d+: .*")
                .hasMessageContaining(reason)
                .hasMessageNotContaining("secret")
                .hasNoCause();
        assertThat(decoder.decode(Json.bytes(GOOD))).hasSize(1);
    }

    @Test
    void theOffsetCountsBytesFromTheStartOfTheMessage() {
        byte[] array = Json.bytes("....{'梨':1,'data':7}");

        assertThat(catchThrowableOfType(
                                DecodeException.class, () -> decoder.decode(WireMessage.of(array, 4, array.length - 4)))
                        .offset())
                .hasValue(16);
    }

    @Test
    void everyCutIsAnError() {
        byte[] message = TestData.caseMessages("canal-versions.jsonl").get(3);
        decoder.decode(message);

        for (int length = 1; length < message.length; length++) {
            assertThat(Outcome.of(decoder, Arrays.copyOf(message, length)))
                    .singleElement()
                    .asString()
                    .matches("error: .* at byte \\d+: .*");
        }
    }

    @Test
    void deepNestingIsRefusedAlsoInAKnownShape() {
        decoder.decode(Json.bytes(GOOD));

        assertThat(decoder.decode(Json.bytes(GOOD.replace("'1'", "[".repeat(97) + "]".repeat(97)))))
                .hasSize(1);
        for (int depth : new int[] {98, 1_000_000}) {
            assertThatThrownBy(() ->
                            decoder.decode(Json.bytes(GOOD.replace("'1'", "[".repeat(depth) + "]".repeat(depth)))))
                    .hasMessageContainingAll("at byte", "nested deeper than the limit of 100");
        }
    }

    @Test
    void aValueThatContradictsItsTypeNamesTableAndColumn() {
        RowImage row = Json.rows(GOOD.replace("'1'", "'secret'")).get(0).row();

        assertThatThrownBy(() -> row.get("a"))
                .hasMessage("Cannot decode canal-json: db.t.a: the value is not a number");
    }

    @Test
    void aDamagedKeyIsNotTakenForAKnownOne() {
        decoder.decode(Json.bytes("{'type':'INSERT','data':[{'d':'1'}]}"));

        assertThatThrownBy(
                        () -> decoder.decode("{\"type\":\"INSERT\",\"data\":[{\"\u00FFd\":1}]}".getBytes(ISO_8859_1)))
                .hasMessageContainingAll("at byte 27", "UTF-8");
    }

    @Test
    void halfASurrogatePairIsNoText() {
        RowImage row =
                Json.rows("{'type':'INSERT','data':[{'a':'\\ud83c x'}]}").get(0).row();

        assertThatThrownBy(() -> row.get("a")).hasMessageContaining("not valid UTF-8");
    }

    @Test
    void oneWideRowAndManyEmptyOnesCannotTakeMemoryByTheSquare() {
        String wide =
                IntStream.range(0, 10_000).mapToObj(i -> "'" + i + "':1").collect(Collectors.joining(",", "{", "}"));
        decoder.decode(Json.bytes("{'type':'INSERT','data':[" + wide + "]}"));

        assertThatThrownBy(() ->
                        decoder.decode(Json.bytes("{'type':'INSERT','data':[" + wide + ",{}".repeat(100_000) + "]}")))
                .hasMessageContaining("cannot be of one table");
    }

    @Test
    void aRowPastTheColumnLimitIsRefused() {
        assertThatThrownBy(() -> Codecs.decoder(Json.CANAL, Map.of("max-columns", "1"))
                        .decode(Json.bytes("{'type':'INSERT','data':[{'a':1,'b':2}]}")))
                .hasMessageContaining("max-columns");
    }
}
