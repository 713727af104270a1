package io.changewire.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A JSON file as people save it needs no flag. */
class SavedJsonTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"canal-json.jsonl", "debezium-json.jsonl", "debezium-json-noschema.jsonl", "maxwell-json.jsonl"})
    void everyWayOfSavingReadsLikeTheCleanFile(String name) throws IOException {
        Path capture = TestData.capture("basic", name);
        List<String> lines = Files.readAllLines(capture).stream()
                .filter(line -> !line.isEmpty())
                .toList();
        List<String> pretty =
                lines.stream().map(line -> Samples.parse(line).toPrettyString()).toList();
        String clean = String.join("\n", lines);
        Map<String, byte[]> files = new LinkedHashMap<>();
        Map.of(
                        "CRLF", String.join("\r\n", lines) + "\r\n",
                        "CR", String.join("\r", lines),
                        "byte-order mark", "\uFEFF" + clean,
                        "blank lines", "\n\n" + String.join("\n \n", lines) + "\n\n",
                        "no separator", String.join("", lines),
                        "pretty-printed after a tombstone", "null\n" + String.join("\n", pretty),
                        "pretty-printed without indents",
                                String.join("\n", pretty).replaceAll("\n +", "\n"),
                        "array on one line", "[" + String.join(",", lines) + "]",
                        "pretty-printed array", "[\r\n" + String.join(",\r\n", pretty) + "\r\n]\r\n",
                        "keys reversed",
                                String.join(
                                        "\n",
                                        lines.stream()
                                                .map(SavedJsonTest::reversed)
                                                .toList()))
                .forEach((way, text) -> files.put(way, text.getBytes(UTF_8)));
        for (Charset charset : List.of(UTF_16, UTF_16BE, UTF_16LE, Charset.forName("x-UTF-16LE-BOM"))) {
            files.put(charset.name(), clean.getBytes(charset));
        }
        List<JsonNode> expected = Run.of("decode", capture).rows();

        assertThat(expected).hasSameSizeAs(Files.readAllLines(TestData.capture("basic", "truth.jsonl")));
        files.forEach((way, file) -> {
            Run run = Run.withInput(file, "decode", "-");
            assertThat(run.err()).as(way).isEmpty();
            assertThat(run.rows()).as(way).isEqualTo(expected);
        });
    }

    private static String reversed(String line) {
        List<Map.Entry<String, JsonNode>> members =
                new ArrayList<>(Samples.parse(line).properties());
        Collections.reverse(members);
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        members.forEach(member -> object.set(member.getKey(), member.getValue()));
        return object.toString();
    }

    @Test
    void anArrayOfLongMessagesOnOneLineIsRead() {
        String name = "x".repeat(200_000);

        Run run = Run.withInput(
                "[" + Samples.insert(1, name).strip() + "," + Samples.insert(2, name) + "]", "decode", "-");

        assertThat(run.ids()).containsExactly(1, 2);
    }

    @Test
    void aFileSavedInALegacyCharsetIsRefusedByCause() {
        Run run = Run.withInput(Samples.insert(1, "café").getBytes(ISO_8859_1), "decode", "-");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("line 1", "UTF-8");
    }
}
