package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionFlagsTest {
    private static final String TWO_TABLES =
            Samples.insert(1, "a") + Samples.insert(2, "b").replace("items", "items7");

    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("options"), text);
    }

    @Test
    void aFilesOptionsKeepTheirBackslashes() throws IOException {
        Path file = file("\uFEFF# The shards\r\n\r\ninclude-tables=shop\\.items\\d\r\n");

        assertThat(Run.withInput(TWO_TABLES, "decode", "--options-file", file, "-")
                        .ids())
                .containsExactly(2);
    }

    @Test
    void aFlagWinsOverTheFile() throws IOException {
        Path file = file("include-tables=shop.items7");

        assertThat(Run.withInput(TWO_TABLES, "decode", "--options-file", file, "--include-tables=shop.items", "-")
                        .ids())
                .containsExactly(1);
    }

    @Test
    void aSecondValueForAnOptionDoesNotSilentlyReplaceTheFirst() {
        Run run =
                Run.withInput(TWO_TABLES, "decode", "-oinclude-tables=shop.items", "-oinclude-tables=shop.items7", "-");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("include-tables is given twice");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-oregistry.password:hunter2", "-Oregistry.password=hunter2", "--registry.password=hunter2"})
    void aMistypedSecretIsNotQuoted(String argument) {
        Run run = Run.of("decode", argument, "-");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).doesNotContain("hunter2");
    }

    @Test
    void aBadLineIsNamedByItsNumber() throws IOException {
        Run run = Run.of("decode", "--options-file", file("\nregistry.password hunter2"), "-");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("line 2: an option is written key=value").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "registry.password: hunter2==",
                "registry.password hunter2=x",
                "registry.password:hunter2=",
                "registry.passwordhunter2=x",
                "hunter2==",
                "hunter=",
                "time-zone=UTC registry.password=hunter2",
                "schema-file=a.avsc,registry.token: hunter2"
            })
    void aSecretInAMistypedPairIsNotQuoted(String pair) throws IOException {
        for (Run run :
                List.of(Run.of("decode", "--options-file", file(pair), "-"), Run.of("decode", "-o", pair, "-"))) {
            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err()).hasLineCount(1).doesNotContain("hunter");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "decode registry.password=hunter2 -",
                "decode --registry.password:hunter2 -",
                "decode --limit registry.password=hunter2 -",
                "decode --format registry.password=hunter2 -",
                "decode --format --option=registry.password=hunter2 -",
                "--password hunter2 decode -"
            })
    void aSecretInTheWrongPlaceIsNotQuoted(String arguments) {
        Run run = Run.of((Object[]) arguments.split(" "));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).doesNotContain("hunter2");
    }

    /** Each is refused before any connection is made. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "bootstrap.servers=ann:hunter2@127.0.0.1:1",
                "bootstrap.servers=127.0.0.1:1\nsecurity.protocol=SSL ssl.key.password=hunter2",
                "bootstrap.servers=127.0.0.1:1\nfetch.min.bytes=1\\\nssl.key.password=hunter2",
                "bootstrap.servers=127.0.0.1:1\nfetch.min.bytes=1,ssl.key.password=hunter2"
            })
    void aSecretInAConsumersBadSettingIsNotQuoted(String settings) throws IOException {
        Run run = Run.of("decode", "--topic=t", "--from-beginning", "--consumer-config", file(settings));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"timezone", "time_zone", "Time-Zone", "time-zoen"})
    void aMisspeltKeyIsNamedWithTheKeyThatItResembles(String key) throws IOException {
        assertThat(Run.of("decode", "--options-file", file(key + "=UTC"), "-").err())
                .contains("Unknown option '" + key + "'", "you may mean time-zone;");
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-protobuf.frames", "canal-json.jsonl", "debezium-json.jsonl", "maxwell-json.jsonl"})
    void aFilterThatMatchesNoTableIsReported(String capture) {
        Path input = TestData.capture("basic", capture);

        assertThat(Run.of("decode", "--include-tables", "basic.users", input).err())
                .contains("no table matched include-tables");
        assertThat(Run.of("decode", "--include-tables", "basic.user", input).err())
                .isEmpty();
    }

    @Test
    void convertingToParquetPointsToExport() {
        Run run = Run.of("convert", "--to", "parquet", "-");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("changewire export --as parquet");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"shop.items\"", "'shop.items'", "shop.items  # private"})
    void tablesThatWouldSilentlyMatchNothingAreRefused(String tables) throws IOException {
        Run run = Run.withInput(TWO_TABLES, "decode", "--options-file", file("exclude-tables = " + tables), "-");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("line 1", "without quotes");
    }

    @Test
    void spacesAroundAFilesEqualsSignAreNoPartOfTheValue() throws IOException {
        Path schema = Files.writeString(folder.resolve("long.avsc"), "\"long\"");

        Run run = Run.withInput(
                "\u000e", "decode", "--format=avro", "--options-file", file("schema-file = " + schema), "-");

        assertThat(run.text()).contains("{\"value\":7}");
    }
}
