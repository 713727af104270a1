package io.changewire.examples.spark;

import io.changewire.spark.NetChanges;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Keeps each table of a topic in the catalog {@code lake}. Takes Kafka's servers, the topic and a checkpoint folder. */
public final class LakehouseJob {
    public static void main(String[] args) throws Exception {
        var kafka = Map.of("kafka.bootstrap.servers", args[0], "subscribe", args[1], "startingOffsets", "earliest");
        var spark = SparkSession.builder().getOrCreate();
        var stream = spark.readStream().format("kafka").options(kafka).option("maxOffsetsPerTrigger", 1_000_000);
        var query = stream.load().writeStream().foreachBatch((batch, id) -> {
            try (var changes = NetChanges.of(batch, "canal-protobuf", Map.of(), args[2] + "/changewire", id)) {
                changes.mergeInto("lake");
            }
        });
        query.option("checkpointLocation", args[2]).start().awaitTermination();
    }
}
