package io.changewire.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.Statement;
import io.changewire.examples.envelope.EnvelopeWriter;
import io.changewire.testing.TestData;
import io.changewire.testing.Truth;
import io.changewire.testkit.TestTable;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeserializerTest {
    private static final byte[] VALUE = {1};

    @ParameterizedTest
    @CsvSource({
        "types, canal-protobuf.frames, canal-protobuf",
        "basic, canal-json.jsonl, canal-json",
        "updates, canal-entry.frames, auto"
    })
    void givesTheDatabasesRows(String scenario, String file, String format) {
        Path capture = TestData.capture(scenario, file);
        ChangeDeserializer deserializer = new ChangeDeserializer();
        deserializer.configure(
                Map.of(
                        "client.id",
                        "of no concern",
                        "changewire.format",
                        format,
                        "changewire.time-zone",
                        ZoneId.of(TestData.options(capture).get("time-zone")),
                        "changewire.max-columns",
                        100),
                false);

        List<ChangeEvent> events = TestData.messages(capture).stream()
                .flatMap(message -> deserializer.deserialize("topic", message).stream())
                .toList();

        assertThat(Truth.compare(scenario, TestData.rows(events))).isEmpty();
    }

    @Test
    void aUsersOwnDecoderWorksWithItsOptions() {
        var deserializer = new ChangeDeserializer(
                Map.of("changewire.format", "envelope", "changewire.key-columns", List.of("id")));
        byte[] message = EnvelopeWriter.write(
                TestTable.of("shop", "orders", "id int", "total decimal(6,2)").insert(7, "9.50"));

        RowChange change =
                (RowChange) deserializer.deserialize("topic", message).get(0);

        assertThat(change.keyColumns()).containsExactly("id");
        assertThat(change.after().getDecimal("total")).isEqualTo("9.50");
    }

    @Test
    void theDecoderSeesTopicKeyAndHeaders() {
        var deserializer = new ChangeDeserializer(Map.of("changewire.format", "echo"));
        var record = new ConsumerRecord<>("orders", 0, 0, "k".getBytes(UTF_8), VALUE);
        record.headers().add("a", "1".getBytes(UTF_8)).add("none", null).add("a", "2".getBytes(UTF_8));

        assertThat(echo(deserializer.deserialize(record))).isEqualTo("orders k a=2");

        new MessageKeyDeserializer().deserialize("orders", record.headers(), record.key());
        assertThat(echo(deserializer.deserialize("orders", record.headers(), VALUE)))
                .isEqualTo("orders k a=2");
    }

    @Test
    void aTombstonesKeyDoesNotPassToTheNextRecord() {
        var deserializer = new ChangeDeserializer(Map.of("changewire.format", "echo"));
        new MessageKeyDeserializer().deserialize("orders", new RecordHeaders(), "k".getBytes(UTF_8));

        assertThat(echo(deserializer.deserialize("orders", new RecordHeaders(), VALUE)))
                .isEqualTo("orders no key");
    }

    @Test
    void aTombstoneHasNoEvents() {
        var deserializer = new ChangeDeserializer(Map.of("changewire.format", "canal-json"));

        assertThat(deserializer.deserialize("topic", null)).isEmpty();
    }

    @Test
    void mistakesInPropertiesAreNamed() {
        assertThatThrownBy(() -> new ChangeDeserializer(Map.of()))
                .hasMessageContainingAll("changewire.format is not set", "canal-json");
        assertThatThrownBy(() -> new ChangeDeserializer(Map.of("changewire.format", "canal")))
                .hasMessageContainingAll("No decoder for format 'canal'", "canal-protobuf");
        assertThatThrownBy(() -> canalWith("changewire.timezone", "UTC"))
                .hasMessageContainingAll("Unknown property changewire.timezone", "time-zone", "on-error");
        assertThatThrownBy(() -> canalWith("changewire.time-zone", "Mars")).hasMessageContaining("time-zone must be");
        assertThatThrownBy(() -> canalWith("changewire.on-error", "ignore"))
                .hasMessageContainingAll("changewire.on-error", "fail, skip");
        assertThatThrownBy(() -> canalWith("changewire.bad-message-handler", String.class))
                .hasMessageContaining("must implement BadMessageHandler");
        assertThatThrownBy(() -> new ChangeDeserializer().configure(Map.of("changewire.format", "auto"), true))
                .hasMessageContaining("value, not its key");
        assertThatThrownBy(() -> new ChangeDeserializer().deserialize("topic", VALUE))
                .hasMessageContaining("give the properties to the constructor");
    }

    @Test
    void aBadSecretIsNotQuoted() {
        assertThatThrownBy(() -> new ChangeDeserializer(Map.of(
                        "changewire.format",
                        "avro-confluent",
                        "changewire.registry.url",
                        new Password("ftp://me:hunter2@127.0.0.1"))))
                .hasMessageContaining("registry.url")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aConstructorsPropertiesWinOverAClientsAndKeepTheRest() {
        var deserializer = new ChangeDeserializer(Map.of("changewire.format", "canal-json"));
        deserializer.configure(Map.of("changewire.format", "echo", "changewire.on-error", "skip"), false);

        assertThat(deserializer.deserialize("topic", VALUE)).isEmpty();
    }

    private static ChangeDeserializer canalWith(String key, Object value) {
        return new ChangeDeserializer(Map.of("changewire.format", "canal-json", key, value));
    }

    private static String echo(List<ChangeEvent> events) {
        return ((Statement) events.get(0)).sql();
    }
}
