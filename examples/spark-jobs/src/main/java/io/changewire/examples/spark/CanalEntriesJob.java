package io.changewire.examples.spark;

import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;

/** Streams bare Canal entries from Kafka, and emits for each its event type and its rows as JSON. */
public final class CanalEntriesJob {
    private CanalEntriesJob() {}

    /** Prints the stream of the topic {@code args[1]} on the brokers {@code args[0]}. */
    public static void main(String[] args) throws TimeoutException, StreamingQueryException {
        SparkSession spark = SparkSession.builder().getOrCreate();
        entries(spark, args[0], args[1])
                .writeStream()
                .format("console")
                .option("truncate", false)
                .start()
                .awaitTermination();
    }

    /**
     * The columns {@code event_type} and {@code json}. An image that a change does not have is an empty object, and an
     * entry without rows, such as DDL or a commit, has an empty {@code rowdata}.
     */
    public static Dataset<Row> entries(SparkSession spark, String brokers, String topic) {
        return spark.readStream()
                .format("kafka")
                .option("kafka.bootstrap.servers", brokers)
                .option("subscribe", topic)
                .option("startingOffsets", "earliest")
                .load()
                .selectExpr("cdc_events(value, 'canal-protobuf') AS events")
                .where("size(events) > 0")
                .selectExpr("upper(coalesce(events[0].op, events[0].kind)) AS event_type", """
                        to_json(named_struct('rowdata', transform(
                          filter(events, e -> e.kind = 'row'),
                          e -> named_struct('row_data', named_struct(
                            'before', coalesce(e.before, map()),
                            'after', coalesce(e.after, map())))))) AS json""");
    }
}
