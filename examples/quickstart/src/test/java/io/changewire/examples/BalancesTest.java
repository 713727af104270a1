package io.changewire.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.testing.TestData;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BalancesTest {
    @ParameterizedTest
    @ValueSource(strings = {"--class-path", "--module-path"})
    void printsTheDatabasesUpdatesWithOnlyTheLibrarysOwnDependencies(String kindOfPath, @TempDir Path folder)
            throws Exception {
        Path message = Files.write(
                folder.resolve("message"),
                TestData.messages(TestData.capture("basic", "canal-protobuf.frames"))
                        .get(0));
        String libraries = Files.readString(Path.of("target/class-path.txt"));
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(
                kindOfPath.equals("--class-path")
                        ? List.of("--class-path", "target/classes" + File.pathSeparator + libraries)
                        : List.of(
                                "--class-path",
                                "target/classes",
                                "--module-path",
                                libraries,
                                "--add-modules",
                                "io.changewire.canal"));
        command.addAll(List.of(Balances.class.getName(), message.toString()));

        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
                .isNotEmpty()
                .containsExactlyElementsOf(trueUpdates());
        assertThat(process.waitFor()).isZero();
    }

    private static List<String> trueUpdates() throws IOException {
        List<String> updates = new ArrayList<>();
        for (String line : Files.readAllLines(TestData.capture("basic", "truth.jsonl"))) {
            JsonNode truth = new ObjectMapper().readTree(line);
            if (truth.get("op").asText().equals("update")
                    && truth.get("table").asText().equals("account")) {
                updates.add("basic.account %s: %s -> %s"
                        .formatted(
                                truth.at("/after/id").asText(),
                                truth.at("/before/balance").asText(),
                                truth.at("/after/balance").asText()));
            }
        }
        return updates;
    }

    @Test
    void theReadmeShowsThisCode() throws IOException {
        String readme = Files.readString(TestData.root().resolve("README.md"));
        int start = readme.indexOf("```java") + "```java".length();

        assertThat(Files.readString(Path.of("src/main/java/io/changewire/examples/Balances.java")))
                .containsIgnoringWhitespaces(readme.substring(start, readme.indexOf("```", start)));
    }

    @Test
    void theLibraryBringsAtMostFourJarsAndThreeMegabytes() throws IOException {
        List<String> libraries =
                List.of(Files.readString(Path.of("target/class-path.txt")).split(File.pathSeparator, -1));
        long bytes = 0;
        for (String library : libraries) {
            // Before the package phase, a module of this build is a folder of classes.
            try (Stream<Path> files = Files.walk(Path.of(library))) {
                bytes += files.filter(Files::isRegularFile)
                        .mapToLong(file -> file.toFile().length())
                        .sum();
            }
        }

        assertThat(libraries).hasSizeLessThanOrEqualTo(4);
        assertThat(bytes).isLessThan(3_000_000);
    }
}
