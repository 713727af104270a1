package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.Codecs;
import io.changewire.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HelpTest {
    @ParameterizedTest
    @ValueSource(strings = {"decode", "convert", "inspect", "export", "apply", "formats", "completion"})
    void eachCommandHasHelpWithAnExample(String command) {
        Run run = Run.of(command, "--help");

        assertThat(run.status()).isZero();
        assertThat(run.text()).containsSubsequence("Examples:", "changewire " + command);
    }

    @Test
    void noArgumentsIsBadUsageThatListsTheCommands() {
        Run run = Run.of();

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("inspect", "decode", "convert");
    }

    @Test
    void formatsListsEveryDeclaredOption() {
        String text = Run.of("formats").text();

        assertThat(Codecs.formats()).allMatch(format -> text.contains(format + " (read"));
        assertThat(Codecs.providers().decoderOptions(Codecs.AUTO))
                .map(Option::description)
                .allMatch(text::contains);
        assertThat(text).contains("json (write; framing lines)", "registry.password: text; secret");
    }

    @Test
    void formatsCanListOne() {
        assertThat(Run.of("formats", "debezium-json").text())
                .contains("schema-include: one of true, false; default true", "time-zone")
                .doesNotContain("registry");
        assertThat(Run.of("formats", "xml").status()).isEqualTo(2);
    }

    @Test
    void bashCompletesAFormat(@TempDir Path folder) throws IOException, InterruptedException {
        Path script =
                Files.write(folder.resolve("completion"), Run.of("completion").out());
        String session = "source \"$0\"; COMP_WORDS=(changewire convert --to canal-); COMP_CWORD=3;"
                + " COMP_LINE=\"${COMP_WORDS[*]}\"; _complete_changewire 2>/dev/null; printf '%s\\n' ${COMPREPLY[@]}";

        Run run = Run.process(new ProcessBuilder("bash", "-c", session, script.toString()));

        assertThat(run.lines()).containsExactly("canal-json", "canal-protobuf");
    }
}
