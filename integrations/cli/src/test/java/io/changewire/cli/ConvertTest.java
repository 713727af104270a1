package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertTest {
    private static final Path TYPES = TestData.capture("types", "canal-protobuf.frames");

    /** The images in the lines of the {@code json} output. */
    private static List<String> images(Run run) {
        return run.lines().stream()
                .filter(line -> line.startsWith("{\"kind\":\"row\""))
                .map(line -> line.substring(line.indexOf("\"before\":"), line.lastIndexOf(",\"source\":")))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-json", "canal-protobuf", "debezium-json"})
    void aConvertedFileIsRecognisedAndGivesTheSameRows(String format) {
        Run converted = Run.of("convert", "--to", format, "-o", "time-zone=UTC", TYPES);

        assertThat(converted.status()).isZero();
        assertThat(images(Run.withInput(converted.out(), "decode", "-o", "time-zone=UTC", "-")))
                .isNotEmpty()
                .isEqualTo(images(Run.of("decode", "-o", "time-zone=UTC", TYPES)));
    }

    @Test
    void eventsThatTheTargetHasNoPlaceForAreCounted() {
        long marks = Run.of("decode", TYPES).lines().stream()
                .filter(line -> line.contains("\"kind\":\"transaction\""))
                .count();

        assertThat(Run.of("convert", "--to", "canal-json", TYPES).err())
                .contains("left out " + marks + " transaction events");
    }

    @Test
    void aValueThatTheTargetCannotHoldEndsTheRunByName() {
        Run run = Run.of("convert", "--to", "debezium-json", TestData.capture("odd-values", "canal-json.jsonl"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).containsPattern("line \\d+: Cannot encode debezium-json: odd_values\\.odd_date\\.d: ");
    }
}
