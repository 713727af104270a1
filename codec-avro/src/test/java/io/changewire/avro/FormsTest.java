package io.changewire.avro;

import static io.changewire.avro.Avro.container;
import static io.changewire.avro.Avro.datum;
import static io.changewire.avro.Avro.decoder;
import static io.changewire.avro.Avro.fields;
import static io.changewire.avro.Avro.framed;
import static io.changewire.avro.Avro.hex;
import static io.changewire.avro.Avro.onlyRow;
import static io.changewire.avro.Avro.record;
import static io.changewire.avro.Avro.schema;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Framing;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.SchemaUnavailableException;
import io.changewire.TableId;
import io.changewire.WireMessage;
import io.changewire.testing.TestData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageEncoder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The three forms of format avro: containers, single objects and bare data. */
class FormsTest {
    private static final Schema USER = schema(Avro.USER);
    private static final List<GenericRecord> USERS = List.of(
            record(USER, "Alyssa", 256, null), record(USER, "Ben", 7, "red"), record(USER, "Charlie", null, "blue"));
    private static final List<String> PRINTED = List.of(
            "{name=Alyssa, favorite_number=256, favorite_color=NULL}",
            "{name=Ben, favorite_number=7, favorite_color=red}",
            "{name=Charlie, favorite_number=NULL, favorite_color=blue}");

    private final ChangeDecoder decoder = Codecs.decoder("avro");

    private static List<String> printed(List<ChangeEvent> events) {
        return TestData.rows(events).stream()
                .map(change -> change.row().toString())
                .toList();
    }

    private static List<byte[]> blocks(byte[] file) throws IOException {
        Framing.Reader reader = new AvroProvider().framing().reader(new ByteArrayInputStream(file), 1 << 20);
        List<byte[]> blocks = new ArrayList<>();
        for (WireMessage block = reader.next(); block != null; block = reader.next()) {
            blocks.add(block.toByteArray());
        }
        return blocks;
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
    void usersReadFromAContainerWholeOrABlockAtATime(String codec) throws IOException {
        byte[] file = container(USER, codec, 2, USERS);

        assertThat(printed(decoder.decode(file))).isEqualTo(PRINTED);
        assertThat(printed(Codecs.decoder("auto").decode(file))).isEqualTo(PRINTED);
        assertThat(blocks(file).stream().map(block -> printed(decoder.decode(block))))
                .containsExactly(PRINTED.subList(0, 2), PRINTED.subList(2, 3));
    }

    @Test
    void aUserReadsAsABareDatumAndIsAnInsertIntoATableNamedAfterItsRecord() {
        RowChange change = (RowChange)
                decoder(USER).decode(hex("0C 416C79737361 00 8004 02")).get(0);

        assertThat(change.operation()).isEqualTo(Operation.INSERT);
        assertThat(change.table()).isEqualTo(TableId.of("example.avro", "User"));
        assertThat(change.row().toMap())
                .containsExactly(entry("name", "Alyssa"), entry("favorite_number", 256), entry("favorite_color", null));
    }

    @Test
    void containersLaidEndToEndAreOneAndAnEmptyOneHasNoEvents() throws IOException {
        byte[] empty = container(USER, "deflate", 1, List.of());
        byte[] all = Avro.join(
                empty, container(USER, "null", 9, USERS), container(schema("'long'"), "snappy", 9, List.of(5L)));

        assertThat(decoder.decode(empty)).isEmpty();
        assertThat(printed(decoder.decode(all)))
                .hasSize(4)
                .startsWith(PRINTED.get(0))
                .endsWith("{value=5}");
        assertThat(printed(TestData.decodeAll(decoder, blocks(all)))).isEqualTo(printed(decoder.decode(all)));
    }

    @Test
    void aBlockOfManyMegabytesInflatesWhole() {
        String name = "0123456789é".repeat(1 << 20);

        RowImage row = onlyRow(decoder.decode(container(USER, "deflate", 1, List.of(record(USER, name, 1, "red")))));

        assertThat(row.getString("name").equals(name)).isTrue();
    }

    @Test
    void aSingleObjectFindsItsSchemaByFingerprint(@TempDir Path folder) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new BinaryMessageEncoder<GenericRecord>(GenericData.get(), USER).encode(USERS.get(1), out);
        byte[] message = out.toByteArray();
        Files.writeString(folder.resolve("user.avsc"), Avro.USER);
        Files.writeString(folder.resolve("other.avsc"), fields());
        String fingerprint = "%016x".formatted(SchemaNormalization.parsingFingerprint64(USER));

        assertThat(List.of(
                        decoder(USER),
                        Codecs.decoder("auto", Map.of("schema-dir", folder.toString())),
                        Codecs.decoder(new AvroProvider(Map.of(fingerprint, Avro.USER)::get), Map.of())))
                .allSatisfy(each -> assertThat(printed(each.decode(message))).containsExactly(PRINTED.get(1)));
        assertThatThrownBy(() -> decoder(fields("{'name':'id','type':'int'}")).decode(message))
                .isInstanceOf(SchemaUnavailableException.class)
                .hasMessageContaining("Unknown schema fingerprint " + fingerprint);
    }

    @Test
    void twoScalesUnderOneFingerprintAreRefused(@TempDir Path folder) throws IOException {
        String money = fields("{'name':'sum','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}}");
        Files.writeString(folder.resolve("a.avsc"), money);
        Files.writeString(folder.resolve("b.avsc"), money.replace(":2", ":4"));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new BinaryMessageEncoder<GenericRecord>(GenericData.get(), schema(money))
                .encode(record(schema(money), (Object) hex("01")), out);

        assertThatThrownBy(() -> Codecs.decoder("avro", Map.of("schema-dir", folder.toString()))
                        .decode(out.toByteArray()))
                .hasMessageContaining("different schemas have this fingerprint");
    }

    @Test
    void aBareDatumMayLookLikeASingleObjectOrLikeATombstone() {
        Schema pair = schema(fields("{'name':'id','type':'int'}", "{'name':'note','type':'string'}"));

        assertThat(onlyRow(decoder(pair).decode(datum(record(pair, -98, "long enough"))))
                        .getInt("id"))
                .isEqualTo(-98);
        assertThat(onlyRow(decoder("'string'").decode(datum(schema("'string'"), "null ")))
                        .getString("value"))
                .isEqualTo("null ");
        assertThat(decoder.decode("null".getBytes(UTF_8))).isEmpty();
    }

    @Test
    void aSchemaFileReadsAsEditorsSaveIt(@TempDir Path folder) throws IOException {
        String saved = USER.toString(true).replace("\n", "\r\n") + "\r\n";
        for (byte[] bytes : List.of(("\uFEFF" + saved).getBytes(UTF_8), saved.getBytes(UTF_16))) {
            Path file = Files.write(folder.resolve("7.avsc"), bytes);

            assertThat(printed(Codecs.decoder("avro", Map.of("schema-file", file.toString()))
                            .decode(datum(USERS.get(0)))))
                    .containsExactly(PRINTED.get(0));
            assertThat(printed(Codecs.decoder("avro-confluent", Map.of("schema-dir", folder.toString()))
                            .decode(framed(7, datum(USERS.get(0))))))
                    .containsExactly(PRINTED.get(0));
        }
    }

    @Test
    void hyphensInNamesAndUnsuitableDefaultsDoNotStopReading() {
        String schema =
                "{'type':'record','name':'Value','namespace':'my-server.shop','fields':[{'name':'unit-price','type':'int','default':null}]}";

        assertThat(onlyRow(decoder(schema).decode(hex("06"))).getInt("unit-price"))
                .isEqualTo(3);
    }

    @Test
    void eachRecordOfAUnionIsATableOfItsOwn() {
        Schema union = schema("['null'," + Avro.USER + "," + fields("{'name':'id','type':'int'}") + "]");
        byte[] file = container(
                union,
                "null",
                9,
                Arrays.asList(USERS.get(0), null, record(union.getTypes().get(2), 1)));

        assertThat(TestData.rows(decoder.decode(file)))
                .extracting(change -> change.table().name(), RowChange::rowIndex)
                .containsExactly(tuple("User", 0), tuple("Row", 1));
    }

    @Test
    void aMissingCodecLibraryIsNamedAndTheOthersStillWork() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.matches(".*(snappy-java|zstd-jni|xz)-.*")) {
                jars.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader bare = new URLClassLoader(jars.toArray(new URL[0]), ClassLoader.getPlatformClassLoader())) {
            Object isolated = bare.loadClass(Codecs.class.getName())
                    .getMethod("decoder", String.class, Map.class, ClassLoader.class)
                    .invoke(null, "avro", Map.of(), bare);
            var decode = bare.loadClass(ChangeDecoder.class.getName()).getMethod("decode", byte[].class);

            assertThat((List<?>) decode.invoke(isolated, container(USER, "deflate", 9, USERS)))
                    .hasSize(3);
            Map.of(
                            "snappy",
                            "org.xerial.snappy:snappy-java",
                            "zstandard",
                            "com.github.luben:zstd-jni",
                            "xz",
                            "org.tukaani:xz")
                    .forEach((codec, artifact) -> assertThatThrownBy(
                                    () -> decode.invoke(isolated, container(USER, codec, 9, USERS)))
                            .cause()
                            .hasMessageContaining("add " + artifact));
        }
    }

    /** Two gigabytes pass through a heap of one. */
    @Test
    @Tag("full")
    void aContainerLargerThanTheHeapStreams() throws IOException {
        byte[] header = container(USER, "null", 1, List.of());
        byte[] file = container(USER, "null", 50, Collections.nCopies(50, record(USER, "x".repeat(1000), 1, null)));
        byte[] block = Arrays.copyOfRange(file, header.length, file.length);
        int count = 42_000;
        InputStream in = new SequenceInputStream(
                Collections.enumeration(Stream.concat(Stream.of(header), Collections.nCopies(count, block).stream())
                        .map(ByteArrayInputStream::new)
                        .toList()));
        Framing.Reader reader = new AvroProvider().framing().reader(in, 1 << 20);

        long rows = 0;
        for (WireMessage message = reader.next(); message != null; message = reader.next()) {
            rows += decoder.decode(message).size();
        }

        assertThat(rows).isEqualTo(50L * count);
    }

    @Test
    void aLongHeaderIsNotRepeatedForEachTinyBlockAndDamageComesAfterTheGoodOnes() throws IOException {
        String schema = USER.toString().replaceFirst("\\{", "{\"doc\":\"" + "x".repeat(100_000) + "\",");
        Schema documented = new Schema.Parser().parse(schema);
        byte[] file = container(documented, "null", 1, Collections.nCopies(5000, record(documented, "a", 1, null)));
        Framing.Reader reader =
                new AvroProvider().framing().reader(new ByteArrayInputStream(file, 0, file.length - 1), 1 << 20);
        List<ChangeEvent> events = new ArrayList<>();
        List<Integer> lengths = new ArrayList<>();

        assertThatThrownBy(() -> {
                    for (WireMessage message = reader.next(); message != null; message = reader.next()) {
                        lengths.add(message.length());
                        events.addAll(decoder.decode(message));
                    }
                })
                .hasMessageContaining("truncated");

        assertThat(events).hasSize(4999);
        assertThat(reader.location()).isEqualTo("block 5000");
        assertThat(lengths.stream().mapToLong(length -> length).sum()).isLessThan(64L * file.length);
    }
}
