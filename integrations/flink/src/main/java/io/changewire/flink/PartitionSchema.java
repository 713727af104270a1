package io.changewire.flink;

import io.changewire.ChangeEvent;
import io.changewire.sql.FoldInput;
import java.io.IOException;
import java.io.Serial;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Pairs each event with the number of its topic and partition. */
final class PartitionSchema implements KafkaRecordDeserializationSchema<Tuple2<Integer, ChangeEvent>> {
    @Serial
    private static final long serialVersionUID = 1;

    private final KafkaChangeEventSchema events;

    PartitionSchema(KafkaChangeEventSchema events) {
        this.events = events;
    }

    @Override
    public void open(DeserializationSchema.InitializationContext context) {
        events.open(context);
    }

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Tuple2<Integer, ChangeEvent>> out)
            throws IOException {
        List<ChangeEvent> read = new ArrayList<>();
        events.deserialize(record, new ListCollector<>(read));
        Integer partition = FoldInput.partition(record.topic(), record.partition());
        read.forEach(event -> out.collect(Tuple2.of(partition, event)));
    }

    @Override
    public TypeInformation<Tuple2<Integer, ChangeEvent>> getProducedType() {
        return Types.TUPLE(Types.INT, ChangeTypes.EVENT);
    }
}
