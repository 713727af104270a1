package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.Manual;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManualTest {
    private static final Pattern FLAG = Pattern.compile("--[a-z][a-z-]+");
    private static final Pattern SESSION = Pattern.compile("(?s)```console\n\\$ \\./changewire (.*?)\n(.*?)```");

    @Test
    void theOptionTablesAreThoseThatTheProvidersDeclare() throws IOException {
        Manual.table("options-and-errors.md", "options", OptionTables.markdown());
    }

    @Test
    void theManualNamesEveryFlag() throws IOException {
        String manual = Files.readString(TestData.root().resolve("docs/command-line.md"));

        assertThat(Stream.of("decode", "convert", "inspect", "export", "apply", "formats")
                        .flatMap(command ->
                                FLAG.matcher(Run.of(command, "--help").text()).results())
                        .map(MatchResult::group))
                .isNotEmpty()
                .allMatch(manual::contains);
    }

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/command-line.md"})
    void theSessionsShowRealOutput(String page) throws IOException {
        List<MatchResult> sessions = SESSION.matcher(
                        Files.readString(TestData.root().resolve(page)))
                .results()
                .toList();

        assertThat(sessions).isNotEmpty().allSatisfy(session -> {
            Object[] args = Stream.of(session.group(1).split(" "))
                    .map(word -> word.replace("'", ""))
                    .map(word -> word.startsWith("testdata/") ? TestData.root().resolve(word) : word)
                    .toArray();
            assertThat(Run.of(args).text()).isEqualTo(session.group(2));
        });
    }
}
