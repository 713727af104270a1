package io.changewire.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecodeTest {
    private static final Path BASIC = TestData.capture("basic", "canal-protobuf.frames");

    @Test
    void aCaptureNeedsNoFlags() throws IOException {
        Run run = Run.of("decode", BASIC);

        assertThat(run.status()).isZero();
        assertThat(run.err()).isEmpty();
        assertThat(run.lines().stream().filter(line -> line.startsWith("{\"kind\":\"row\"")))
                .hasSameSizeAs(Files.readAllLines(TestData.capture("basic", "truth.jsonl")));
    }

    @Test
    void itsOwnOutputDecodesAndConvertsLikeTheCapture() {
        Path capture = TestData.capture("updates", "canal-protobuf.frames");
        List<String> lines = Run.of("decode", capture).lines();
        byte[] printed = String.join("\n", lines).getBytes(UTF_8);

        assertThat(Run.withInput(printed, "decode", "-").lines()).isNotEmpty().isEqualTo(lines);
        List<String> canal =
                Run.withInput(printed, "convert", "--to", "canal-json", "-").lines();
        byte[] converted = String.join("\n", canal).getBytes(UTF_8);
        assertThat(upToSource(Run.withInput(converted, "decode", "-").lines()))
                .isNotEmpty()
                .isEqualTo(upToSource(lines));
    }

    private static List<String> upToSource(List<String> lines) {
        return lines.stream()
                .filter(line -> line.startsWith("{\"kind\":\"row\""))
                .map(line -> line.substring(0, line.lastIndexOf(",\"source\":")))
                .toList();
    }

    @Test
    void gzipAndStandardInputReadLikeTheFile(@TempDir Path folder) throws IOException {
        Path zipped = folder.resolve("basic.frames.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
            Files.copy(BASIC, out);
        }
        List<String> expected = Run.of("decode", BASIC).lines();

        assertThat(Run.of("decode", zipped).lines()).isEqualTo(expected);
        assertThat(Run.withInput(Files.readAllBytes(BASIC), "decode", "-").lines())
                .isEqualTo(expected);
        assertThat(Run.withInput(Files.readAllBytes(zipped), "decode", "-").lines())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-protobuf.frames", "canal-entry.frames"})
    void aFileOfOneMessageIsRecognised(String capture) {
        for (byte[] message : TestData.messages(TestData.capture("updates", capture))) {
            assertThat(Run.withInput(message, "decode", "-").lines())
                    .isNotEmpty()
                    .isEqualTo(Run.withInput(message, "decode", "--format", "canal-protobuf", "--framing", "whole", "-")
                            .lines());
        }
    }

    @Test
    void aCutGzipFileIsNamedWithItsLine() throws IOException {
        byte[] file = Files.readAllBytes(TestData.capture("perf-orders", "canal-json.jsonl"));

        Run run = Run.withInput(Arrays.copyOf(file, 3000), "decode", "-");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).containsPattern("line \\d+: the input is truncated");
        assertThat(run.rows()).isNotEmpty();
    }

    /** Plain text, and another file's header that is cut short. */
    @ParameterizedTest
    @ValueSource(strings = {"{", "{\"data\":[]}\n", "\u001f\u008b\b\0"})
    void whatFollowsAGzipFileIsNotSilentlyDropped(String rest) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(file)) {
            out.write(Samples.inserts(1, 2).getBytes(UTF_8));
        }
        file.writeBytes(rest.getBytes(ISO_8859_1));

        Run run = Run.withInput(file.toByteArray(), "decode", "-");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.ids()).containsExactly(1, 2);
        assertThat(run.err()).contains("not gzip");
    }

    @Test
    void standardInputCannotBeNamedTwice() {
        Run run = Run.withInput(Samples.inserts(1, 1), "decode", "-", "-");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
    }

    @Test
    void optionsReachTheDecoder() {
        Run run = Run.of(
                "decode",
                "-o",
                "time-zone=Asia/Shanghai",
                "-o",
                "repeated-times=earlier",
                TestData.capture("timezone", "canal-protobuf.frames"));

        assertThat(run.lines()).anyMatch(line -> line.contains("\"id\":1,\"ts\":\"2024-06-01T00:00:00Z\""));
    }

    @Test
    void aBadMessageEndsTheRunAfterTheGoodOnesBeforeIt() throws IOException {
        byte[] file = Files.readAllBytes(TestData.capture("basic", "canal-entry.frames"));
        List<String> all = Run.withInput(file, "decode", "-").lines();

        Run run = Run.withInput(Arrays.copyOf(file, file.length - 1), "decode", "-");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.lines()).isEqualTo(all.subList(0, all.size() - 1));
        assertThat(run.err()).hasLineCount(1).containsPattern("^changewire: standard input, frame \\d+: .*truncated");
    }

    @ParameterizedTest
    @CsvSource({
        "--format, canal, canal-protobuf",
        "--framing, csv, frames",
        "-o, zone=UTC, time-zone",
        "-o, time-zone=Mars, Asia/Shanghai",
        "--, missing.frames, no such file",
        "--limit, -1, negative",
        "--topic, orders, neither files",
        "--include-tables, (, regular expression",
        "--bogus, x, Unknown option"
    })
    void badUsageHasStatusTwoAndSaysWhatIsValid(String flag, String value, String hint) {
        Run run = Run.of("decode", BASIC, flag, value);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(hint);
    }

    @Test
    void anEmptyFileHasNoEvents() {
        Run run = Run.of("decode", "-");

        assertThat(run.status()).isZero();
        assertThat(run.out()).isEmpty();
    }

    @Test
    void aFullDiskIsAFailure() {
        OutputStream full = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException("No space left on device");
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();

        assertThat(Main.run(InputStream.nullInputStream(), full, err, "decode", BASIC.toString()))
                .isEqualTo(1);
        assertThat(err.toString(UTF_8))
                .isEqualTo("changewire: cannot write the output: No space left on device; it is incomplete\n");
    }

    @Test
    void severalThreadsKeepTheOrderAndStopAtTheFirstBadMessage() {
        String input = Samples.inserts(1, 20_000) + Samples.badValue() + Samples.inserts(1, 20_000) + "junk\n";

        Run run = Run.withInput(input, "decode", "--threads", 4, "-");

        assertThat(run.ids()).isEqualTo(IntStream.rangeClosed(1, 20_000).boxed().toList());
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).hasLineCount(1).contains("standard input, line 20001: ", "shop.items.id");
    }

    @Test
    void aLimitCountsEventsAndReadsNoFurther() {
        assertThat(Run.of("decode", "--limit", 5, BASIC).lines())
                .isEqualTo(Run.of("decode", BASIC).lines().subList(0, 5));

        Run run = Run.withInput(Samples.inserts(1, 2) + "junk\n", "decode", "--limit", 2, "-");

        assertThat(run.status()).isZero();
        assertThat(run.ids()).containsExactly(1, 2);
    }

    @ParameterizedTest
    @CsvSource({"--include-tables, account, 6", "--exclude-tables, user, 10"})
    void tablesCanBeFiltered(String flag, String kept, int rows) {
        assertThat(Run.of("decode", flag, "basic\\.acc.*", BASIC).rows())
                .hasSize(rows)
                .allMatch(row -> row.path("table").asText().equals(kept));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLivePipesEventsShowBeforeTheNextMessageIsAwaited(boolean gzip) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        List<Long> linesAtEachWait = new ArrayList<>();
        Deque<byte[]> bursts = new ArrayDeque<>();
        for (int id = 1; id <= 3; id++) {
            ByteArrayOutputStream burst = new ByteArrayOutputStream();
            try (OutputStream writer = gzip ? new GZIPOutputStream(burst) : burst) {
                writer.write(Samples.inserts(id, id).getBytes(UTF_8));
            }
            bursts.add(burst.toByteArray());
        }
        InputStream pipe = new FilterInputStream(InputStream.nullInputStream()) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                if (in.available() == 0) {
                    linesAtEachWait.add(out.toString(UTF_8).lines().count());
                    in = new ByteArrayInputStream(bursts.isEmpty() ? new byte[0] : bursts.remove());
                }
                return in.read(buffer, offset, length);
            }
        };

        assertThat(Main.run(pipe, out, OutputStream.nullOutputStream(), "decode", "-"))
                .isZero();
        assertThat(linesAtEachWait).containsExactly(0L, 1L, 2L, 3L);
    }

    @Test
    void anArgumentInAnErrorStaysText() {
        assertThat(Run.of("decode", "--\u001B[2J").err())
                .contains("--\\u001B[2J")
                .doesNotContain("\u001B");
        assertThat(Run.of("decode", "a\nb").err()).isEqualTo("changewire: cannot read a\\nb: no such file\n");
    }
}
