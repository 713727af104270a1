package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.CodedOutputStream;
import io.changewire.testing.TestData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginTest {
    @TempDir
    Path folder;

    /** A jar of the example decoder, without the files whose names contain {@code leftOut}. */
    static Path exampleJar(Path folder, String leftOut) throws IOException {
        Path classes = TestData.root().resolve("examples/custom-decoder/target/classes");
        Path jar = folder.resolve("envelope.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!TestData.name(file).contains(leftOut)) {
                    out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
                    Files.copy(file, out);
                }
            }
        }
        return jar;
    }

    /** An insert of {@code id = 7} into {@code shop.items}, by the field numbers of {@code envelope.proto}. */
    static byte[] envelope() throws IOException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(message);
        out.writeString(4, "shop");
        out.writeString(5, "items");
        out.writeString(6, "insert");
        out.writeByteArray(7, new byte[] {0x0A, 2, 'i', 'd', 0x12, 1, '7'});
        out.flush();
        return message.toByteArray();
    }

    @Test
    void aPluginsFormatIsRecognisedListedAndGivenItsOptions() throws IOException {
        Path jar = exampleJar(folder, "Writer");
        byte[] input = Samples.frames(envelope());

        Run run = Run.withInput(input, "decode", "--plugin", jar, "-o", "key-columns=id", "-");

        assertThat(run.err()).isEmpty();
        assertThat(run.text()).contains("\"table\":\"items\",\"key\":[\"id\"]", "\"after\":{\"id\":\"7\"}");
        assertThat(Run.of("formats", "--plugin", jar).text()).contains("envelope (read", "key-columns");
        assertThat(Run.withInput(input, "decode", "--format", "envelope", "-").status())
                .isEqualTo(2);
    }

    @Test
    void aPluginThatLacksAClassIsNamedWithoutAStackTrace() throws IOException {
        for (String missing : new String[] {"ProtoFields", "EnvelopeProvider"}) {
            Run run = Run.withInput(
                    envelope(), "decode", "--plugin", exampleJar(folder, missing), "--format", "envelope", "-");

            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err()).hasLineCount(1).contains(missing, "--plugin");
        }
    }

    @Test
    void whatIsNoJarIsRefused() throws IOException {
        Run run = Run.of("formats", "--plugin", Files.writeString(folder.resolve("a.jar"), "text"));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("a.jar as a jar");
    }
}
