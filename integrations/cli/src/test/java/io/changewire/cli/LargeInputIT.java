package io.changewire.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two gigabytes pass through a pipe into a heap of 128 MB. */
@Tag("full")
class LargeInputIT {
    private static final long TWO_GIGABYTES = 1L << 31;
    private static final byte[] NOTHING = {};

    @TempDir
    Path folder;

    /** An input of a head, a part that repeats and holds {@code rows} rows, and a tail. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Input(String name, byte[] head, byte[] part, byte[] tail, int rows, long repeats) {
        Input(String name, byte[] head, byte[] part, byte[] tail, int rows) {
            this(name, head, part, tail, rows, TWO_GIGABYTES / part.length + 1);
        }

        Input(String name, byte[] part, int rows) {
            this(name, NOTHING, part, NOTHING, rows);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static List<byte[]> messages(String scenario, String name) {
        return TestData.messages(TestData.capture(scenario, name));
    }

    private static String text(List<byte[]> lines) {
        return lines.stream().map(line -> new String(line, UTF_8) + "\n").collect(Collectors.joining());
    }

    static Stream<Input> inputs() throws IOException {
        String orders = text(messages("perf-orders", "canal-json.jsonl"));
        int rows = messages("perf-orders", "truth.jsonl").size();
        byte[] array = orders.lines()
                .map(line -> Samples.parse(line).toPrettyString() + ",\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
        byte[] frames = Samples.frames(
                messages("perf-many-tables", "canal-protobuf.frames").toArray(byte[][]::new));
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(orders.getBytes(UTF_8));
        }
        Input lines = new Input("lines", orders.getBytes(UTF_8), rows);
        return Stream.of(
                lines,
                new Input("gzip", NOTHING, zipped.toByteArray(), NOTHING, rows, lines.repeats()),
                new Input(
                        "frames of 500 tables",
                        frames,
                        messages("perf-many-tables", "truth.jsonl").size()),
                new Input("one pretty-printed array", new byte[] {'['}, array, "null]".getBytes(UTF_8), rows),
                new Input("UTF-16", orders.getBytes(UTF_16LE), rows),
                container(orders, rows));
    }

    /** One header, and its blocks again and again. The header ends in the sync marker that ends every block. */
    private static Input container(String orders, int rows) {
        byte[] file = Run.withInput(orders, "convert", "--to=avro", "-ocompression=null", "-ochanges-as-rows=true", "-")
                .out();
        int end = 16;
        while (!Arrays.equals(file, end - 16, end, file, file.length - 16, file.length)) {
            end++;
        }
        return new Input(
                "Avro container", Arrays.copyOf(file, end), Arrays.copyOfRange(file, end, file.length), NOTHING, rows);
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void everyRowComesOut(Input input) throws Exception {
        Process process = start(input, "decode");

        assertThat(countLines(process.getInputStream(), "{\"kind\":\"row\"")).isEqualTo(input.rows() * input.repeats());
        assertEndsWell(process);
    }

    @Test
    void soDoesInspect() throws Exception {
        Input input = inputs().findFirst().orElseThrow();
        Process process = start(input, "inspect");

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).replace(",", ""))
                .contains("(" + input.rows() * input.repeats() + " row)");
        assertEndsWell(process);
    }

    @Test
    void blocksThatInflateAThousandTimesAreNotHeldTogether() throws Exception {
        byte[] container = Run.withInput(Samples.insert(1, "x".repeat(1 << 20)).repeat(32), "convert", "--to=avro", "-")
                .out();
        Input input = new Input("deflated", NOTHING, container, NOTHING, 32, 64);

        Process decode = start(input, "decode");
        assertThat(countLines(decode.getInputStream(), "{")).isEqualTo(32 * 64);
        assertEndsWell(decode);

        Process inspect = start(input, "inspect");
        assertThat(new String(inspect.getInputStream().readAllBytes(), UTF_8)).contains("(2,048 row)");
        assertEndsWell(inspect);
    }

    private Process start(Input input, String command) throws IOException {
        Process process = Bundle.java("-Xmx128m", "-jar", Bundle.JAR, command, "-")
                .redirectError(folder.resolve("err").toFile())
                .start();
        // If the process dies, its status and its count tell more than the broken pipe would.
        var unused = CompletableFuture.runAsync(() -> feed(input, process), task -> new Thread(task).start());
        return process;
    }

    private static void feed(Input input, Process process) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.head());
            for (long i = 0; i < input.repeats(); i++) {
                in.write(input.part());
            }
            in.write(input.tail());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long countLines(InputStream out, String prefix) {
        return new BufferedReader(new InputStreamReader(out, ISO_8859_1), 1 << 16)
                .lines()
                .filter(line -> line.startsWith(prefix))
                .count();
    }

    private void assertEndsWell(Process process) throws InterruptedException, IOException {
        assertThat(process.waitFor()).isZero();
        assertThat(Files.readString(folder.resolve("err"))).isEmpty();
    }
}
