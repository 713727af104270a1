package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's exports and queries give what it shows, which is what the scenario's workload did, in every format. */
class ExportManualTest {
    private static final Pattern SESSION = Pattern.compile("(?s)```console\n\\$ \\./changewire (.*?)\n(.*?)```");
    private static final Pattern QUERY = Pattern.compile("(?s)```sql\n(.*?)```\\s*```text\n(.*?)```");
    private static final Pattern FOLDER = Pattern.compile("(?<=')(changes|tables)/");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "canal-json.jsonl",
                "canal-protobuf.frames",
                "debezium-json.jsonl",
                "debezium-avro.frames",
                "maxwell-json.jsonl"
            })
    void theRecipesWork(String capture, @TempDir Path folder) throws IOException {
        String page = Files.readString(TestData.root().resolve("docs/export.md"));

        assertThat(SESSION.matcher(page).results()).hasSize(2).allSatisfy(session -> {
            List<Object> args = new ArrayList<>();
            for (String word : session.group(1).split(" ", -1)) {
                args.add(
                        word.startsWith("testdata/")
                                ? TestData.capture("basic", capture)
                                : word.matches("changes|tables") ? folder.resolve(word) : word);
            }
            if (capture.contains("avro")) {
                args.add("-oschema-dir=" + TestData.capture("basic", "debezium-avro-schemas"));
            } else if (capture.contains("maxwell")) {
                args.add("-ocolumn-types=id bigint, user_id int, age int, balance decimal(10,2), opened datetime");
            }
            assertThat(Run.of(args.toArray()).text()).isEqualTo(session.group(2));
        });
        List<MatchResult> queries = QUERY.matcher(page).results().toList();
        assertThat(queries).hasSize(page.split("```sql", -1).length - 1).allSatisfy(query -> {
            String sql = FOLDER.matcher(query.group(1)).replaceAll(folder + "/$0");
            assertThat(DuckDb.lines(sql)).isEqualTo(query.group(2).lines().toList());
        });
    }
}
