package io.changewire.stored;

import static io.changewire.stored.StoredTextTest.stored;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.UnavailableException;
import io.changewire.WireMessage;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Shanghai's clocks showed 01:30 twice on 11 September 1988. Row 4 of the capture {@code timezone} has the earlier
 * instant in {@code ts}, and the later one in {@code ts6}.
 */
class RepeatedTimesTest {
    private static final String TEXT = "1988-09-11 01:30:00";
    private static final Instant EARLIER = Instant.parse("1988-09-10T16:30:00Z");
    private static final Instant LATER = Instant.parse("1988-09-10T17:30:00Z");
    private static final Map<String, String> SHANGHAI = Map.of("time-zone", "Asia/Shanghai");

    @ParameterizedTest
    @ValueSource(strings = {"canal-protobuf", "canal-json", "tencent", "ogg-json"})
    void onlyTheInstantIsInDoubtBeforeAndAfterStoring(String source) throws IOException {
        RowChange decoded = change(source, Map.of());
        for (RowChange change : List.of(decoded, (RowChange) stored(decoded))) {
            RowImage row = change.row();
            change.checkValues();

            assertInDoubt(() -> row.get("ts"), "moment.ts");
            assertInDoubt(() -> row.getInstant("ts"), "moment.ts");
            assertInDoubt(row::toMap, "moment.ts");
            assertThat(row.isNull("ts")).isFalse();
            assertThat(row.getString("ts")).isEqualTo(TEXT);
            assertThat(row.getDateTime("ts")).isEqualTo("1988-09-11T01:30");
            assertThat(change.toString()).contains("ts=" + TEXT);
            assertThat(change.key().toString()).isEqualTo("{\"id\":4}");
            assertThat(change).isEqualTo(decoded).hasSameHashCodeAs(decoded);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-protobuf", "canal-json", "tencent", "ogg-json"})
    void theOptionChoosesTheInstant(String source) {
        assertThat(change(source, Map.of("repeated-times", "earlier")).row().get("ts"))
                .isEqualTo(EARLIER);
        assertThat(change(source, Map.of("repeated-times", "later")).row().get("ts"))
                .isEqualTo(LATER);
    }

    @Test
    void aTimeInDoubtIsNotTakenForAnInvalidDate() {
        RowImage row = change("canal-json", Map.of("invalid-dates", "null")).row();

        assertThat(row.isNull("ts")).isFalse();
        assertThat(row.getString("ts6")).isEqualTo(TEXT + ".000000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-protobuf", "canal-json"})
    void canalsTextIsWrittenBackOnlyInTheSameZone(String format) {
        List<RowChange> changes = List.of(change(format, Map.of()));
        WireMessage message = Codecs.encoder(format, SHANGHAI).encode(changes).get(0);

        assertThat(TestData.rows(Codecs.decoder(format, SHANGHAI).decode(message)))
                .extracting(RowChange::row)
                .containsExactly(changes.get(0).row());
        assertInDoubt(() -> Codecs.encoder(format, Map.of("time-zone", "UTC")).encode(changes), "moment.ts");
        assertInDoubt(() -> Codecs.encoder("debezium-json", Map.of()).encode(changes), "moment.ts");
    }

    @ParameterizedTest
    @CsvSource({"1988-09-11 01:30:00, false", "1988-09-11 01:31:00, true", "1988-09-11 03:00:00, true"})
    void anUpdateIsComparedAndSplitByItsText(String old, boolean changed) {
        RowChange update = (RowChange) decode("canal-json", Map.of(), """
                {"database":"d","table":"moment","type":"UPDATE","pkNames":["id"],"mysqlType":{"id":"int","ts":"timestamp"},
                 "data":[{"id":"5","ts":"%s"}],"old":[{"id":"4","ts":"%s"}]}""".formatted(TEXT, old));
        RowImage moved = update.splitKeyChange().get(1).row();

        assertThat(update.isChanged("ts")).isEqualTo(changed);
        assertThat(requireNonNull(update.before()).getString("ts")).isEqualTo(old);
        assertThat(moved.getString("ts")).isEqualTo(TEXT);
        assertInDoubt(() -> moved.get("ts"), "moment.ts");
    }

    @Test
    void aKeyNeedsTheInstantSinceTwoRowsCanShareTheText() {
        RowChange insert = (RowChange) decode("canal-json", Map.of(), """
                {"database":"d","table":"moment","type":"INSERT","pkNames":["ts"],"mysqlType":{"ts":"timestamp"},
                 "data":[{"ts":"%s"}]}""".formatted(TEXT));

        assertInDoubt(insert::key, "moment.ts");
    }

    @Test
    void goldenGatesTimesOfAnEventAreInDoubtToo() throws IOException {
        ChangeEvent event = stored(change("ogg-json", Map.of()));

        assertInDoubt(() -> event.source().time(), "time of the event");
        assertInDoubt(() -> event.source().captureTime(), "time of the event");
        assertThat(event.source().extras()).containsEntry("op_ts", TEXT + ".000000");
        assertThat(change("ogg-json", Map.of("repeated-times", "later"))
                        .source()
                        .time())
                .contains(LATER);
    }

    private static void assertInDoubt(ThrowingCallable call, String subject) {
        assertThatThrownBy(call)
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll(subject, "repeated-times")
                .hasMessageNotContaining("1988");
    }

    private static RowChange change(String source, Map<String, String> options) {
        if (source.equals("ogg-json")) {
            return (RowChange)
                    decode(source, with(options, Map.of("column-types", "ts TIMESTAMP")), """
                    {"table":"d.moment","op_type":"I","op_ts":"%1$s.000000","current_ts":"1988-09-11T01:30:01.000000",
                     "primary_keys":["id"],"after":{"id":4,"ts":"%1$s"}}""".formatted(TEXT));
        }
        boolean dialect = source.equals("tencent");
        String format = dialect ? "canal-json" : source;
        Map<String, String> all = with(with(options, SHANGHAI), dialect ? Map.of("dialect", source) : Map.of());
        String file = format + (format.endsWith("json") ? ".jsonl" : ".frames");
        return TestData.rows(TestData.decodeAll(
                        Codecs.decoder(format, all), TestData.messages(TestData.capture("timezone", file))))
                .get(3);
    }

    private static ChangeEvent decode(String format, Map<String, String> options, String message) {
        return Codecs.decoder(format, with(options, SHANGHAI))
                .decode(message.getBytes(UTF_8))
                .get(0);
    }

    private static Map<String, String> with(Map<String, String> options, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(options);
        all.putAll(more);
        return all;
    }
}
