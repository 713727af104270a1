package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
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
    void optionsReachTheDecoder() {
        Run run = Run.of(
                "decode", "-o", "time-zone=Asia/Shanghai", TestData.capture("timezone", "canal-protobuf.frames"));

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

    @ParameterizedTest
    @CsvSource({"Broken pipe, 0", "No space left on device, 1"})
    void aClosedPipeIsAQuietEndAndAFullDiskIsNot(String error, int status) {
        OutputStream failing = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException(error);
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();

        assertThat(Main.run(InputStream.nullInputStream(), failing, err, "decode", BASIC.toString()))
                .isEqualTo(status);
        assertThat(err.toString(UTF_8)).hasLineCount(status);
    }
}
