package io.changewire.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.Framing;
import io.changewire.avro.AvroConfluentProvider;
import io.changewire.internal.framing.Framings;
import io.changewire.testing.TestData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input past a limit is refused by name, and not by running out of memory. */
class SmallHeapTest {
    @Test
    void everyLimitHoldsInAHeapOf96Megabytes(@TempDir Path directory) throws Exception {
        Path output = directory.resolve("output");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx96m",
                        "-Dchangewire.root=" + TestData.root(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapTest.class.getName())
                .redirectOutput(output.toFile())
                .redirectError(directory.resolve("errors").toFile())
                .start();

        assertThat(jvm.waitFor())
                .as(Files.readString(directory.resolve("errors")))
                .isZero();
        assertThat(Files.readAllLines(output))
                .hasSize(21)
                .allSatisfy(error -> assertThat(error).contains("limit"));
    }

    /** Prints each refusal. Anything else ends the JVM with an error. */
    public static void main(String[] args) throws IOException {
        Framing json = Framings.named(Codecs.providers(), "json");
        refuse(Framing.lines(), "");
        refuse(Framing.whole(), "");
        refuse(Framing.frames(), "\u0010\0\0\0");
        refuse(json, "{\"a\":\"");
        refuse(json, "[\n{\"a\":\"");
        refuse(json, "[\n{\"a\":[1");
        // A header whose first key is 256 MB long.
        refuse(Codecs.providers().decoder("avro").framing(), "Obj\1\2\u0080\u0080\u0080\u0080\2");

        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(gzip)) {
            out.write("{\"data\":[\"".getBytes(UTF_8));
            for (int megabyte = 0; megabyte < 100; megabyte++) {
                out.write("1".repeat(1 << 20).getBytes(UTF_8));
            }
        }
        System.out.println(catchThrowableOfType(
                        DecodeException.class,
                        () -> Codecs.read(new ByteArrayInputStream(gzip.toByteArray()))
                                .toList())
                .getMessage());

        String row = "{\"type\":\"INSERT\",\"mysqlType\":{\"a\":\"decimal\"},\"data\":[{%s}]}";
        refuse("canal-json", row.formatted("\"a\":" + "[".repeat(5_000_000)).getBytes(UTF_8));
        refuse(
                "canal-json",
                row.formatted("\"a\":\"" + "9".repeat(5_000_000) + "\"").getBytes(UTF_8));
        refuse("canal-json", row.formatted("\"a\":\"1E+20000000\"").getBytes(UTF_8));
        refuse(
                "canal-json",
                row.formatted(IntStream.range(0, 300_000)
                                .mapToObj(n -> "\"c" + n + "\":1")
                                .collect(Collectors.joining(",")))
                        .getBytes(UTF_8));
        refuse(
                "canal-protobuf",
                Wire.CANAL_PROTOBUF
                        .encode(Tables.inserts("t", "c", 1, 20_000, 0))
                        .get(0));
        refuse("avro", container("\"bytes\"", "deflate", deflatedZeros(200)));
        refuse(
                "avro",
                container(
                        "{\"type\":\"array\",\"items\":\"null\"}",
                        "null",
                        HexFormat.of().parseHex("feffffff0f00")));
        refuse("avro", Files.readAllBytes(TestData.root().resolve("testdata/cases/avro-too-many-values.avro")));
        String wide = IntStream.range(0, 300_000)
                .mapToObj(n -> "\\\"c" + n + "\\\":1")
                .collect(Collectors.joining(","));
        refuse(
                "debezium-json",
                ("{\"op\":\"c\",\"source\":{\"connector\":\"mongodb\"},\"after\":\"{" + wide + "}\"}").getBytes(UTF_8));
        refuse("json", ("{\"kind\":\"row\",\"columns\":{" + wide.replace("\\", "") + "}}").getBytes(UTF_8));
        refuse("debezium-json", ("{" + wide.replace("\\", "") + ",\"__deleted\":\"false\"}").getBytes(UTF_8));
        // AWS Glue's prefix for zlib, and its header.
        ByteArrayOutputStream glue = new ByteArrayOutputStream();
        glue.writeBytes(HexFormat.of().parseHex("0305" + "11".repeat(16) + "7801"));
        glue.writeBytes(deflatedZeros(200));
        ChangeDecoder registry = Codecs.decoder(new AvroConfluentProvider(id -> "\"bytes\""), Map.of());
        System.out.println(catchThrowableOfType(DecodeException.class, () -> registry.decode(glue.toByteArray()))
                .getMessage());
        // Containers laid end to end are one message, here of 600 blocks that inflate to a megabyte each.
        byte[] megabyte =
                container("{\"type\":\"fixed\",\"name\":\"f\",\"size\":1048576}", "deflate", deflatedZeros(1));
        refuse("avro", new String(megabyte, ISO_8859_1).repeat(600).getBytes(ISO_8859_1));
    }

    private static void refuse(Framing framing, String start) {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return '1';
            }

            @Override
            public int read(byte[] target, int offset, int length) {
                Arrays.fill(target, offset, offset + length, (byte) '1');
                return length;
            }
        };
        byte[] bytes = start.getBytes(ISO_8859_1);
        Framing.Reader reader =
                framing.reader(new SequenceInputStream(new ByteArrayInputStream(bytes), endless), 1 << 29);
        System.out.println(
                catchThrowableOfType(DecodeException.class, reader::next).getMessage());
    }

    private static void refuse(String format, byte[] message) {
        ChangeDecoder decoder = Codecs.decoder(format);
        System.out.println(catchThrowableOfType(DecodeException.class, () -> GrowthTest.read(decoder, List.of(message)))
                .getMessage());
    }

    private static byte[] deflatedZeros(int megabytes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(bytes, new Deflater(Deflater.BEST_SPEED, true))) {
            for (int i = 0; i < megabytes; i++) {
                out.write(new byte[1 << 20]);
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] container(String schema, String codec, byte[] block) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(file, null);
        out.writeFixed("Obj\1".getBytes(UTF_8));
        out.writeLong(2);
        for (String text : List.of("avro.schema", schema, "avro.codec", codec)) {
            out.writeString(text);
        }
        out.writeLong(0);
        out.writeFixed(new byte[16]);
        out.writeLong(1);
        out.writeBytes(block);
        out.writeFixed(new byte[16]);
        return file.toByteArray();
    }
}
