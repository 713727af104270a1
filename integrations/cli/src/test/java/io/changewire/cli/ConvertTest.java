package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.api.Tag;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.IntStream;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

class ConvertTest {
    private static final Path TYPES = TestData.capture("types", "canal-protobuf.frames");

    private static final Set<String> CDC_FORMATS = Set.of("canal-json", "canal-protobuf", "debezium-json");

    static Stream<Arguments> conversions(boolean large) {
        return TestData.captures("canal-", "debezium-", "maxwell-").stream()
                .filter(capture -> !TestData.name(capture).contains("-keys"))
                .filter(capture -> TestData.scenario(capture).startsWith("perf-") == large)
                .flatMap(capture -> CDC_FORMATS.stream()
                        .sorted()
                        .map(format -> Arguments.of(TestData.scenario(capture), TestData.name(capture), format)));
    }

    static Stream<Arguments> smallConversions() {
        return conversions(false);
    }

    static Stream<Arguments> largeConversions() {
        return conversions(true);
    }

    private static List<JsonNode> rows(Run run) {
        List<JsonNode> rows = run.rows();
        rows.forEach(row -> ((ObjectNode) row).retain("op", "database", "table", "key", "before", "after"));
        return rows;
    }

    @ParameterizedTest(name = "{0}/{1} to {2}")
    @MethodSource("smallConversions")
    void aConvertedCaptureGivesTheSameRowsOrIsRefusedByTableAndColumn(String scenario, String name, String format) {
        Path capture = TestData.capture(scenario, name);
        String zone = "-otime-zone=" + TestData.options(capture).get("time-zone");
        String schemas = name.contains("avro") ? "-oschema-dir=" + capture.resolveSibling("debezium-avro-schemas") : zone;
        List<JsonNode> before = rows(Run.of("decode", zone, schemas, capture));

        Run converted = Run.of("convert", "--to", format, zone, schemas, capture);
        List<JsonNode> after = rows(Run.withInput(converted.out(), "decode", zone, "-"));

        assertThat(before).isNotEmpty();
        if (converted.status() == 0) {
            assertThat(after).hasSameSizeAs(before);
        } else {
            // Only zero and impossible dates have no place in any of the three.
            assertThat(scenario).as(converted.err()).isEqualTo("odd-values");
            assertThat(converted.status()).isEqualTo(1);
            assertThat(converted.err()).containsPattern("Cannot encode " + format + ": odd_values\\.\\w+\\.\\w+: ");
        }
        for (int row = 0; row < after.size(); row++) {
            assertThat(after.get(row)).isEqualTo(before.get(row));
        }
    }

    @Tag("full")
    @ParameterizedTest(name = "{0}/{1} to {2}")
    @MethodSource("largeConversions")
    void soDoesALargeOne(String scenario, String name, String format) {
        aConvertedCaptureGivesTheSameRowsOrIsRefusedByTableAndColumn(scenario, name, format);
    }

    @Test
    void oneTableGoesIntoAnAvroContainerInOrder() {
        Run converted = Run.withInput(Samples.inserts(1, 30_000), "convert", "--to", "avro", "--threads", 3, "-");

        assertThat(converted.status()).isZero();
        assertThat(Run.withInput(converted.out(), "decode", "--threads", 3, "-").ids())
                .isEqualTo(IntStream.rangeClosed(1, 30_000).boxed().toList());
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
