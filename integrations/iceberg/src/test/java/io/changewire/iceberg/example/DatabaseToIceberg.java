package io.changewire.iceberg.example;

import io.changewire.ChangeEvent;
import io.changewire.flink.KafkaChangeEventSchema;
import io.changewire.iceberg.IcebergTables;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.flink.CatalogLoader;

public class DatabaseToIceberg {
    public static void main(String[] args) throws Exception {
        var env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.enableCheckpointing(60_000);
        build(env, "localhost:9092", "cdc", Map.of("time-zone", "UTC"), "file:///data/warehouse");
        env.execute("Database to Iceberg");
    }

    public static void build(
            StreamExecutionEnvironment env, String servers, String topic, Map<String, String> options, String folder) {
        var source = KafkaSource.<Tuple2<Integer, ChangeEvent>>builder()
                .setBootstrapServers(servers)
                .setTopics(topic)
                .setGroupId(topic)
                .setDeserializer(new KafkaChangeEventSchema("auto", options).withPartitions())
                .build();
        var events =
                env.fromSource(source, WatermarkStrategy.noWatermarks(), topic).uid("source");
        var catalog = CatalogLoader.hadoop("lake", new Configuration(), Map.of("warehouse", folder));
        IcebergTables.in(catalog).sinkFromPartitions(events).append();
    }
}
