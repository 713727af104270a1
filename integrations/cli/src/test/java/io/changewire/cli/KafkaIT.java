package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.testing.TestData;
import io.changewire.testing.kafka.Broker;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KafkaIT {

    private static Broker broker;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path logs) throws Exception {
        broker = Broker.start(logs);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private static Run read(String command, String topic, Object... flags) {
        return Run.of((Object[]) arguments(command, topic, flags));
    }

    private static String[] arguments(String command, String topic, Object... flags) {
        return Stream.concat(
                        Stream.of(command, "--bootstrap-server", broker.address(), "--topic", topic), Stream.of(flags))
                .map(String::valueOf)
                .toArray(String[]::new);
    }

    private static byte[] insert(int id) {
        return Samples.insert(id, "item").getBytes(UTF_8);
    }

    private Path config(String text) throws IOException {
        return Files.writeString(folder.resolve("client.properties"), text);
    }

    @Test
    void aTopicReadsLikeItsFileAndLeavesNoOffsetsEvenWithAnApplicationsConfig() throws Exception {
        Path capture = TestData.capture("basic", "canal-entry.frames");
        broker.createTopic("entries", TestData.messages(capture));
        Path config = config("""
                group.id=app
                group.protocol=consumer
                enable.auto.commit=true
                auto.commit.interval.ms=1
                value.deserializer=com.example.Missing
                """);

        Run run = read("decode", "entries", "--from-beginning", "--consumer-config", config);

        assertThat(run.err()).isEmpty();
        assertThat(run.rows()).hasSameSizeAs(Files.readAllLines(TestData.capture("basic", "truth.jsonl")));
        assertThat(run.lines()).isEqualTo(Run.of("decode", capture).lines());
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
            assertThat(admin.listGroups().all().get()).isEmpty();
        }
    }

    @Test
    void aTombstoneOfAFlattenedTopicIsADelete() throws Exception {
        broker.createTopic("srv.shop.users", 1);
        broker.send(List.of(new ProducerRecord<byte[], byte[]>("srv.shop.users", "{\"id\":7}".getBytes(UTF_8), null)));

        Run run = read("decode", "srv.shop.users", "--from-beginning", "--option", "tombstones-as-deletes=true");

        assertThat(run.rows())
                .singleElement()
                .matches(row -> row.at("/before/id").asInt() == 7);
        assertThat(Run.of("decode", "--option", "tombstones-as-deletes=true", "-")
                        .err())
                .contains("cannot be true");
    }

    @Test
    void everyPartitionIsReadInItsOrder() throws Exception {
        broker.createTopic("split", 4);
        broker.send(IntStream.range(0, 3000)
                .mapToObj(id -> new ProducerRecord<byte[], byte[]>("split", id % 3, null, insert(id)))
                .toList());

        List<Integer> ids = read("decode", "split", "--from-beginning").ids();

        assertThat(ids).hasSize(3000).doesNotHaveDuplicates();
        for (int partition : new int[] {0, 1, 2}) {
            assertThat(ids).filteredOn(id -> id % 3 == partition).isSorted();
        }
    }

    @Test
    void aBadRecordIsNamedByPartitionAndOffsetOrSetAsideAsAFrame() throws Exception {
        byte[] junk = {(byte) 0xFF, '\n'};
        broker.createTopic("mixed", Arrays.asList(insert(1), null, junk, insert(2)));
        Path dead = folder.resolve("dead");

        Run stopped = read("decode", "mixed", "--from-beginning");
        Run continued = read("decode", "mixed", "--from-beginning", "--dead-letter", dead);

        assertThat(stopped.status()).isEqualTo(1);
        assertThat(stopped.ids()).containsExactly(1);
        assertThat(stopped.err()).hasLineCount(1).startsWith("changewire: topic mixed, partition 0, offset 2: ");
        assertThat(continued.status()).isZero();
        assertThat(continued.ids()).containsExactly(1, 2);
        assertThat(dead).hasBinaryContent(Samples.frames(junk));
        assertThat(read("inspect", "mixed", "--from-beginning").words())
                .contains(
                        "format canal-json",
                        "messages 4, 1 without events, 1 bad",
                        "topic mixed, partition 0, offset 2");
    }

    @Test
    void aRecordsKeyAndHeadersReachTheDecoder() throws Exception {
        Path capture = TestData.capture("basic", "debezium-avro.frames");
        byte[] framed = TestData.messages(capture).get(0);
        var record = new ProducerRecord<>(
                "headers", "{\"id\":1}".getBytes(UTF_8), Arrays.copyOfRange(framed, 5, framed.length));
        record.headers().add("__value_schema_id", Arrays.copyOf(framed, 5)).add("empty", null);
        broker.createTopic("headers", 1);
        broker.send(List.of(record));

        Run run = read(
                "decode",
                "headers",
                "--from-beginning",
                "-oschema-dir=" + capture.resolveSibling("debezium-avro-schemas"));

        assertThat(run.text()).contains("\"key\":[\"id\"]", "\"name\":\"john\"");
    }

    @Test
    void anAbortedTransactionIsLeftOutAndItsMarkerDoesNotHideTheEnd() throws Exception {
        broker.createTopic("transactions", 1);
        Map<String, Object> config = Map.of("bootstrap.servers", broker.address(), "transactional.id", "writer");
        try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.initTransactions();
            for (int id = 1; id <= 3; id++) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>("transactions", insert(id))).get();
                if (id == 2) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                }
            }
        }

        // The broker writes the last marker a moment after the commit returns.
        assertThat(read("decode", "transactions", "--from-beginning", "--follow", "--limit", 2)
                        .ids())
                .containsExactly(1, 3);
        assertThat(read("decode", "transactions", "--from-beginning").ids()).containsExactly(1, 3);
    }

    @Test
    void withNeitherFlagNothingIsReadAndTheUserIsTold() throws Exception {
        broker.createTopic("old", List.of(insert(1)));

        Run run = read("decode", "old");

        assertThat(run.status()).isZero();
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("--from-beginning");
    }

    @Test
    void followingShowsEachRecordAsItComesAndEndsCleanlyWhenTerminated() throws Exception {
        broker.createTopic("live", List.of(insert(1)));
        Process process = Bundle.java(
                        "-Duser.language=tr",
                        "-jar",
                        Bundle.JAR,
                        "decode",
                        "--bootstrap-server",
                        broker.address(),
                        "--topic",
                        "live",
                        "--from-beginning",
                        "--follow",
                        "--dead-letter",
                        folder.resolve("dead"))
                .start();
        try (BufferedReader out = process.inputReader(UTF_8)) {
            assertThat(out.readLine()).contains("\"id\":1");
            broker.send(List.of(new ProducerRecord<>("live", new byte[] {9}), new ProducerRecord<>("live", insert(2))));
            assertThat(out.readLine()).contains("\"id\":2");

            process.toHandle().destroy();

            assertThat(process.errorReader(UTF_8).lines().toList())
                    .hasSize(2)
                    .last()
                    .asString()
                    .contains("set aside 1");
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void anExportHasEachRowsPartitionAndOffset() throws Exception {
        broker.createTopic("exported", 2);
        byte[] truncate =
                Samples.statement("TRUNCATE", "items", "TRUNCATE items").getBytes(UTF_8);
        broker.send(List.of(
                new ProducerRecord<>("exported", 0, null, insert(1)),
                new ProducerRecord<>("exported", 1, null, insert(2)),
                new ProducerRecord<>("exported", 1, null, truncate),
                new ProducerRecord<>("exported", 1, null, insert(3))));

        read("export", "exported", "--from-beginning", "--out", folder);

        assertThat(DuckDb.lines("SELECT id, _partition, _offset FROM '" + folder + "/*.parquet' ORDER BY id"))
                .containsExactly("1 | 0 | 0", "2 | 1 | 0", "3 | 1 | 2");
        assertThat(DuckDb.lines("SELECT kind, _partition, _offset FROM '" + folder + "/_events.jsonl'"))
                .containsExactly("truncate | 1 | 1");
    }

    @Test
    void anExportHasTheDatabasesOrderAcrossPartitions() throws Exception {
        broker.createTopic("ordered", 3);
        broker.send(IntStream.range(0, 30)
                .mapToObj(id -> new ProducerRecord<byte[], byte[]>(
                        "ordered",
                        id % 3,
                        null,
                        Samples.insert(id, "item")
                                .replace("1709285400000", Long.toString(1709285400000L + 1000L * id))
                                .getBytes(UTF_8)))
                .toList());

        read("export", "ordered", "--from-beginning", "--out", folder);

        assertThat(DuckDb.lines("SELECT count(*), bool_and(id = _seq) FROM '" + folder + "/*.parquet'"))
                .containsExactly("30 | true");
    }

    @Test
    void theLatestRowsOfATopicComeFromAllItsPartitions() throws Exception {
        broker.createTopic("state", 2);
        byte[] delete = Samples.insert(2, "item").replace("INSERT", "DELETE").getBytes(UTF_8);
        broker.send(List.of(
                new ProducerRecord<>("state", 0, null, insert(1)),
                new ProducerRecord<>("state", 1, null, insert(2)),
                new ProducerRecord<>("state", 1, null, delete),
                new ProducerRecord<>("state", 1, null, insert(3))));

        read("export", "state", "--from-beginning", "--latest", "--out", folder);

        assertThat(DuckDb.lines("FROM '" + folder + "/shop.items.parquet' ORDER BY id"))
                .containsExactly("1 | item", "3 | item");
    }

    @Test
    void theExportOfAnEndlessTopicAppearsWhenItIsTerminated() throws Exception {
        broker.createTopic("endless", List.of(insert(1), insert(2), new byte[] {9}));
        Object[] flags = {"--from-beginning", "--follow", "--out", folder, "--dead-letter", folder.resolve("dead")};
        ProcessBuilder command = Bundle.java("-jar", Bundle.JAR);
        Process process = command.command(
                        Stream.concat(command.command().stream(), Stream.of(arguments("export", "endless", flags)))
                                .toList())
                .start();
        try {
            assertThat(process.errorReader(UTF_8).readLine()).contains("offset 2");

            process.toHandle().destroy();

            assertThat(process.inputReader(UTF_8).lines()).containsExactly("shop.items.1.parquet  2 rows");
            assertThat(DuckDb.lines("SELECT id FROM '" + folder + "/*.parquet'"))
                    .containsExactly("1", "2");
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void theExportOfAnEndlessTopicKeepsWhatCameBeforeABadMessage() throws Exception {
        broker.createTopic("spoilt", List.of(insert(1), new byte[] {9}, insert(2)));

        Run run = read("export", "spoilt", "--from-beginning", "--follow", "--out", folder);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("offset 1");
        assertThat(DuckDb.lines("SELECT id FROM '" + folder + "/*.parquet'")).containsExactly("1");
    }

    @Test
    void followingTakesInAPartitionThatIsAddedLater() throws Exception {
        broker.createTopic("growing", List.of(insert(1)));
        Object[] flags = {
            "--from-beginning", "--follow", "--limit", 2, "--consumer-config", config("metadata.max.age.ms=50")
        };
        CountDownLatch started = new CountDownLatch(1);
        ByteArrayOutputStream out = new ByteArrayOutputStream() {
            @Override
            public void flush() {
                if (size() > 0) {
                    started.countDown();
                }
            }
        };
        var status = CompletableFuture.supplyAsync(() -> Main.run(
                InputStream.nullInputStream(),
                out,
                OutputStream.nullOutputStream(),
                arguments("decode", "growing", flags)));

        started.await();
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
            admin.createPartitions(Map.of("growing", NewPartitions.increaseTo(2)))
                    .all()
                    .get();
        }
        broker.send(List.of(new ProducerRecord<>("growing", 1, null, insert(2))));

        assertThat(new Run(status.get(), out.toByteArray(), "").ids()).containsExactly(1, 2);
    }

    @Test
    void aMisspeltTopicIsNotCreated() throws Exception {
        Run run = read("decode", "missing", "--from-beginning");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("has no topic missing");
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
            assertThat(admin.listTopics().names().get()).doesNotContain("missing");
        }
    }

    @Test
    void aServerThatNeverAnswersIsNamed() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + silent.getLocalPort();
            Path config = config("\uFEFFdefault.api.timeout.ms=300\r\nbootstrap.servers=" + address);

            Run run = Run.of("inspect", "--topic", "t", "--from-beginning", "--consumer-config", config);

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.out()).isEmpty();
            assertThat(run.err()).hasLineCount(1).contains(address, "no answer within 300 ms");
        }
    }

    @Test
    void aMalformedLoginIsNotQuoted() throws IOException {
        Path config = config(
                "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\n"
                        + "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required password=open sesame;");

        Run run = read("decode", "t", "--from-beginning", "--consumer-config", config);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("sasl.jaas.config").doesNotContain("sesame");
    }
}
