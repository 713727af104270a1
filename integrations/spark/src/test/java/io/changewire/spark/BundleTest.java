package io.changewire.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.Codecs;
import io.changewire.spi.DecoderProvider;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The jar that users get. The build runs every test on it, with Spark's own class path and no other library. */
class BundleTest extends LocalSpark {
    private static final String BUNDLE = ChangewireExtensions.class
            .getProtectionDomain()
            .getCodeSource()
            .getLocation()
            .getPath();

    @Test
    void everyBuiltInFormatAndTheApiComeFromTheBundle() {
        assertThat(BUNDLE).matches(".*/changewire-spark(-3\\.5)?\\.jar");
        assertThat(Codecs.providers().decoders())
                .filteredOn(provider -> BUNDLE.equals(provider.getClass()
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .getPath()))
                .extracting(DecoderProvider::format)
                .contains(
                        "avro",
                        "avro-confluent",
                        "canal-json",
                        "canal-protobuf",
                        "debezium-json",
                        "maxwell-json",
                        "ogg-json");
        assertThat(Codecs.class.getProtectionDomain()).isSameAs(ChangewireExtensions.class.getProtectionDomain());
    }

    @Test
    void itHoldsNoClassThatCouldClashWithSparksAndCarriesItsLicences() throws Exception {
        try (ZipFile jar = new ZipFile(new File(new URI("file:" + BUNDLE)))) {
            List<String> names = jar.stream().map(ZipEntry::getName).toList();

            assertThat(names)
                    .filteredOn(name -> name.endsWith(".class"))
                    .allMatch(name -> name.startsWith("io/changewire/"))
                    .noneMatch(name -> name.contains("CanalMessageAdapter"));
            assertThat(names).contains("META-INF/LICENSE", "META-INF/NOTICE", "META-INF/NOTICE.txt");
            assertThat(jar.getInputStream(jar.getEntry("META-INF/protobuf/any.proto")))
                    .asString(UTF_8)
                    .contains("Redistributions in binary form");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "bzip2", "snappy", "zstandard", "xz"})
    void itReadsContainersThatSparksOwnAvroWrote(String codec) throws IOException {
        Schema schema = Schema.create(Schema.Type.INT);
        ByteArrayOutputStream container = new ByteArrayOutputStream();
        try (var writer = new DataFileWriter<>(new GenericDatumWriter<Integer>(schema))) {
            writer.setCodec(CodecFactory.fromString(codec))
                    .create(schema, container)
                    .append(7);
        }
        messages(List.of(container.toByteArray()));

        assertThat(json("SELECT after.* FROM messages LATERAL VIEW from_cdc(value, 'avro', 'value INT') change"))
                .containsExactly("{\"value\":7}");
    }
}
