package io.changewire.examples.kafka;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.Statement;
import io.changewire.Truncate;
import io.changewire.kafka.ChangeSerde;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Produced;

/** A Kafka Streams topology that writes each row's latest change as Debezium's JSON, keyed by the row's key. */
public final class LatestChanges {
    private LatestChanges() {}

    /** The topology for the tables that match {@code tables}, whose rows must not share keys. */
    public static Topology topology(String input, String tables, String output) {
        var canal = new ChangeSerde(Map.of("changewire.format", "canal-protobuf", "changewire.include-tables", tables));
        var debezium = new ChangeSerde(Map.of("changewire.format", "debezium-json"));
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(input, Consumed.with(ChangeSerde.messageKeys(), canal))
                .flatMapValues(events -> events == null ? List.<ChangeEvent>of() : events) // null is a tombstone
                .flatMapValues(LatestChanges::byKey)
                .groupBy((key, row) -> row.key(), Grouped.with(ChangeSerde.rowKeys(), ChangeSerde.rowChanges()))
                .reduce((earlier, later) -> later)
                .toStream((key, row) -> key.canonical().toString())
                .mapValues(row -> List.<ChangeEvent>of(row))
                .to(output, Produced.with(Serdes.String(), debezium));
        return builder.build();
    }

    /** Rows that vanish or change without an event of their own would leave the output wrong, so that stops the job. */
    private static List<RowChange> byKey(ChangeEvent event) {
        if (event instanceof Truncate || (event instanceof Statement statement && statement.rowsMissing())) {
            throw new IllegalStateException("The log does not tell which rows changed at " + event.source());
        }
        return event instanceof RowChange row ? row.splitKeyChange() : List.of();
    }
}
