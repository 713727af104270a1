package io.changewire.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.testing.KeyedTopic.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** A topic whose messages a test hands to {@link NetChanges} in micro-batches of its own choosing. */
abstract class Batches extends LocalSpark {
    final String id = "t" + UUID.randomUUID().toString().replace("-", "");
    final String state = FILES.resolve("state").resolve(id).toString();
    final Map<String, String> options = new HashMap<>(Map.of("time-zone", "UTC"));
    String format = "maxwell-json";
    long batchId;

    private final Map<Integer, Long> offsets = new HashMap<>();
    private int position = 100;

    /** Kafka's rows for the topic's next messages, in two tasks. */
    Dataset<Row> batch(List<Message> messages) {
        List<Row> rows = new ArrayList<>();
        for (Message message : messages) {
            rows.add(RowFactory.create(
                    message.value(), "cdc", message.partition(), offsets.merge(message.partition(), 1L, Long::sum)));
        }
        return spark.createDataFrame(
                JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(rows, 2),
                StructType.fromDDL("value BINARY, topic STRING, partition INT, offset BIGINT"));
    }

    /** The changes of the next micro-batch. */
    NetChanges next(List<Message> messages) {
        return NetChanges.of(batch(messages), format, options, state, batchId++);
    }

    /** Maxwell's message for DDL in the database {@code shop}, at the log's next position. */
    Message ddl(int partition, String table, String sql) {
        String type = sql.startsWith("CREATE") ? "create" : sql.startsWith("DROP") ? "drop" : "alter";
        return message(partition, table, "table-" + type, "\"sql\":\"" + sql + "\"");
    }

    /** A row of a table whose key is {@code id}. The JSON may have single quotes. */
    Message insert(int partition, String table, String data) {
        return row(partition, table, "insert", "'data':" + data);
    }

    Message update(int partition, String table, String old, String data) {
        return row(partition, table, "update", "'data':" + data + ",'old':" + old);
    }

    Message delete(int partition, String table, String data) {
        return row(partition, table, "delete", "'data':" + data);
    }

    private Message row(int partition, String table, String type, String images) {
        return message(partition, table, type, ("'primary_key_columns':['id']," + images).replace('\'', '"'));
    }

    private Message message(int partition, String table, String type, String rest) {
        // Maxwell gives the time of DDL in milliseconds, and that of a row in seconds.
        long time = type.startsWith("table-") ? 1700000000000L : 1700000000L;
        return new Message(
                partition, """
                {"database":"shop","table":"%s","type":"%s","ts":%s,"position":"bin.000001:%s",%s}""".formatted(table, type, time, position++, rest).getBytes(UTF_8));
    }

    /** Canal's message, which has no position, at this second and millisecond. */
    static Message canal(int partition, long millis, String type, String rest) {
        return new Message(partition, """
                {"database":"shop","table":"t","type":"%s","es":1700000000000,"ts":%s,"pkNames":["id"],\
                "mysqlType":{"id":"int","v":"varchar(9)"},%s}""".formatted(type, 1700000000000L + millis, rest.replace('\'', '"'))
                .getBytes(UTF_8));
    }
}
