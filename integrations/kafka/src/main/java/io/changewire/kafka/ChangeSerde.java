package io.changewire.kafka;

import io.changewire.ChangeEvent;
import io.changewire.EventSerializer;
import io.changewire.RowChange;
import io.changewire.RowKey;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/**
 * A {@link ChangeSerializer} and a {@link ChangeDeserializer}, for the topics at the edges of a Kafka Streams topology.
 * The static methods give the serdes for its inside: repartition topics and state stores.
 */
public final class ChangeSerde extends Serdes.WrapperSerde<List<ChangeEvent>> {
    /** A serde for Kafka Streams to configure, as {@code default.value.serde}. */
    public ChangeSerde() {
        super(new ChangeSerializer(), new ChangeDeserializer());
    }

    /** A serde that is ready for use, from {@code changewire.*} properties. */
    public ChangeSerde(Map<String, ?> properties) {
        super(new ChangeSerializer(properties), new ChangeDeserializer(properties));
    }

    /** A source topic's keys as bytes, which the decoder then sees. See {@link MessageKeyDeserializer}. */
    public static Serde<byte[]> messageKeys() {
        return Serdes.serdeFrom(new ByteArraySerializer(), new MessageKeyDeserializer());
    }

    /** Events in the form of {@link EventSerializer}, which loses nothing and which later releases read. */
    public static Serde<ChangeEvent> events() {
        return StoredSerdes.events(ChangeEvent.class);
    }

    /** As {@link #events()}, for row changes. */
    public static Serde<RowChange> rowChanges() {
        return StoredSerdes.events(RowChange.class);
    }

    /**
     * Rows' keys. Kafka groups by bytes, so equal keys are written as equal bytes, whatever their columns' order and
     * types. A key that is read back equals the one written, and holds its values as text. The empty key, of a row
     * whose key is unknown, is refused.
     */
    public static Serde<RowKey> rowKeys() {
        return StoredSerdes.keys();
    }
}
