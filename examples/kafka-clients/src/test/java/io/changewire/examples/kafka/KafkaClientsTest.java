package io.changewire.examples.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.kafka.BadMessage;
import io.changewire.kafka.BadMessageHandler;
import io.changewire.kafka.ChangeDeserializer;
import io.changewire.kafka.MessageKeyDeserializer;
import io.changewire.tables.LatestState;
import io.changewire.testing.Manual;
import io.changewire.testing.RecordedChange;
import io.changewire.testing.TestData;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import io.changewire.testing.kafka.Broker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.CommonErrorHandler;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.serializer.ErrorHandlingDeserializer;

/** The examples on a real broker. A wait that never ends is stopped by the time-out. */
@Timeout(180)
class KafkaClientsTest {
    private static final byte[] GARBAGE = "not a message".getBytes(UTF_8);
    private static final List<byte[]> UPDATES = capture("updates", "canal-entry.frames");
    private static final List<Map<String, String>> FINAL_ITEMS = RecordedChange.finalRows("updates", "item");

    @TempDir
    static Path directory;

    private static Broker broker;

    private final LatestState replica = new LatestState();

    @BeforeAll
    static void start() throws Exception {
        broker = Broker.start(Files.createDirectory(directory.resolve("broker")));
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void theFirstConsumerPrintsEachBalance() throws Exception {
        List<String> expected = RecordedChange.of("basic", "account").stream()
                .map(change -> change.op().toUpperCase(Locale.ROOT) + " "
                        + change.row().get("id") + " " + change.row().get("balance"))
                .toList();
        broker.createTopic("cdc", capture("basic", "canal-protobuf.frames"));
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream console = System.out;
        ExecutorService program = Executors.newSingleThreadExecutor();

        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            Future<?> run = program.submit(() -> BalanceConsumer.main(new String[] {broker.address(), "cdc"}));
            while (!run.isDone() && printed.toString(UTF_8).lines().count() < expected.size()) {
                Thread.sleep(20);
            }
        } finally {
            program.shutdownNow();
            program.awaitTermination(1, TimeUnit.MINUTES);
            System.setOut(console);
        }

        assertThat(printed.toString(UTF_8).lines()).containsExactlyElementsOf(expected);
        assertThat(TestData.root().resolve("docs/kafka.md")).content(UTF_8).contains(String.join("\n", expected));
    }

    @Test
    void theDatabasesCopyEqualsItsSourceAfterARestart() throws Exception {
        Database source = Server.afterWorkload("updates");
        Database target = Server.POSTGRESQL.newDatabase();
        broker.createTopic("copied", 1);

        int sent = 0;
        for (int end : new int[] {UPDATES.size() - 5, UPDATES.size()}) {
            broker.send(UPDATES.subList(sent, end).stream()
                    .map(value -> new ProducerRecord<byte[], byte[]>("copied", value))
                    .toList());
            sent = end;
            ExecutorService program = Executors.newSingleThreadExecutor();
            Future<?> run =
                    program.submit(() -> DatabaseCopy.main(new String[] {broker.address(), "copied", target.url()}));
            while (!run.isDone()
                    && (!target.tables().contains("changewire_offsets")
                            || target.query("SELECT 1 FROM changewire_offsets WHERE next_offset = " + end)
                                    .isEmpty())) {
                Thread.sleep(20);
            }
            if (run.isDone()) {
                run.get();
            }
            program.shutdownNow();
            program.awaitTermination(1, TimeUnit.MINUTES);
        }

        assertThat(source.tables())
                .allSatisfy(table -> assertThat(target.rows(table)).isEqualTo(source.rows(table)));
    }

    @Test
    void aConsumersCopyEqualsTheTableThoughMessagesAreRedelivered() throws Exception {
        // As after a producer's restart from an earlier position.
        List<byte[]> messages = new ArrayList<>(UPDATES.subList(0, UPDATES.size() * 2 / 3));
        messages.addAll(UPDATES.subList(1, UPDATES.size()));
        broker.createTopic("twice", messages);

        consume(items("twice"), "twice", messages.size());

        assertThat(copy()).isNotEmpty().containsExactlyInAnyOrderElementsOf(FINAL_ITEMS);
    }

    @Test
    void aCopyKeepsWhatMinimalImagesLeaveOut() {
        TestData.decodeAll(Codecs.decoder("canal-protobuf"), capture("minimal-image", "canal-protobuf.frames"))
                .forEach(replica::add);

        Function<Map<String, String>, String> idAndTitle = row -> row.get("id") + " " + row.get("title");
        assertThat(copy().stream().map(idAndTitle))
                .containsExactlyInAnyOrderElementsOf(RecordedChange.finalRows("minimal-image", "doc").stream()
                        .map(idAndTitle)
                        .toList());
    }

    @Test
    void debeziumsKeysReachTheDecoderAndItsTombstonesPass() throws Exception {
        List<byte[]> keys = capture("basic", "debezium-json-keys.jsonl");
        List<byte[]> values = capture("basic", "debezium-json.jsonl");
        broker.createTopic("keyed", 1);
        broker.send(IntStream.range(0, keys.size())
                .mapToObj(i ->
                        new ProducerRecord<>("keyed", keys.get(i), values.get(i).length == 0 ? null : values.get(i)))
                .toList());
        Map<String, Object> properties = client("keyed");
        properties.put("changewire.format", "debezium-json");
        properties.put("changewire.include-tables", "basic\\.user");

        consume(properties, "keyed", values.size());

        assertThat(copy()).containsExactlyInAnyOrderElementsOf(RecordedChange.finalRows("basic", "user"));
    }

    @Test
    void aBadMessageStopsAConsumerAtItsOffsetEveryTime() throws Exception {
        broker.createTopic("poisoned", List.of(UPDATES.get(0), GARBAGE, UPDATES.get(1)));

        for (int restart = 0; restart < 2; restart++) {
            assertThatThrownBy(() -> consume(items("poisoned"), "poisoned", 3))
                    .isInstanceOfSatisfying(
                            RecordDeserializationException.class,
                            e -> assertThat(e.offset()).isEqualTo(1))
                    .cause()
                    .isInstanceOf(DecodeException.class)
                    .hasMessageStartingWith("Cannot decode canal-protobuf");
        }
    }

    @Test
    void aBadMessageGoesToTheDeadLetterTopicAndTheRestAreApplied() throws Exception {
        List<byte[]> messages = new ArrayList<>(UPDATES);
        messages.add(1, GARBAGE);
        broker.createTopic("mixed", messages);
        broker.createTopic("dead-letters", 1);
        Map<String, Object> properties = items("mixed");

        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", broker.address()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            properties.put("changewire.bad-message-handler", BadMessageHandler.sendingTo(producer, "dead-letters"));
            consume(properties, "mixed", messages.size());
        }

        assertThat(copy()).containsExactlyInAnyOrderElementsOf(FINAL_ITEMS);
        assertThat(read("dead-letters", 1)).singleElement().satisfies(letter -> {
            assertThat(letter.value()).isEqualTo(GARBAGE);
            assertThat(letter.headers().lastHeader("changewire.topic").value())
                    .asString(UTF_8)
                    .isEqualTo("mixed");
            assertThat(Stream.of("changewire.partition", "changewire.offset"))
                    .map(name -> new String(letter.headers().lastHeader(name).value(), UTF_8))
                    .containsExactly("0", "1");
            assertThat(letter.headers().lastHeader("changewire.error").value())
                    .asString(UTF_8)
                    .startsWith("Cannot decode canal-protobuf");
        });
    }

    @Test
    void afterAHandlerFailsTheSameRecordsComeAgain() throws Exception {
        List<byte[]> messages = new ArrayList<>(UPDATES);
        messages.add(2, GARBAGE);
        broker.createTopic("refused", messages);
        List<BadMessage> offered = new ArrayList<>();
        Map<String, Object> properties = items("refused");
        properties.put("changewire.bad-message-handler", (BadMessageHandler) bad -> {
            if (offered.add(bad) && offered.size() == 1) {
                throw new IllegalStateException("not now");
            }
        });

        int records = 0;
        try (PlainConsumer consumer = new PlainConsumer(properties, "refused", replica)) {
            while (records < messages.size()) {
                try {
                    records += consumer.poll();
                } catch (IllegalStateException e) {
                    assertThat(e).hasMessage("not now");
                }
            }
        }

        assertThat(offered).map(BadMessage::offset).containsExactly(2L, 2L);
        assertThat(copy()).containsExactlyInAnyOrderElementsOf(FINAL_ITEMS);
    }

    @Test
    void springSetsAsideTheBytesOfWhatAListenerOrTheDecoderRefuses() throws Exception {
        byte[] key = {7};
        broker.createTopic("orders", 1);
        broker.createTopic("orders-dlt", 1);
        broker.send(Stream.of(UPDATES.get(0), GARBAGE, null, UPDATES.get(1))
                .map(value -> new ProducerRecord<>("orders", key, value))
                .toList());
        Map<String, Object> properties = items("orders");
        properties.put("key.deserializer", MessageKeyDeserializer.class);
        properties.put("value.deserializer", ErrorHandlingDeserializer.class);
        properties.put("spring.deserializer.value.delegate.class", ChangeDeserializer.class);
        BlockingQueue<Long> applied = new LinkedBlockingQueue<>();
        ContainerProperties listening = new ContainerProperties("orders");
        listening.setMessageListener((MessageListener<byte[], List<ChangeEvent>>) record -> {
            if (record.offset() < 3) {
                throw new IllegalStateException("the listener fails");
            }
            applied.add(record.offset());
        });
        var producers = SpringDeadLetters.producers(Map.of("bootstrap.servers", broker.address()));
        var container = new KafkaMessageListenerContainer<>(new DefaultKafkaConsumerFactory<>(properties), listening);
        container.setCommonErrorHandler(SpringDeadLetters.errorHandler(producers));

        container.start();
        try {
            assertThat(applied.take()).isEqualTo(3);
        } finally {
            container.stop();
            producers.reset();
        }

        List<ConsumerRecord<byte[], byte[]>> letters = read("orders-dlt", 3);
        assertThat(letters).map(ConsumerRecord::value).containsExactly(UPDATES.get(0), GARBAGE, null);
        assertThat(letters).map(ConsumerRecord::key).containsOnly(key);
        assertThat(letters)
                .map(letter -> letter.headers().lastHeader(KafkaHeaders.DLT_ORIGINAL_OFFSET))
                .map(header -> ByteBuffer.wrap(header.value()).getLong())
                .containsExactly(0L, 1L, 2L);
    }

    @Test
    void kafkaStreamsShufflesAndStoresChangesAndWritesAnotherFormat() throws Exception {
        broker.createTopic(
                "streams",
                Stream.concat(Stream.<byte[]>of((byte[]) null), UPDATES.stream())
                        .toList());
        broker.createTopic("latest", 1);
        // An update of the key gives two records.
        int expected = RecordedChange.of("updates", "item").stream()
                .mapToInt(change -> change.op().equals("update")
                                && !change.before()
                                        .get("id")
                                        .equals(change.after().get("id"))
                        ? 2
                        : 1)
                .sum();
        StreamsConfig config = new StreamsConfig(Map.of(
                "application.id",
                "latest-changes",
                "bootstrap.servers",
                broker.address(),
                "state.dir",
                directory.resolve("state").toString(),
                "statestore.cache.max.bytes",
                0));

        List<ConsumerRecord<byte[], byte[]>> records;
        KafkaStreams streams = LatestChanges.start(config, "streams", "latest");
        try (streams) {
            records = read("latest", expected);
        }

        var deserializer = new ChangeDeserializer(Map.of("changewire.format", "debezium-json"));
        Map<String, RowChange> latest = new HashMap<>();
        records.forEach(record -> latest.put(new String(record.key(), UTF_8), (RowChange)
                deserializer.deserialize("latest", record.value()).get(0)));
        assertThat(latest.values().stream()
                        .filter(change -> change.after() != null)
                        .map(change -> text(change.after().toMap())))
                .containsExactlyInAnyOrderElementsOf(FINAL_ITEMS);
    }

    @Test
    void aSpringListenerAppliesEveryChangeAndStopsAtABadMessage() throws Exception {
        List<byte[]> messages = new ArrayList<>(UPDATES);
        messages.add(GARBAGE);
        // It would bring back rows whose keys have changed since.
        messages.addAll(UPDATES.subList(0, UPDATES.size() / 4));
        broker.createTopic("spring", messages);
        Map<String, Object> properties = items("spring");
        properties.put("key.deserializer", MessageKeyDeserializer.class.getName());
        properties.put("value.deserializer", ChangeDeserializer.class.getName());

        try (var spring = new AnnotationConfigApplicationContext()) {
            spring.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource("test", Map.of("cdc.topic", "spring")));
            spring.register(KafkaEnabled.class, SpringListener.class);
            spring.registerBean(LatestState.class, () -> replica);
            spring.registerBean("kafkaListenerContainerFactory", ConcurrentKafkaListenerContainerFactory.class, () -> {
                var factory = new ConcurrentKafkaListenerContainerFactory<byte[], List<ChangeEvent>>();
                factory.setConsumerFactory(new DefaultKafkaConsumerFactory<>(properties));
                factory.setCommonErrorHandler(spring.getBean(CommonErrorHandler.class));
                return factory;
            });
            spring.refresh();
            MessageListenerContainer container = spring.getBean(KafkaListenerEndpointRegistry.class)
                    .getListenerContainers()
                    .iterator()
                    .next();
            while (container.isRunning()) {
                Thread.sleep(20);
            }

            assertThat(container.isInExpectedState()).isFalse();
        }
        assertThat(copy()).containsExactlyInAnyOrderElementsOf(FINAL_ITEMS);
    }

    @Test
    void theManualsSnippetsAreFromTestedCode() throws IOException {
        assertThat(Manual.snippetsMissingFrom("kafka.md", "examples/kafka-clients/src", "integrations/kafka/src/test"))
                .isEmpty();
    }

    @EnableKafka
    static class KafkaEnabled {}

    private static Map<String, Object> client(String group) {
        return new HashMap<>(
                Map.of("bootstrap.servers", broker.address(), "group.id", group, "auto.offset.reset", "earliest"));
    }

    private static Map<String, Object> items(String group) {
        Map<String, Object> properties = client(group);
        properties.put("changewire.format", "canal-protobuf");
        properties.put("changewire.include-tables", "updates\\.item");
        return properties;
    }

    private void consume(Map<String, Object> properties, String topic, int records) {
        try (PlainConsumer consumer = new PlainConsumer(properties, topic, replica)) {
            for (int left = records; left > 0; ) {
                left -= consumer.poll();
            }
        }
    }

    private static List<ConsumerRecord<byte[], byte[]>> read(String topic, int count) {
        try (var consumer =
                new KafkaConsumer<>(client("reader"), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            while (records.size() < count) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }

    private List<Map<String, String>> copy() {
        synchronized (replica) {
            return replica.tables().stream()
                    .flatMap(table -> replica.rows(table.table()).stream())
                    .map(row -> text(row.toMap()))
                    .toList();
        }
    }

    private static Map<String, String> text(Map<String, Object> row) {
        Map<String, String> text = new HashMap<>();
        row.forEach((name, value) -> text.put(name, Objects.toString(value, null)));
        return text;
    }

    private static List<byte[]> capture(String scenario, String name) {
        return TestData.messages(TestData.capture(scenario, name));
    }
}
