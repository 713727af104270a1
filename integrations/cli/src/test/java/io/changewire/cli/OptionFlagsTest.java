package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
}
