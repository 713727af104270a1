package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import io.changewire.benchmarks.Comparison.Side;
import io.changewire.testing.TestData;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.paimon.flink.action.cdc.CdcSourceRecord;
import org.apache.paimon.flink.action.cdc.TypeMapping;
import org.apache.paimon.flink.action.cdc.format.DataFormat;
import org.apache.paimon.flink.action.cdc.format.DataFormatFactory;
import org.apache.paimon.flink.action.cdc.kafka.KafkaDebeziumJsonDeserializationSchema;
import org.apache.paimon.flink.sink.cdc.CdcRecord;
import org.apache.paimon.flink.sink.cdc.RichCdcMultiplexRecord;
import org.jspecify.annotations.Nullable;

/** The format of Paimon's Kafka actions beside Paimon's own canal-json, from a Kafka record to Paimon's records. */
final class PaimonFormats {
    private PaimonFormats() {}

    static Comparison canalJson() {
        Map<String, Supplier<List<byte[]>>> workloads = new LinkedHashMap<>();
        for (String scenario : List.of("perf-orders", "perf-many-tables", "perf-wide", "perf-bulk")) {
            workloads.put(scenario, () -> TestData.messages(TestData.capture(scenario, "canal-json.jsonl")));
        }
        return new Comparison(
                "canal-json to Paimon's records",
                workloads,
                List.of(
                        Side.of("Changewire", PaimonFormats::ours),
                        Side.of("Paimon's canal-json", PaimonFormats::paimons)),
                PaimonFormats::contents);
    }

    @SuppressWarnings("deprecation") // Paimon's interface names Flink's deprecated one.
    private static Contender ours() {
        DataFormat format = DataFormatFactory.createDataFormat("changewire");
        var deserializer =
                format.createKafkaDeserializer(Configuration.fromMap(Map.of("changewire.format", "canal-json")));
        return parsing(
                format,
                message -> FlinkSuite.unchecked(
                        () -> deserializer.deserialize(new ConsumerRecord<>("cdc", 0, 0, null, message))));
    }

    private static Contender paimons() {
        DataFormat format = DataFormatFactory.createDataFormat("canal-json");
        var deserializer = (KafkaDebeziumJsonDeserializationSchema) format.createKafkaDeserializer(new Configuration());
        return parsing(
                format,
                message -> FlinkSuite.unchecked(() -> deserializer.deserialize(
                        new org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.ConsumerRecord<
                                byte[], byte[]>("cdc", 0, 0, null, message))));
    }

    private static Contender parsing(DataFormat format, Function<byte[], CdcSourceRecord> deserializer) {
        var parser = format.createParser(TypeMapping.defaultMapping(), List.of());
        return (message, sink) -> parser.flatMap(deserializer.apply(message), new Collector<>() {
            @Override
            public void collect(RichCdcMultiplexRecord record) {
                sink.accept(record);
            }

            @Override
            public void close() {}
        });
    }

    /** A record's table, key, kind and values. The two formats give the columns different types. */
    private static Object contents(@Nullable Object parsed) {
        RichCdcMultiplexRecord record = (RichCdcMultiplexRecord) requireNonNull(parsed);
        CdcRecord change = record.toRichCdcRecord().toCdcRecord();
        Map<String, @Nullable Object> values = new TreeMap<>();
        change.data().forEach((column, text) -> values.put(column, Comparison.inOneSpelling(text)));
        return List.of(record.tableName(), record.cdcSchema().primaryKeys(), change.kind(), values);
    }
}
