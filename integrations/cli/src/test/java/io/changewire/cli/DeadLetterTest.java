package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadLetterTest {
    private static final byte[] GOOD = Samples.insert(1, "good").getBytes(UTF_8);

    @TempDir
    Path folder;

    private Path dead;

    @BeforeEach
    void nameTheFile() {
        dead = folder.resolve("dead");
    }

    private Run decode(String input) {
        return Run.withInput(input, "decode", "--dead-letter", dead, "-");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "not JSON",
                "{\"data\":[{\"id\":\"1\",",
                "{\"data\":[{\"id\":\"1",
                "{",
                "\0\1\2 binary",
                "\0\0\0\0\0\0\0\0 left by a crash",
                "{\"hello\":1}",
                "[2024-03-01 09:30:00] WARN a log line",
                "\u00e9\u001b"
            })
    void badLinesAreSetAsideExactlyEvenWhenOneComesFirst(String line) throws IOException {
        String bad = line + "\n";

        Run run = decode(bad + Samples.inserts(1, 2) + Samples.badValue() + Samples.inserts(3, 3) + bad);

        assertThat(run.status()).isZero();
        assertThat(run.ids()).containsExactly(1, 2, 3);
        assertThat(run.err())
                .contains("line 1: ", "line 4: ", "line 6: ", "set aside 3 bad messages in " + dead)
                .doesNotContain("private");
        assertThat(dead).hasBinaryContent((bad + Samples.badValue() + bad).getBytes(UTF_8));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dead)))
                .isEqualTo("rw-------");
        assertThat(Run.of("inspect", dead).words()).contains("messages 3, 3 bad");
    }

    @Test
    void badFramesAreSetAsideAsFrames() {
        byte[] junk = {(byte) 0xFF, '\n', 0};
        byte[] cut = Arrays.copyOf(
                TestData.messages(TestData.capture("basic", "canal-protobuf.frames"))
                        .get(0),
                100);

        Run run = Run.withInput(Samples.frames(junk, GOOD, cut, GOOD), "decode", "--dead-letter", dead, "-");

        assertThat(run.status()).isZero();
        assertThat(run.ids()).containsExactly(1, 1);
        assertThat(dead).hasBinaryContent(Samples.frames(junk, cut));
        assertThat(Run.of("inspect", dead).words()).contains("framing frames", "messages 2, 2 bad");
    }

    @Test
    void junkThatStartsLikeAvroIsBadAmongMessagesThatDecode() {
        byte[] junk = "\0\1\2 garbage".getBytes(UTF_8);
        byte[] other = {9};
        byte[] input = Samples.frames(junk, new byte[0], other, junk, GOOD, junk, GOOD);

        Run run = Run.withInput(input, "decode", "--dead-letter", dead, "-");

        assertThat(run.status()).isZero();
        assertThat(run.ids()).containsExactly(1, 1);
        assertThat(dead).hasBinaryContent(Samples.frames(junk, other, junk, junk));
        assertThat(Run.withInput(input, "decode", "-"))
                .returns(1, Run::status)
                .satisfies(stopped -> assertThat(stopped.err()).contains("frame 1: ", "damaged"));
    }

    @Test
    void messagesSetAsideForWantOfAnOptionDecodeOnceItIsGiven() {
        Run first = Run.withInput(Samples.inserts(1, 3), "decode", "-omax-columns=1", "--dead-letter", dead, "-");

        assertThat(first.out()).isEmpty();
        assertThat(Run.of("decode", dead).ids()).containsExactly(1, 2, 3);
    }

    @Test
    void aPrettyPrintedMessageKeepsItsBytes() {
        String bad = Samples.badValue().strip().replace("{\"", "{\r\n  \"");
        String many = Samples.inserts(1, 500).replace("\n", ",\n");

        Run run = decode("\uFEFF[" + many + bad + ",\n" + many + bad + "]");

        assertThat(run.status()).isZero();
        assertThat(run.rows()).hasSize(1000);
        assertThat(dead).hasBinaryContent((bad + "\n" + bad + "\n").getBytes(UTF_8));
        assertThat(Run.of("inspect", dead).words()).contains("messages 2, 2 bad");
    }

    @Test
    void brokenPrettyPrintedJsonStopsTheRunAndSaysSo() {
        String pretty = Samples.parse(Samples.insert(1, "a")).toPrettyString() + "\n";

        Run run = decode(pretty + "{\n  oops\n}\n" + pretty);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.ids()).containsExactly(1);
        assertThat(run.err()).contains("line " + (pretty.lines().count() + 2), "nothing after it was read");
    }

    @Test
    void filesOfOneMessageEachAreSetAsideAsFrames() throws IOException {
        byte[] junk = {(byte) 0x99, 0, 1};
        Path first = Files.write(folder.resolve("a"), junk);
        Path second = Files.write(folder.resolve("b"), junk);

        assertThat(Run.of("decode", "--dead-letter", dead, first, second).status())
                .isZero();
        assertThat(dead).hasBinaryContent(Samples.frames(junk, junk));
    }

    @Test
    void aMessageThatTheFilesFramingCannotHoldStopsTheRun() throws IOException {
        Path lines = Files.writeString(folder.resolve("a"), Samples.badValue());
        Path frames = Files.write(folder.resolve("b"), Samples.frames(GOOD, new byte[] {'\n'}));

        Run run = Run.of("decode", "--dead-letter", dead, lines, frames);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("frame 2", "separate runs");
        assertThat(dead).hasSameBinaryContentAs(lines);
    }

    @Test
    void aDamagedBlockOfAContainerIsSetAsideAsAContainer() {
        byte[] container = Run.withInput(
                        Samples.inserts(1, 20_000), "convert", "--to=avro", "-ocompression=snappy", "-")
                .out();
        container[container.length - 17] ^= 1; // The last block's checksum, before the sync marker.

        Run run = Run.withInput(container, "decode", "--dead-letter", dead, "-");

        assertThat(run.status()).isZero();
        assertThat(run.ids()).startsWith(1, 2, 3).hasSizeBetween(10_000, 19_999);
        assertThat(Run.of("inspect", dead).words()).contains("framing avro-container", "messages 1, 1 bad");
    }

    @Test
    void aFileWithContentIsNeverOverwritten() throws IOException {
        Files.writeString(dead, "earlier");

        Run run = decode(Samples.badValue());

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("already exists");
        assertThat(dead).hasContent("earlier");
    }

    @Test
    void anEmptyFileIsTakenOverAndMadePrivate() throws IOException {
        Files.setPosixFilePermissions(Files.createFile(dead), PosixFilePermissions.fromString("rw-r--r--"));

        assertThat(decode(Samples.badValue()).status()).isZero();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dead)))
                .isEqualTo("rw-------");
    }

    @Test
    void anInputIsRefusedUnderAnyName() throws IOException {
        Path input = Files.write(folder.resolve("input"), GOOD);

        for (Path name : List.of(input, Files.createSymbolicLink(dead, input))) {
            Run run = Run.of("decode", "--dead-letter", name, input);

            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err()).contains("is also an input");
            assertThat(input).hasBinaryContent(GOOD);
        }
    }

    @Test
    void aMessageThatMayBeGoodIsNeverSetAside() {
        Path avro = TestData.capture("basic", "debezium-avro.frames");
        Path zeroDates = TestData.capture("odd-values", "canal-json.jsonl");

        assertThat(Run.of("decode", "-oschema-dir=" + folder, "--dead-letter", dead, avro)
                        .status())
                .isEqualTo(1);
        assertThat(Run.of("convert", "--to=debezium-json", "--dead-letter", dead, zeroDates)
                        .status())
                .isEqualTo(1);
        assertThat(Run.of("decode", "--dead-letter", dead, avro).status()).isEqualTo(2);
        assertThat(dead).isEmptyFile();
    }
}
