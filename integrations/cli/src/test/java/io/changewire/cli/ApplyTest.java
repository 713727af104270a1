package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ApplyTest {
    private static final Path UPDATES = TestData.capture("updates", "canal-protobuf.frames");

    @TempDir
    Path folder;

    private Object[] apply(Database target, Object... more) throws IOException {
        Path options = Files.writeString(folder.resolve("options"), "jdbc.password=" + target.password());
        List<Object> args =
                new ArrayList<>(List.of("apply", "--jdbc-url", target.urlWithoutPassword(), "--options-file", options));
        args.addAll(List.of(more));
        return args.toArray();
    }

    private static void assertCopied(Database target) {
        Database source = Server.afterWorkload("updates");
        assertThat(source.tables())
                .allSatisfy(table -> assertThat(target.rows(table)).isEqualTo(source.rows(table)));
    }

    @Test
    void aFileIsAppliedOnceHoweverOftenItIsGiven() throws IOException {
        Database target = Server.POSTGRESQL.newDatabase();

        Run first = Run.of(apply(target, "--limit", 9, UPDATES));
        Run second = Run.of(apply(target, UPDATES, UPDATES));

        assertThat(first.status()).isZero();
        assertThat(second.status()).isZero();
        assertThat(second.err()).contains("that the target has had");
        assertCopied(target);
    }

    @Test
    void aTableWhoseKeyNoMessageTellsIsReported() throws IOException {
        Path input = TestData.capture("basic", "debezium-json.jsonl");

        Run run = Run.of(apply(Server.POSTGRESQL.newDatabase(), "-o", "table-keys=users(id), account(id)", input));

        assertThat(run.err()).contains("basic.user without a key", "table-keys").doesNotContain("basic.account");
    }

    @Test
    void eachTableOfAFileIsAppliedOnceWhateverTheFiltersOfEachRun() throws IOException {
        Database target = Server.POSTGRESQL.newDatabase();

        Run.of(apply(target, "--include-tables", "updates\\.no_key", UPDATES));
        assertThat(target.tables()).contains("no_key").doesNotContain("item");
        Run.of(apply(target, "--exclude-tables", "updates\\.line", UPDATES));
        Run.of(apply(target, UPDATES));

        assertCopied(target);
    }

    @Test
    void ofAFileThatHasGrownOnlyTheNewPartIsApplied() throws IOException {
        Database target = Server.POSTGRESQL.newDatabase();
        Path file = folder.resolve("log.jsonl");

        // The third file starts as the second does, and goes on otherwise.
        for (String numbers : List.of("1", "1 2", "1 3 4", "1 2 5")) {
            Files.write(file, Stream.of(numbers.split(" ")).map("""
                    {"type":"INSERT","database":"shop","table":"log","mysqlType":{"n":"int"},"data":[{"n":"%s"}]}"""::formatted).toList());
            assertThat(Run.of(apply(target, file)).status()).isZero();
        }

        assertThat(target.rows("log")).extracting(row -> row.get("n")).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void debeziumWithoutItsSchemaNeedsColumnTypes() throws IOException {
        Database target = Server.POSTGRESQL.newDatabase();
        Path file = TestData.capture("updates", "debezium-json-noschema.jsonl");

        Run stopped = Run.of(apply(target, file));
        Run typed =
                Run.of(apply(target, "-o", "column-types=c DECIMAL(6,2)", "--include-tables", "updates\\.item", file));

        assertThat(stopped.status()).isEqualTo(1);
        assertThat(stopped.err()).contains("column-types");
        assertThat(typed.status()).as(typed.err()).isZero();
        assertThat(target.rows("item"))
                .isEqualTo(Server.afterWorkload("updates").rows("item"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aBadMessageThatCannotBeSetAsideIsNotPassedOver() throws IOException {
        Database target = Server.POSTGRESQL.newDatabase();
        List<String> lines = new ArrayList<>(Files.readAllLines(TestData.capture("updates", "canal-json.jsonl")));
        lines.add(lines.size() - 3, "{\"data\":[");
        Path file = Files.write(folder.resolve("bad.jsonl"), lines);

        Run full = Run.of(apply(target, "--framing", "lines", "--dead-letter", "/dev/full", file));
        Run.of(apply(target, "--framing", "lines", "--dead-letter", folder.resolve("dead"), file));

        assertThat(full.status()).isEqualTo(1);
        assertThat(full.err()).contains("/dev/full", "No space left");
        assertThat(folder.resolve("dead")).hasContent("{\"data\":[");
        assertCopied(target);
    }

    @Test
    void aCascadeIsFollowedAndItsParentCannotBeLeftOut() throws IOException {
        Database target = Server.POSTGRESQL.newDatabase();
        Path file = TestData.root().resolve("testdata/cases/foreign-key-cascade.jsonl");

        Run withoutParent = Run.of(apply(target, "--include-tables", "shop\\.line", file));
        Run.of(apply(target, file));

        assertThat(withoutParent.err()).contains("shop.orders", "ignore-cascade=true");
        assertThat(target.query("SELECT * FROM line")).containsExactly(List.of("20", "3"));
    }

    @Test
    void standardInputIsApplied() throws IOException {
        Database target = Server.POSTGRESQL.newDatabase();

        Run run = Run.withInput(Files.readAllBytes(UPDATES), apply(target, "-"));

        assertThat(run.err())
                .contains("applied "
                        + Files.readAllLines(TestData.capture("updates", "truth.jsonl"))
                                .size() + " row changes");
        assertCopied(target);
    }

    @Test
    void theMessagesBeforeABadOneAreCommittedAndNotAppliedAgain() throws IOException {
        Database target = Server.POSTGRESQL.newDatabase();
        List<String> lines = new ArrayList<>(Files.readAllLines(TestData.capture("updates", "canal-json.jsonl")));
        lines.add(lines.size() - 3, "{\"data\":[");
        Path file = Files.write(folder.resolve("bad.jsonl"), lines);

        Run stopped = Run.of(apply(target, "--framing", "lines", file));
        assertThat(stopped.status()).isEqualTo(1);
        assertThat(target.rows("no_key")).hasSize(2);

        assertThat(Run.of(apply(target, "--framing", "lines", "--dead-letter", folder.resolve("dead"), file))
                        .status())
                .isZero();
        assertCopied(target);
    }

    @Test
    void aValueThatTheTargetLacksIsNoBadMessage() throws IOException {
        Database target = Server.POSTGRESQL.newDatabase();

        Run run = Run.of(apply(
                target,
                "--dead-letter",
                folder.resolve("dead"),
                "-o",
                "batch-size=1",
                TestData.capture("odd-values", "canal-json.jsonl")));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("odd_date.d", "invalid-dates=null").hasLineCount(1);
    }

    @Test
    void anUnknownOptionIsBadUsage() {
        Run run = Run.of("apply", "--jdbc-url", "none", "-o", "table-name=a", UPDATES);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("table-names");
    }
}
