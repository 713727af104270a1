package io.changewire.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.EventSerializer;
import io.changewire.RowChange;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Storing an event changes neither a value nor its text. */
class StoredTextTest {
    private static final int MOST_MESSAGES = 200;

    static Stream<Path> captures() {
        String[] producers = {"canal-json", "canal-protobuf.", "debezium-", "maxwell-"};
        return Stream.concat(TestData.captures(producers).stream(), TestData.postgresCaptures(producers).stream())
                .filter(file -> !TestData.scenario(file).contains("perf"))
                .filter(file -> !TestData.name(file).matches(".*-(keys|headers|unwrap).*"));
    }

    @ParameterizedTest
    @MethodSource("captures")
    void everyCapturedValueKeepsItsText(Path capture) throws IOException {
        List<ChangeEvent> events = storable(capture);

        assertThat(events).isNotEmpty();
        for (ChangeEvent event : events) {
            assertThat(Facts.of(stored(stored(event)))).isEqualTo(Facts.of(event));
            if (stored(event) instanceof RowChange restored) {
                // A copy is written value by value, where the restored change itself is written as it was read.
                assertThat(Facts.of(stored(restored.toBuilder().build()))).isEqualTo(Facts.of(event));
            }
        }
    }

    @Test
    void anEditOfARestoredChangeIsStoredWithIt() throws IOException {
        RowChange restored = (RowChange) stored(maxwell("", "\"type\":\"insert\",\"data\":{\"c\":1}"));

        assertThat(stored(RowChange.delete(restored.row()).rowIndex(7).build()))
                .isEqualTo(RowChange.delete(restored.row()).rowIndex(7).build());
        assertThat(((RowChange) stored(restored.toBuilder()
                                .after(restored.row().with("c", 2L))
                                .build()))
                        .row())
                .hasToString("{c=2}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''          | 1e3
            ''          | -0.0
            ''          | {"b": 1.50, "a": [1E2]}
            datetime    | "2024-06-01 08:00:00.500"
            """)
    void aSpellingThatOnlyTheMessageTellsIsKept(String type, String json) throws IOException {
        ChangeEvent event = maxwell(type, "\"type\":\"insert\",\"data\":{\"c\":" + json + "}");

        assertThat(((RowChange) stored(event)).row().getString("c"))
                .isEqualTo(type.isEmpty() ? json : json.replace("\"", ""));
    }

    @Test
    void anUnchangedValueKeepsItsSpellingInBothImages() throws IOException {
        RowChange update =
                (RowChange) stored(maxwell("", "\"type\":\"update\",\"data\":{\"n\":2,\"c\":1e3},\"old\":{\"n\":1}"));

        assertThat(update.before()).hasToString("{n=1, c=1e3}");
        assertThat(update.after()).hasToString("{n=2, c=1e3}");
        assertThat(update.changedColumns()).containsExactly("n");
    }

    private static ChangeEvent maxwell(String type, String members) {
        return Codecs.decoder("maxwell-json", type.isEmpty() ? Map.of() : Map.of("column-types", "c " + type))
                .decode(("{\"database\":\"d\",\"table\":\"t\"," + members + "}").getBytes(UTF_8))
                .get(0);
    }

    static ChangeEvent stored(ChangeEvent event) throws IOException {
        return EventSerializer.fromBytes(EventSerializer.toBytes(event));
    }

    /** Leaves out the few rows with a value that only {@code getString} can read, such as a DECIMAL that is NaN. */
    static List<ChangeEvent> storable(Path capture) {
        Map<String, String> options = new HashMap<>(TestData.options(capture));
        options.put("repeated-times", "earlier");
        String format = TestData.name(capture).replaceAll("^([a-z]+-[a-z]+).*", "$1");
        if (format.equals("debezium-avro")) {
            format = "avro-confluent";
            options.put(
                    "schema-dir",
                    capture.resolveSibling("debezium-avro-schemas").toString());
        }
        ChangeDecoder decoder = Codecs.decoder(format, options);
        List<ChangeEvent> events = new ArrayList<>();
        for (byte[] message :
                TestData.messages(capture).stream().limit(MOST_MESSAGES).toList()) {
            try {
                List<ChangeEvent> decoded = decoder.decode(message);
                TestData.rows(decoded).forEach(RowChange::checkValues);
                events.addAll(decoded);
            } catch (DecodeException e) {
                assertThat(TestData.scenario(capture)).as(e.getMessage()).matches("pg-.*|odd-values");
            }
        }
        return events;
    }
}
