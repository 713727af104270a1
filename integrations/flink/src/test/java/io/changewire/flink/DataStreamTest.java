package io.changewire.flink;

import static io.changewire.flink.Inputs.captured;
import static io.changewire.flink.Inputs.inserts;
import static io.changewire.flink.Inputs.utf8;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowKey;
import io.changewire.testing.RecordedChange;
import io.changewire.testing.TestData;
import io.changewire.testing.Truth;
import io.changewire.testing.flink.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.types.Either;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The schemas, in jobs that refuse Kryo. */
class DataStreamTest {
    private static <T> KafkaSourceBuilder<T> source(String topic, KafkaRecordDeserializationSchema<T> schema)
            throws Exception {
        return KafkaSource.<T>builder()
                .setBootstrapServers(Cluster.broker().address())
                .setTopics(topic)
                .setDeserializer(schema);
    }

    private static <T> DataStream<T> readToEnd(String topic, KafkaRecordDeserializationSchema<T> schema)
            throws Exception {
        KafkaSource<T> source =
                source(topic, schema).setBounded(OffsetsInitializer.latest()).build();
        return Cluster.streams().fromSource(source, WatermarkStrategy.noWatermarks(), topic);
    }

    @Test
    void everyKindOfEventSurvivesAShuffle() throws Exception {
        String topic = Cluster.topic(captured("ddl", "canal-protobuf.frames"));

        List<ChangeEvent> events = readToEnd(
                        topic, KafkaRecordDeserializationSchema.valueOnly(new ChangeEventSchema("canal-protobuf")))
                .rebalance()
                .map(event -> event)
                .executeAndCollect(1000);

        assertThat(Truth.compare("ddl", TestData.rows(events))).isEmpty();
        assertThat(events)
                .extracting(ChangeEvent::kind)
                .contains(ChangeEvent.Kind.SCHEMA_CHANGE, ChangeEvent.Kind.TRUNCATE, ChangeEvent.Kind.TRANSACTION);
    }

    @Test
    void theDecoderGetsTheKeyAndTheHeaders() throws Exception {
        byte[] framed = captured("updates", "debezium-avro.frames").get(0);
        int prefix = 5;
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
                Cluster.topic(List.of()), utf8("{\"id\":1}"), Arrays.copyOfRange(framed, prefix, framed.length));
        record.headers().add("__value_schema_id", Arrays.copyOf(framed, prefix)).add("empty", null);
        Cluster.broker().send(List.of(record));
        Map<String, String> options = Map.of(
                "schema-dir",
                TestData.capture("updates", "debezium-avro-schemas").toString());

        List<RowKey> keys = readToEnd(record.topic(), new KafkaChangeEventSchema("avro-confluent", options))
                .map(event -> ((RowChange) event).key())
                .executeAndCollect(2);

        assertThat(keys).containsExactly(RowKey.of(Map.of("id", 1)));
    }

    @Test
    void routesBadBytesWithTheirReason() throws Exception {
        byte[] partlyBad = inserts("int", "1", "x", "y");
        String topic = Cluster.topic(List.of(utf8("{"), partlyBad));

        List<Either<ChangeEvent, BadMessage>> records = readToEnd(
                        topic, new KafkaChangeEventSchema("canal-json").withBadMessages())
                .executeAndCollect(10);

        assertThat(records).hasSize(3);
        assertThat(records.get(0).right())
                .extracting(bad -> bad.value, bad -> bad.topic, bad -> bad.skippedRows)
                .containsExactly(utf8("{"), topic, 0);
        assertThat(((RowChange) records.get(1).left()).row().getInt("v")).isEqualTo(1);
        assertThat(records.get(2).right().value).isEqualTo(partlyBad);
        assertThat(records.get(2).right().skippedRows).isEqualTo(2);
        assertThat(records.get(2).right().reason).contains("shop.orders.v");
    }

    @Test
    void aBadValueFailsInTheSchemaUnlessItIsSkipped() {
        byte[] message = inserts("int", "1", "x");
        List<ChangeEvent> events = new ArrayList<>();

        assertThatThrownBy(() -> new ChangeEventSchema("canal-json").deserialize(message, new ListCollector<>(events)))
                .hasMessageContaining("shop.orders.v");
        assertThat(events).isEmpty();

        new ChangeEventSchema("canal-json", Map.of("on-error", "skip"))
                .deserialize(message, new ListCollector<>(events));
        assertThat(events).hasSize(1);
    }

    @Test
    void aJobThatHoldsEventsInStateRestoresFromASavepoint(@TempDir Path savepoints) throws Exception {
        List<byte[]> messages = captured("updates", "canal-json.jsonl");
        int firstInsert = IntStream.range(0, messages.size())
                .filter(i -> new String(messages.get(i), UTF_8).contains("\"INSERT\""))
                .findFirst()
                .orElseThrow();
        String topic = Cluster.topic(messages.subList(0, firstInsert + 1));
        List<RecordedChange> truth = RecordedChange.of("updates", "item");

        JobClient first = holdLastChanges(topic, 1, null);
        assertThat(take(4)).allMatch(pair -> pair.endsWith("after nothing"));
        String savepoint = first.stopWithSavepoint(false, savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        Cluster.broker()
                .send(messages.subList(firstInsert + 1, messages.size()).stream()
                        .map(message -> new ProducerRecord<byte[], byte[]>(topic, message))
                        .toList());
        JobClient second = holdLastChanges(topic, 2, savepoint);
        List<String> pairs = take(truth.size() - 4);
        second.cancel().get();

        Map<String, Map<String, String>> last = new HashMap<>();
        List<String> expected = new ArrayList<>();
        for (RecordedChange change : truth) {
            Map<String, String> earlier = last.put(change.row().get("id"), change.row());
            expected.add(change.row().get("c") + " after " + (earlier == null ? "nothing" : earlier.get("c")));
        }
        assertThat(pairs).containsExactlyInAnyOrderElementsOf(expected.subList(4, expected.size()));
    }

    private static List<String> take(int count) throws InterruptedException {
        List<String> pairs = new ArrayList<>();
        while (pairs.size() < count) {
            pairs.add(requireNonNull(WithEarlierChange.PAIRS.poll(2, TimeUnit.MINUTES), "the job stopped emitting"));
        }
        return pairs;
    }

    private static JobClient holdLastChanges(String topic, int parallelism, String savepoint) throws Exception {
        StreamExecutionEnvironment env = Cluster.streams().setParallelism(parallelism);
        if (savepoint != null) {
            env.configure(Configuration.fromMap(Map.of("execution.state-recovery.path", savepoint)));
        }
        var schema = new KafkaChangeEventSchema("canal-json", Map.of("include-tables", "updates.item"));
        env.fromSource(source(topic, schema).build(), WatermarkStrategy.noWatermarks(), topic)
                .uid("source")
                .filter(event -> event instanceof RowChange)
                .map(event -> (RowChange) event)
                .keyBy(RowChange::key)
                .process(new WithEarlierChange())
                .uid("state");
        return env.executeAsync();
    }

    private static final class WithEarlierChange extends KeyedProcessFunction<RowKey, RowChange, Void> {
        static final BlockingQueue<String> PAIRS = new LinkedBlockingQueue<>();

        @Override
        public void processElement(RowChange change, Context context, Collector<Void> out) throws IOException {
            ValueState<RowChange> last =
                    getRuntimeContext().getState(new ValueStateDescriptor<>("last", ChangeTypes.ROW_CHANGE));
            PAIRS.add(change.row().getString("c") + " after "
                    + (last.value() == null ? "nothing" : last.value().row().getString("c")));
            last.update(change);
        }
    }
}
