package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jar, as a process. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BundleIT {
    private static final Path BASIC = TestData.capture("basic", "canal-json.jsonl");

    @TempDir
    Path folder;

    @Test
    void aCopyRunsAloneAndTakesAPlugin() throws Exception {
        Path copy = Files.copy(Bundle.JAR, folder.resolve("copy.jar"));
        Path input = Files.write(folder.resolve("input"), PluginTest.envelope());
        Path plugin = PluginTest.exampleJar(folder, "Writer");

        Run run = Run.process(Bundle.java("-jar", copy, "decode", "--plugin", plugin, input, BASIC)
                .directory(folder.toFile()));

        assertThat(run.err()).isEmpty();
        assertThat(run.ids()).startsWith(7, 1, 2);
        assertThat(Run.process(Bundle.java("-jar", copy, "--version")).text()).matches("changewire \\d+\\.\\d+\\S+\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstandard"})
    void aCopyFindsItsNativeLibraries(String codec) throws Exception {
        Path copy = Files.copy(Bundle.JAR, folder.resolve("copy.jar"));
        byte[] container = Run.withInput(Samples.inserts(1, 3), "convert", "--to=avro", "-ocompression=" + codec, "-")
                .out();
        Path input = Files.write(folder.resolve("input"), container);

        Run run = Run.process(Bundle.java("-jar", copy, "decode", input).directory(folder.toFile()));

        assertThat(run.ids()).containsExactly(1, 2, 3);
    }

    @Test
    void theOutputIsUtf8InAnAsciiLocale() throws Exception {
        Path input = Files.writeString(
                folder.resolve("input"),
                Samples.insert(1, "西安") + Samples.badValue().replace("items", "表"));
        ProcessBuilder process = Bundle.java("-jar", Bundle.JAR, "decode", "--table", input);
        process.environment().put("LC_ALL", "C");

        Run run = Run.process(process);

        assertThat(run.words()).contains("insert 1 西安");
        assertThat(run.err()).contains("shop.表.id");
    }

    @Test
    void aHiddenColumnThatItsTableLacksIsReportedInOneLine() throws Exception {
        Run run = Run.process(Bundle.java("-jar", Bundle.JAR, "decode", "-o", "exclude-columns=user.phone", BASIC));

        assertThat(run.err()).hasLineCount(1).startsWith("changewire: A row of basic.user has no column user.phone");
    }

    @Test
    void aClosedPipeIsAQuietEnd() throws Exception {
        Path input = Files.writeString(folder.resolve("input"), Samples.inserts(1, 50_000));
        Process process = Bundle.java("-jar", Bundle.JAR, "decode", input).start();

        assertThat(process.getInputStream().read()).isEqualTo('{');
        process.getInputStream().close();

        assertThat(process.getErrorStream().readAllBytes()).isEmpty();
        assertThat(process.waitFor()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"decode", "--to=avro"})
    @DisabledOnOs(OS.WINDOWS)
    void outputThatFindsNoRoomIsAFailure(String command) throws Exception {
        Path input = Files.writeString(
                folder.resolve("input"), Samples.insert(1, "x".repeat(1000)).repeat(2000));
        ProcessBuilder java = command.equals("decode")
                ? Bundle.java("-XX:-UsePerfData", "-jar", Bundle.JAR, command, input)
                : Bundle.java("-XX:-UsePerfData", "-jar", Bundle.JAR, "convert", command, "-ocompression=null", input);

        Run run = Run.process(Bundle.limited("-f 1000", java)
                .redirectOutput(folder.resolve("out").toFile()));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).hasLineCount(1).contains("File too large", "incomplete");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aDeadLetterThatFindsNoRoomEndsTheRunAndLeavesNoPartOfItself() throws Exception {
        String bad = Samples.insert("bad", "x".repeat(3000));
        Path input = Files.writeString(folder.resolve("input"), bad.repeat(5) + Samples.insert(1, "a"));
        Path dead = folder.resolve("dead");

        Run run = Run.process(Bundle.limited(
                "-f 8", Bundle.java("-XX:-UsePerfData", "-jar", Bundle.JAR, "decode", "--dead-letter", dead, input)));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("line 3", "cannot be set aside", "File too large");
        assertThat(run.out()).isEmpty();
        assertThat(Files.readString(dead)).isEqualTo(bad.repeat(2));
    }

    @Test
    void aMessageTooLargeForTheHeapIsNamedWithoutAStackTrace() throws Exception {
        Path input = Files.writeString(
                folder.resolve("input"), Samples.inserts(1, 1) + Samples.insert(2, "x".repeat(30_000_000)));

        Run run = Run.process(Bundle.java("-Xmx32m", "-jar", Bundle.JAR, "decode", input));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.ids()).containsExactly(1);
        assertThat(run.err()).hasLineCount(1).contains("line 2", "longer than the limit", "the heap");
    }

    @ParameterizedTest
    @CsvSource({"convert --to=canal-json, false", "decode, true"})
    @DisabledOnOs(OS.WINDOWS)
    void anInputThatIsAlsoTheOutputIsRefused(String command, boolean isStandardInput) throws Exception {
        Path file = Files.writeString(folder.resolve("input"), Samples.inserts(1, 3));
        ProcessBuilder process = Bundle.java("-jar", Bundle.JAR)
                .redirectInput(file.toFile())
                .redirectOutput(ProcessBuilder.Redirect.appendTo(file.toFile()));
        process.command(Stream.of(
                        process.command(),
                        List.of(command.split(" ")),
                        List.of("--limit=9", isStandardInput ? "-" : file.toString()))
                .flatMap(List::stream)
                .toList());

        Run run = Run.process(process);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("is also the output");
        assertThat(file).hasContent(Samples.inserts(1, 3));
    }

    @ParameterizedTest
    @CsvSource({"avro-too-many-values.avro, more than the limit of 67108864 values", "avro-many-tiny-rows.avro, -Xmx"})
    void aBlockOfMillionsOfRowsIsRefusedByNameInASmallHeap(String name, String reason) throws Exception {
        Path input = TestData.root().resolve("testdata/cases").resolve(name);

        Run run = Run.process(Bundle.java("-Xmx128m", "-jar", Bundle.JAR, "decode", input));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).hasLineCount(1).contains("max-values", reason).doesNotContain("out of memory");
    }

    @Test
    void aRegistrysHostCanHaveAnUnderscore() throws Exception {
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 schema_registry\n");
        Path input = Files.write(folder.resolve("input"), Samples.frames(new byte[] {0, 0, 0, 0, 1, 14}));
        List<String> logins = new CopyOnWriteArrayList<>();
        HttpServer registry =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        registry.createContext("/schemas/ids/1", exchange -> {
            logins.add(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("{\"schema\":\"\\\"long\\\"\"}".getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        registry.start();
        try {
            String url = "-oregistry.url=http://a:b@schema_registry:"
                    + registry.getAddress().getPort();

            Run run =
                    Run.process(Bundle.java("-Djdk.net.hosts.file=" + hosts, "-jar", Bundle.JAR, "decode", url, input));

            assertThat(run.text()).as(run.err()).contains("{\"value\":7}");
            assertThat(logins).containsExactly("Basic YTpi");
        } finally {
            registry.stop(0);
        }
    }

    /** Runs a shell command on a pseudo-terminal, in which {@code $CW} is the command line. */
    private static ProcessBuilder onTerminal(String command, Map<String, String> environment) {
        assumeTrue(System.getProperty("os.name").equals("Linux") && Files.isExecutable(Path.of("/usr/bin/script")));
        ProcessBuilder script =
                new ProcessBuilder("script", "-qec", command.replace("$CW", "\"$JAVA\" -jar \"$JAR\""), "/dev/null");
        script.environment().remove("NO_COLOR");
        script.environment()
                .putAll(Map.of(
                        "TERM", "xterm", "JAVA", Bundle.JAVA, "JAR", Bundle.JAR.toString(), "IN", BASIC.toString()));
        script.environment().putAll(environment);
        return script;
    }

    @Test
    void colourGoesOnlyToATerminalThatWantsIt() throws Exception {
        assertThat(Run.process(onTerminal("$CW decode --table - <\"$IN\"", Map.of()))
                        .text())
                .contains("\u001B[31mmei\u001B[0m → \u001B[32mmeilin\u001B[0m");
        assertThat(Run.process(onTerminal("$CW decode --table \"$IN\"", Map.of("NO_COLOR", "1")))
                        .text())
                .contains("mei → meilin")
                .doesNotContain("\u001B");
        assertThat(Run.process(onTerminal("$CW decode --table \"$IN\" | cat", Map.of()))
                        .text())
                .contains("mei → meilin")
                .doesNotContain("\u001B");
    }

    @Test
    void binaryIsNotWrittenToATerminal() throws Exception {
        Run run = Run.process(onTerminal("$CW convert --to canal-protobuf \"$IN\"", Map.of()));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.lines()).singleElement().asString().contains("redirect the output");
    }

    @Test
    void longWorkShowsProgressOnATerminalAndThenClearsIt() throws Exception {
        Path seen = folder.resolve("seen");
        Path ended = folder.resolve("ended");
        // Input comes until the bar has shown. The terminal stays until its last byte is read, or it might drop some.
        Process process = onTerminal(
                        "until test -e \"$SEEN\"; do cat \"$IN\"; sleep 0.1; done | $CW decode - >/dev/null;"
                                + " printf @; until test -e \"$ENDED\"; do sleep 0.1; done",
                        Map.of("SEEN", seen.toString(), "ENDED", ended.toString()))
                .start();
        StringBuilder screen = new StringBuilder();
        InputStream terminal = process.getInputStream();
        for (int next = terminal.read(); next >= 0 && next != '@'; next = terminal.read()) {
            if (screen.append((char) next).toString().endsWith(" message")) {
                Files.writeString(seen, "");
            }
        }
        Files.writeString(ended, "");
        process.waitFor();

        assertThat(screen).matches("(\r[\\d,]+ messages? *)+\r +\r");
    }

    @Test
    void theNoticesNameEveryLibraryInTheBundle() throws IOException {
        try (JarFile jar = new JarFile(Bundle.JAR.toFile())) {
            String listed = text(jar, "META-INF/THIRD-PARTY.txt");
            List<String> packages = listed.lines()
                    .filter(line -> line.startsWith("  packages: "))
                    .flatMap(line -> List.of(line.substring(12).split(", ")).stream())
                    .map(name -> name.replace('.', '/') + '/')
                    .toList();

            assertThat(jar.stream()
                            .map(JarEntry::getName)
                            .filter(name -> name.endsWith(".class"))
                            .map(name -> name.replaceFirst("^META-INF/versions/\\d+/", "")))
                    .contains("io/changewire/Codecs.class")
                    .filteredOn(name -> !name.startsWith("io/changewire/")
                            && packages.stream().noneMatch(name::startsWith))
                    .isEmpty();
            assertThat(text(jar, "META-INF/NOTICE")).contains("Jackson", "Apache Avro");
            assertThat(text(jar, "META-INF/NOTICE.txt")).contains("Commons Compress", "Commons IO");
            assertThat(text(jar, "META-INF/LICENSE.txt")).contains("QOS.ch", "Apache License");
            assertThat(text(jar, "NOTICE")).contains("Apache Kafka");
        }
    }

    private static String text(JarFile jar, String name) throws IOException {
        return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), UTF_8);
    }
}
