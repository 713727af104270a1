package io.changewire.json;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Framing;
import io.changewire.WireMessage;
import io.changewire.testing.TestData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A JSON file as people save it reads like the clean one. */
class JsonFramingTest {
    private static final Framing FRAMING =
            Codecs.providers().decoder(Json.CANAL).framing();
    private static final List<byte[]> CLEAN = TestData.messages(TestData.capture("types", "canal-json.jsonl"));

    static Stream<Arguments> files() throws IOException {
        List<String> lines = CLEAN.stream().map(line -> new String(line, UTF_8)).toList();
        List<String> pretty = new ArrayList<>();
        for (String line : lines) {
            pretty.add(new ObjectMapper().readTree(line).toPrettyString());
        }
        return Stream.of(
                Arguments.of("CRLF", String.join("\r\n", lines) + "\r\n", UTF_8),
                Arguments.of("byte-order mark, no last newline", "\uFEFF" + String.join("\n", lines), UTF_8),
                Arguments.of("blank lines and tombstones", "\n \n" + String.join("\n\n null\n", lines), UTF_8),
                Arguments.of("UTF-16", "\uFEFF" + String.join("\r\n", lines), UTF_16LE),
                Arguments.of("UTF-16 without a mark", String.join("\n", lines), UTF_16LE),
                Arguments.of("pretty-printed", "\uFEFF" + String.join("\r\n", pretty), UTF_8),
                Arguments.of(
                        "wrapped after commas", String.join("\n", lines).replace(",\"es\":", ",\n \"es\":"), UTF_8),
                Arguments.of("one array", "[" + String.join(",\n", lines) + "]", UTF_8),
                Arguments.of("a comment first", "/* Exported on Monday. */\n" + String.join("\n", lines), UTF_8));
    }

    private static List<ChangeEvent> read(byte[] file) throws IOException {
        ChangeDecoder decoder = Codecs.decoder(Json.CANAL);
        Framing.Reader reader = FRAMING.reader(new ByteArrayInputStream(file), 1 << 20);
        List<ChangeEvent> events = new ArrayList<>();
        for (WireMessage message = reader.next(); message != null; message = reader.next()) {
            events.addAll(decoder.decode(message));
        }
        return events;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("files")
    void anyLayoutGivesTheSameEvents(String layout, String text, Charset charset) throws IOException {
        assertThat(FRAMING.recognizes(WireMessage.of(text.getBytes(charset))))
                .as(layout)
                .isTrue();
        assertThat(read(text.getBytes(charset))).isEqualTo(TestData.decodeAll(Codecs.decoder(Json.CANAL), CLEAN));
    }

    @Test
    void aPrettyPrintedNumberKeepsEveryDigit() throws IOException {
        List<ChangeEvent> events = read(Json.bytes("{\n'type':'INSERT',\n'data':[{'n':1.10000000000000000000010}]}"));

        assertThat(TestData.rows(events).get(0).row().get("n")).isEqualTo("1.10000000000000000000010");
    }

    @Test
    void aFaultInPrettyPrintedJsonIsNamedWithItsLine() {
        Framing.Reader reader = FRAMING.reader(new ByteArrayInputStream(Json.bytes("{\n'a':1,\n'b':secret}")), 100);

        assertThatThrownBy(reader::next)
                .hasMessageContaining("cannot be read past a fault")
                .hasMessageNotContaining("secret");
        assertThat(reader.location()).isEqualTo("line 3");
    }
}
