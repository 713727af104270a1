package io.changewire.flink;

import static io.changewire.flink.Inputs.ITEM;
import static io.changewire.flink.Inputs.onFiles;
import static io.changewire.flink.Inputs.utf8;
import static io.changewire.testing.flink.Cluster.materialize;
import static io.changewire.testing.flink.Cluster.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.testing.RecordedChange;
import io.changewire.testing.TestData;
import io.changewire.testing.flink.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.apache.flink.connector.file.table.factories.BulkReaderFormatFactory;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The format on the {@code filesystem} connector. */
class FilesTest {
    @TempDir
    Path directory;

    private final TableEnvironment tables = Cluster.tables();

    FilesTest() throws Exception {}

    @ParameterizedTest
    @CsvSource({
        "canal-json, canal-json.jsonl",
        "canal-protobuf, canal-protobuf.frames",
        "maxwell-json, maxwell-json.jsonl",
        "auto, debezium-json.jsonl"
    })
    void readsLinesAndFrames(String format, String file) throws Exception {
        tables.executeSql("CREATE TABLE item (" + ITEM + ")"
                + onFiles(TestData.capture("updates", file), "format=" + format, "include-tables=updates.item"));

        assertThat(materialize(rows(tables.from("item"))))
                .containsExactlyInAnyOrderElementsOf(Inputs.trueFinalRows("updates", "item"));
    }

    @Test
    void readsACompressedFileOfManyBatches() throws Exception {
        tables.executeSql("CREATE TABLE orders (id BIGINT)"
                + onFiles(TestData.capture("perf-orders", "canal-protobuf.frames"), "changelog-mode=append"));

        assertThat(rows(tables.from("orders")))
                .containsExactlyElementsOf(RecordedChange.all("perf-orders").stream()
                        .map(change -> Row.of(Long.valueOf(change.row().get("id"))))
                        .toList());
    }

    /** Writes a container of several blocks in each codec, with the numbers from 0 and text full of newlines. */
    static int writeContainers(Path directory) throws IOException {
        Schema schema = SchemaBuilder.record("Note")
                .fields()
                .requiredInt("id")
                .requiredString("text")
                .endRecord();
        int id = 0;
        for (String codec : List.of("null", "deflate", "snappy", "zstandard", "bzip2", "xz")) {
            try (var writer = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>(schema))) {
                writer.setCodec(CodecFactory.fromString(codec)).setSyncInterval(100);
                writer.create(schema, directory.resolve(codec + ".avro").toFile());
                for (int i = 0; i < 50; i++) {
                    writer.append(new GenericRecordBuilder(schema)
                            .set("id", id++)
                            .set("text", "a\nb")
                            .build());
                }
            }
        }
        return id;
    }

    @Test
    void readsAvroContainersInBatchMode() throws Exception {
        int count = writeContainers(directory);
        Configuration config = Cluster.client();
        config.setString("execution.runtime-mode", "batch");
        TableEnvironment batch = TableEnvironment.create(config);
        batch.executeSql("CREATE TABLE notes (text STRING, id INT)"
                + onFiles(directory, "format=avro", "changelog-mode=append"));

        assertThat(rows(batch.from("notes")))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, count)
                        .mapToObj(id -> Row.of("a\nb", id))
                        .toList());
    }

    @Test
    void convertsOnlyTheProjectedColumns() throws Exception {
        Path file = TestData.capture("updates", "canal-protobuf.frames");
        tables.executeSql("CREATE TABLE item (typo INT, a DATE, b INT)" + onFiles(file, "include-tables=updates.item"));

        assertThat(materialize(rows(tables.sqlQuery("SELECT b FROM item"))))
                .containsExactlyInAnyOrderElementsOf(Inputs.trueFinalRows("updates", "item").stream()
                        .map(row -> Row.of(row.getField(2)))
                        .toList());
    }

    @Test
    void aCutFileFailsWithItsNameEvenWhenSkipping() throws Exception {
        byte[] whole = Files.readAllBytes(TestData.capture("updates", "canal-protobuf.frames"));
        Files.write(directory.resolve("cut.frames"), Arrays.copyOf(whole, whole.length - 3));
        tables.executeSql(
                "CREATE TABLE item (id INT)" + onFiles(directory, "include-tables=updates.item", "on-error=skip"));

        assertThatThrownBy(() -> rows(tables.from("item"))).hasStackTraceContaining("cut.frames, frame ");
    }

    @Test
    void writesNestedRowsAsAContainerThatAvroReads() throws Exception {
        tables.executeSql("CREATE TABLE t (id INT, tags ARRAY<STRING>, m MAP<STRING, INT>, r ROW<x INT, y STRING>)"
                + onFiles(directory, "format=avro", "changelog-mode=append", "compression=snappy"));

        tables.executeSql("INSERT INTO t SELECT 10, ARRAY['a', 'bc'], MAP['k', 1], ROW(2, 'z')")
                .await();

        try (Stream<Path> files = Files.list(directory);
                var reader =
                        new DataFileReader<>(files.findFirst().orElseThrow().toFile(), new GenericDatumReader<>())) {
            assertThat(reader.getMetaString("avro.codec")).isEqualTo("snappy");
            assertThat(reader.next())
                    .hasToString(
                            "{\"id\": 10, \"tags\": [\"a\", \"bc\"], \"m\": {\"k\": 1}, \"r\": {\"x\": 2, \"y\": \"z\"}}");
        }
        assertThat(rows(tables.from("t")))
                .containsExactly(Row.of(10, new String[] {"a", "bc"}, Map.of("k", 1), Row.of(2, "z")));
    }

    @Test
    void aRestoredReaderGoesOnInsideAMessage() throws Exception {
        Path file = TestData.capture("updates", "canal-protobuf.frames");
        BulkFormat<RowData, FileSourceSplit> format = Inputs.table("canal-protobuf", "id INT")
                .with("include-tables", "updates.item")
                .decoder(BulkReaderFormatFactory.class);
        FileSourceSplit split = new FileSourceSplit(
                        "0", new org.apache.flink.core.fs.Path(file.toUri()), 0, Files.size(file), 0, Files.size(file))
                .updateWithCheckpointedPosition(new CheckpointedPosition(CheckpointedPosition.NO_OFFSET, 2));

        try (BulkFormat.Reader<RowData> reader = format.restoreReader(new Configuration(), split)) {
            RecordAndPosition<RowData> next = reader.readBatch().next();

            assertThat(next.getRecord().getInt(0)).isEqualTo(3);
            assertThat(next.getRecordSkipCount()).isEqualTo(3);
        }
    }

    /** Before 2.3, Flink's planner hands a format TIME(0) for every TIME(p). */
    @Test
    void aTimeIsCutOnlyToAPrecisionThatFlinkKept() throws Exception {
        Path file = Files.write(directory.resolve("times"), utf8("""
                {"type":"INSERT","database":"shop","table":"t","mysqlType":{"a":"time(3)","b":"time(3)"},\
                "data":[{"a":"12:34:56.789","b":"12:34:56.789"}]}"""));
        tables.executeSql("CREATE TABLE t (a TIME(3), b TIME(0))" + onFiles(file));
        boolean kept = tables.from("t").getResolvedSchema().getColumnDataTypes().contains(DataTypes.TIME(3));
        LocalTime time = LocalTime.parse("12:34:56.789");

        assertThat(rows(tables.from("t"))).containsExactly(Row.of(time, kept ? time.withNano(0) : time));
    }

    @Test
    void anUpdateInOneOfSeveralFilesStopsTheJobUnlessTheirOrderIsIgnored() throws Exception {
        Files.copy(TestData.capture("updates", "canal-json.jsonl"), directory.resolve("monday"));
        Files.write(directory.resolve("_SUCCESS"), new byte[0]);
        tables.executeSql("CREATE TABLE item (" + ITEM + ")" + onFiles(directory, "include-tables=updates.item"));
        List<Row> truth = Inputs.trueFinalRows("updates", "item");
        assertThat(materialize(rows(tables.from("item")))).containsExactlyInAnyOrderElementsOf(truth);

        Files.write(directory.resolve("tuesday"), Inputs.inserts("int", "1"));

        assertThatThrownBy(() -> rows(tables.from("item"))).hasStackTraceContaining("ignore-file-order=true");
        assertThat(materialize(rows(
                        tables.sqlQuery("SELECT * FROM item /*+ OPTIONS('changewire.ignore-file-order'='true') */"))))
                .containsExactlyInAnyOrderElementsOf(truth);
    }
}
