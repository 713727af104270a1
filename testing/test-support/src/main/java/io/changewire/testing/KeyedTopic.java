package io.changewire.testing;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.Truncate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A capture as a producer sends it to a topic of several partitions: a row by its new key, and DDL to the first. */
public final class KeyedTopic {
    private KeyedTopic() {}

    /** A message and its partition. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Message(int partition, byte[] value) {}

    /** The messages, in the order of the log. One that holds several changes is split, as Canal splits it. */
    public static List<Message> of(Path capture, String format, Map<String, String> options, int partitions) {
        ChangeDecoder decoder = Codecs.decoder(format, options);
        List<Message> messages = new ArrayList<>();
        for (byte[] value : TestData.messages(capture)) {
            List<ChangeEvent> changes = decoder.decode(value).stream()
                    .filter(it -> it instanceof RowChange || it instanceof SchemaChange || it instanceof Truncate)
                    .toList();
            for (ChangeEvent change : changes) {
                messages.add(new Message(
                        partitionOf(change, partitions),
                        changes.size() == 1 ? value : encode(change, format, options)));
            }
        }
        return messages;
    }

    private static byte[] encode(ChangeEvent change, String format, Map<String, String> options) {
        return Codecs.encoder(format, Map.of("time-zone", options.getOrDefault("time-zone", "UTC")))
                .encode(change)
                .get(0)
                .toByteArray();
    }

    private static int partitionOf(ChangeEvent event, int partitions) {
        if (!(event instanceof RowChange change)) {
            return 0;
        }
        List<String> key = change.keyColumns().stream()
                .map(name -> change.row().isPresent(name) || change.before() == null
                        ? change.row().getString(name)
                        : change.before().getString(name))
                .toList();
        return Math.floorMod(key.hashCode(), partitions);
    }
}
