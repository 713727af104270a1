package io.changewire.flink;

import static io.changewire.flink.Inputs.ITEM;
import static io.changewire.flink.Inputs.onFiles;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.Framing;
import io.changewire.RowChange;
import io.changewire.WireMessage;
import io.changewire.examples.envelope.EnvelopeWriter;
import io.changewire.testing.TestData;
import io.changewire.testing.flink.Cluster;
import io.changewire.testkit.TestTable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar that users install, in a JVM that has Flink and none of the libraries that the jar holds. */
class BundleIT {
    private static final Path BUNDLE = TestData.root().resolve("integrations/flink/target/changewire-flink.jar");
    // Flink's own jars, and what its distribution packs with them. Snappy is one of those, but must not be needed.
    private static final Pattern OF_FLINK = Pattern.compile(
            ".*/(flink-(?!connector-kafka)|slf4j-api|commons-(cli|collections|compress|io|lang3|math3|text)|kryo|minlog"
                    + "|objenesis|reflectasm|chill|javassist|lz4|snakeyaml|icu4j|jsr305)[^/]*\\.jar");

    @TempDir
    Path directory;

    private List<String> run(List<Path> installed, String... statements) throws Exception {
        String classPath = Stream.of(
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(OF_FLINK.asMatchPredicate()),
                        Stream.of(origin(BundleJob.class), origin(Cluster.class))
                                .map(Path::toString),
                        installed.stream().map(Path::toString))
                .flatMap(entries -> entries)
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                BundleJob.class.getName()));
        command.addAll(List.of(statements));
        Process job = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(job.getInputStream().readAllBytes(), UTF_8);
        assertThat(job.waitFor()).as(output).isZero();
        return output.lines()
                .filter(line -> line.startsWith("row "))
                .map(line -> line.substring(4))
                .toList();
    }

    private static Path origin(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    private static List<String> trueItems(int times) throws IOException {
        List<String> rows = Inputs.trueFinalRows("updates", "item").stream()
                .map(Row::toString)
                .toList();
        return Collections.nCopies(times, rows).stream().flatMap(List::stream).toList();
    }

    @Test
    void readsEveryFormatAndCodecOnFlinksPlainClassPath() throws Exception {
        int notes = FilesTest.writeContainers(directory);
        String schemas = "schema-dir=" + TestData.capture("updates", "debezium-avro-schemas");
        List<String> files = List.of(
                "canal-protobuf.frames",
                "canal-json.jsonl",
                "debezium-json.jsonl",
                "maxwell-json.jsonl",
                "debezium-avro.frames");
        List<String> statements = new ArrayList<>();
        files.forEach(file -> statements.add("CREATE TABLE `" + file + "` (" + ITEM + ")"
                + onFiles(TestData.capture("updates", file), "include-tables=updates.item", schemas)));
        statements.add(
                files.stream().map(file -> "SELECT * FROM `" + file + "`").collect(Collectors.joining(" UNION ALL ")));
        statements.add("CREATE TABLE notes (id INT)" + onFiles(directory, "format=avro"));
        statements.add("SELECT COUNT(DISTINCT id) FROM notes");

        List<String> expected = new ArrayList<>(trueItems(files.size()));
        expected.add(Row.of(notes).toString());
        assertThat(run(List.of(BUNDLE), statements.toArray(String[]::new)))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void worksFromAddJarWithAUsersOwnDecoder() throws Exception {
        Path file = directory.resolve("envelopes");
        try (OutputStream out = Files.newOutputStream(file)) {
            RowChange change = TestTable.of("shop", "orders", "id int").insert(7);
            Framing.frames().write(WireMessage.of(EnvelopeWriter.write(change)), out);
        }
        String columns = "(id INT)" + onFiles(file, "format=envelope", "option.key-columns=id");

        List<String> rows = run(
                List.of(),
                "ADD JAR '" + BUNDLE.toAbsolutePath() + "'",
                "ADD JAR '" + origin(EnvelopeWriter.class) + "'",
                "ADD JAR '" + origin(com.google.protobuf.CodedInputStream.class) + "'",
                "CREATE TABLE orders " + columns,
                "SELECT id FROM orders");

        assertThat(rows).containsExactly("+I[7]");
    }

    @Test
    void holdsOnlyRelocatedLibrariesAndTheirNotices() throws IOException {
        try (ZipFile jar = new ZipFile(BUNDLE.toFile())) {
            List<String> names = jar.stream().map(ZipEntry::getName).toList();

            assertThat(names)
                    .filteredOn(name -> name.endsWith(".class"))
                    .allMatch(name -> name.matches("(io/changewire|org/xerial/snappy|com/github/luben/zstd)/.*"))
                    .noneMatch(name -> name.contains("CanalMessageAdapter"))
                    .contains("io/changewire/ChangeEvent.class");
            assertThat(names).contains("META-INF/THIRD-PARTY.txt", "META-INF/LICENSE", "META-INF/NOTICE");
        }
    }
}
