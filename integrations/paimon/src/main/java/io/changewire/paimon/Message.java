package io.changewire.paimon;

import io.changewire.WireMessage;
import io.changewire.internal.framing.QueueRecords;
import java.io.Serial;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.connectors.kafka.KafkaDeserializationSchema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.paimon.flink.action.cdc.CdcSourceRecord;

/**
 * A Kafka record on its way to the {@link Parser}. Paimon tells a parser no options, so they come along. It holds only
 * what Kryo can copy, which Flink uses if the two operators are not chained.
 */
final class Message {
    private final HashMap<String, String> options;
    private final WireMessage wire;
    private final int partition;

    private Message(HashMap<String, String> options, WireMessage wire, int partition) {
        this.options = options;
        this.wire = wire;
        this.partition = partition;
    }

    static Message in(CdcSourceRecord record) {
        return (Message) record.getValue();
    }

    Map<String, String> options() {
        return options;
    }

    WireMessage wire() {
        return wire;
    }

    /** A number for the topic and the partition together. */
    int partition() {
        return partition;
    }

    /** Wraps each record, a tombstone too, since under {@code tombstones-as-deletes} that is a change. */
    @SuppressWarnings("deprecation") // Paimon asks for this interface.
    static final class Deserializer implements KafkaDeserializationSchema<CdcSourceRecord> {
        @Serial
        private static final long serialVersionUID = 1;

        private final HashMap<String, String> options;

        Deserializer(HashMap<String, String> options) {
            this.options = options;
        }

        @Override
        public CdcSourceRecord deserialize(ConsumerRecord<byte[], byte[]> record) {
            WireMessage wire = QueueRecords.toMessage(
                    WireMessage.of(record.value()),
                    record.key(),
                    record.topic(),
                    record.headers(),
                    Header::key,
                    Header::value);
            // Topics whose names differ by one digit have hash codes that differ by little.
            int partition = record.topic().hashCode() * 0x9E3779B9 + record.partition();
            return new CdcSourceRecord(record.topic(), null, new Message(options, wire, partition));
        }

        @Override
        public boolean isEndOfStream(CdcSourceRecord next) {
            return false;
        }

        @Override
        public TypeInformation<CdcSourceRecord> getProducedType() {
            return TypeInformation.of(CdcSourceRecord.class);
        }
    }
}
