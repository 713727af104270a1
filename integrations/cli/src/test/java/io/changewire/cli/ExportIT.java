package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exports by the bundle, in a process that is short of something or is ended. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExportIT {
    @TempDir
    Path parent;

    private Path out;

    @BeforeEach
    void nameTheFolder() {
        out = parent.resolve("out");
    }

    private ProcessBuilder export(String heap, Object... args) {
        return Bundle.java(Stream.concat(
                        Stream.of(heap, "-XX:-UsePerfData", "-jar", Bundle.JAR, "export", "--out", out),
                        Stream.of(args))
                .toArray());
    }

    private Path input(int messages, IntFunction<String> message) throws IOException {
        Path file = parent.resolve("input.jsonl");
        try (Writer writer = Files.newBufferedWriter(file)) {
            for (int id = 0; id < messages; id++) {
                writer.write(message.apply(id));
            }
        }
        return file;
    }

    /** Returns once the process has taken in more than a pipe holds, and so has begun its export. */
    private Process startOnAnOpenPipe() throws IOException {
        Process process = export("-Xmx128m", "-").start();
        process.getOutputStream().write(Samples.inserts(1, 20_000).getBytes(UTF_8));
        process.getOutputStream().flush();
        return process;
    }

    @Test
    void aKilledRunShowsNoFileAndKeepsOthersOutOnlyWhileItLives() throws Exception {
        Path small = input(3, id -> Samples.insert(id, "item"));
        Process process = startOnAnOpenPipe();
        try {
            assertThat(Run.of("export", "--out", out, small).err()).contains("another export is writing");
        } finally {
            process.destroyForcibly().waitFor();
        }
        assertThat(ExportTest.namesIn(out)).containsExactly(".changewire-drafts");

        assertThat(Run.process(export("-Xmx128m", small)).lines()).containsExactly("shop.items.1.parquet  3 rows");
        assertThat(ExportTest.namesIn(out)).containsExactly("_events.jsonl", "shop.items.1.parquet");
        assertThat(DuckDb.lines("SELECT id FROM '" + out + "/*.parquet'")).containsExactly("0", "1", "2");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"--as=parquet", "--latest"})
    void afterAKillAtAnyPointARerunLeavesEveryRowOnce(String flag) throws Exception {
        Path input = input(20_000, id -> Samples.insert(id, "item").replace("items", "t" + id % 400));
        Random random = new Random(1);
        for (int round = 0; round < 8; round++) {
            out = Files.createDirectory(parent.resolve("out" + round));
            Path watched = Files.createDirectory(out.resolve(".changewire-drafts"));
            Process process = export("-Xmx128m", flag, input)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            // It is killed after some of its files are drafted, or after some have their names.
            String[] seen = {};
            for (int files = random.nextInt(2, 200); process.isAlive() && seen != null && seen.length < files; ) {
                seen = (round % 2 == 0 ? watched : out).toFile().list();
            }
            process.destroyForcibly().waitFor();
            for (String name : ExportTest.namesIn(out).stream()
                    .filter(it -> it.endsWith(".parquet"))
                    .toList()) {
                assertThat(DuckDb.lines("SELECT count(id) FROM " + DuckDb.parquet(out.resolve(name))))
                        .containsExactly("50");
            }

            Run rerun = Run.of("export", "--out", out, flag, input);

            assertThat(rerun.err()).matches("|.* already holds .*\n");
            assertThat(DuckDb.lines("SELECT count(*), count(DISTINCT id) FROM '" + out + "/*.parquet'"))
                    .containsExactly("20000 | 20000");
            assertThat(watched).doesNotExist();
        }
    }

    @Test
    void aRunThatIsEndedBeforeItsInputLeavesNothing() throws Exception {
        Process process = startOnAnOpenPipe();
        try {
            process.toHandle().destroy();
            try {
                while (process.isAlive()) {
                    process.getOutputStream().write(Samples.inserts(1, 100).getBytes(UTF_8));
                }
            } catch (IOException ended) {
                process.waitFor();
            }
            assertThat(process.errorReader(UTF_8).lines()).anyMatch(line -> line.contains("no file was written"));
            assertThat(out).isEmptyDirectory();
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void aFileThatCannotBeWrittenLeavesNone() throws Exception {
        Random random = new Random(1);
        Path input = input(
                3000,
                id -> Samples.insert(id, new BigInteger(4000, random).toString(32))
                        .replace("\"items\"", id == 0 ? "\"first\"" : "\"items\""));

        Run run = Run.process(Bundle.limited("-f 1000", export("-Xmx128m", input)));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("File too large", "no file was written");
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void latestRowsThatOutgrowTheHeapAreRefused() throws Exception {
        Path input = input(60_000, id -> Samples.insert(id, "x".repeat(1000)));

        Run run = Run.process(export("-Xmx48m", "--latest", input));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).hasLineCount(1).contains("do not fit in memory", "Spark");
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void rowsThatWereDeletedTakeNoMemory() throws Exception {
        Path input = input(
                120_001,
                id -> Samples.insert(id / 2, "x".repeat(1000)).replace("INSERT", id % 2 == 0 ? "INSERT" : "DELETE"));

        assertThat(Run.process(export("-Xmx48m", "--latest", input)).lines())
                .containsExactly("shop.items.parquet  1 row");
    }

    @Test
    void moreTablesThanTheHeapHasRoomForNeedFewOpenFiles() throws Exception {
        exportsTables(600, 20, "-Xmx48m", "parquet");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"parquet", "arrow"})
    void fiveThousandTablesFitASmallHeap(String type) throws Exception {
        exportsTables(5000, 60, "-Xmx96m", type);
    }

    private void exportsTables(int tables, int rows, String heap, String type) throws Exception {
        String text = "x".repeat(1000);
        Path input = input(tables * rows, id -> Samples.insert(id, text).replace("items", "t" + id % tables));

        Run run = Run.process(Bundle.limited("-n 64", export(heap, "--as", type, input)));

        assertThat(run.lines()).as(run.err()).hasSize(tables).allMatch(line -> line.endsWith(" " + rows + " rows"));
        if (type.equals("parquet")) {
            String files = "'" + out + "/*.parquet'";
            assertThat(DuckDb.lines("SELECT count(DISTINCT id), bool_and(id = _seq AND name = '" + text + "'),"
                            + " bool_and(filename LIKE '%.t' || id % " + tables + " || '.1.parquet') FROM " + files))
                    .containsExactly(tables * rows + " | true | true");
            assertThat(DuckDb.lines("SELECT DISTINCT num_row_groups FROM parquet_file_metadata(" + files + ")"))
                    .containsExactly("1");
        }
    }

    @Tag("full")
    @Test
    void aLogLargerThanTheHeapHasRowGroupsInOrder() throws Exception {
        String text = "x".repeat(2000);
        Path input = input(200_000, id -> Samples.insert(id, text + id));

        assertThat(Run.process(export("-Xmx96m", input)).status()).isZero();

        assertThat(DuckDb.lines("SELECT count(*), bool_and(id = file_row_number AND name = '" + text + "' || id) FROM '"
                        + out + "/*.parquet'"))
                .containsExactly("200000 | true");
    }

    @Tag("full")
    @Test
    void aHugeValueArrivesWhole() throws Exception {
        Path input = input(3, id -> Samples.insert(id, "v".repeat(id == 1 ? 60 << 20 : 1)));

        assertThat(Run.process(export("-Xmx1g", input)).status()).isZero();

        assertThat(DuckDb.lines("SELECT length(name) FROM '" + out + "/*.parquet'"))
                .isEqualTo(List.of("1", Integer.toString(60 << 20), "1"));
    }
}
