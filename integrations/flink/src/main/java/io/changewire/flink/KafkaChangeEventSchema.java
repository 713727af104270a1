package io.changewire.flink;

import io.changewire.ChangeEvent;
import io.changewire.flink.task.EventSettings;
import io.changewire.flink.task.Task;
import java.io.Serial;
import java.util.Map;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.types.Either;

/**
 * As {@link ChangeEventSchema}, for a {@code KafkaSource}. The decoder also gets each record's key, topic and headers,
 * which is where Debezium tells a row's key.
 */
public final class KafkaChangeEventSchema extends KafkaSchema<ChangeEvent> {
    @Serial
    private static final long serialVersionUID = 1;

    private final ChangeEventSchema events;

    public KafkaChangeEventSchema(String format) {
        this(format, Map.of());
    }

    /** See {@link ChangeEventSchema#ChangeEventSchema(String, Map)}. */
    public KafkaChangeEventSchema(String format, Map<String, String> options) {
        this(new ChangeEventSchema(
                EventSettings.of(format, options, Task.current().loader())));
    }

    private KafkaChangeEventSchema(ChangeEventSchema events) {
        super(events);
        this.events = events;
    }

    /** Gives each event after a number that tells its Kafka partition from all others, as a fold needs. */
    public KafkaRecordDeserializationSchema<Tuple2<Integer, ChangeEvent>> withPartitions() {
        return new PartitionSchema(this);
    }

    /** See {@link ChangeEventSchema#withBadMessages()}. */
    public KafkaRecordDeserializationSchema<Either<ChangeEvent, BadMessage>> withBadMessages() {
        return new KafkaSchema<>(events.routing());
    }
}
