package io.changewire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.Codecs;
import io.changewire.ColumnType.Kind;
import io.changewire.EventWriter;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.testing.TestData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroTest {
    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
    void aContainerOfAnyCodecNeedsNoFlags(String codec) throws IOException {
        RowSchema schema = RowSchema.builder(TableId.of("shop", "users"))
                .column("name", Kind.TEXT)
                .build();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (EventWriter writer = Codecs.writer("avro", Map.of("compression", codec), file)) {
            writer.write(List.of(
                    RowChange.insert(RowImage.builder(schema).set(0, "Ben").build())
                            .build()));
        }

        Run run = Run.withInput(file.toByteArray(), "decode", "-");

        assertThat(run.err()).isEmpty();
        assertThat(run.lines()).singleElement().asString().contains("\"table\":\"users\"", "{\"name\":\"Ben\"}");
    }

    @Test
    void debeziumsFramesNeedOnlyTheirSchemas() throws IOException {
        Path capture = TestData.capture("basic", "debezium-avro.frames");

        Run run = Run.of("decode", "-o", "schema-dir=" + capture.resolveSibling("debezium-avro-schemas"), capture);

        assertThat(run.err()).isEmpty();
        assertThat(run.lines()).hasSameSizeAs(Files.readAllLines(TestData.capture("basic", "truth.jsonl")));
    }
}
