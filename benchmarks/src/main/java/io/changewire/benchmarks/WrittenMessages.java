package io.changewire.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.ChangeEncoder;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.WireMessage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Changes as the messages of a format in which they were not captured. */
final class WrittenMessages {
    private static final int ROWS_PER_PACKET = 20;

    private WrittenMessages() {}

    /** As our encoder writes them: a row a message, or for Canal's protobuf a packet of several. */
    static List<byte[]> encoded(String format, Map<String, String> options, List<RowChange> changes) {
        ChangeEncoder encoder = Codecs.encoder(format, options);
        int perMessage = format.equals("canal-protobuf") ? ROWS_PER_PACKET : 1;
        return IntStream.range(0, changes.size() / perMessage)
                .mapToObj(n -> encoder.encode(changes.subList(n * perMessage, (n + 1) * perMessage)))
                .flatMap(List::stream)
                .map(WireMessage::toByteArray)
                .toList();
    }

    static List<byte[]> maxwell(List<RowChange> changes) {
        return json(changes, (change, message) -> {
            message.put("database", change.table().database());
            message.put("table", change.table().name());
            message.put("type", change.operation().name().toLowerCase(Locale.ROOT));
            message.put("ts", change.source().time().orElseThrow().getEpochSecond());
            message.put("data", printed(change.row(), column -> true));
            message.put("old", change.after() == null ? null : printed(change.before(), change::isChanged));
        });
    }

    /** AWS DMS's messages, with whole before-images. Times are in MySQL's spelling, which Flink's json reads. */
    static List<byte[]> dms(List<RowChange> changes) {
        return json(changes, (change, message) -> {
            message.put("data", printed(change.row(), column -> true));
            message.put("before-image", change.after() == null ? null : printed(change.before(), column -> true));
            message.put(
                    "metadata",
                    new TreeMap<>(Map.of(
                            "timestamp", change.source().time().orElseThrow().toString(),
                            "record-type", "data",
                            "operation", change.operation().name().toLowerCase(Locale.ROOT),
                            "partition-key-type", "schema-table",
                            "schema-name", change.table().database(),
                            "table-name", change.table().name())));
        });
    }

    /** GoldenGate's messages. {@code details} puts the members that come before the images. */
    static List<byte[]> ogg(List<RowChange> changes, BiConsumer<RowChange, Map<String, @Nullable Object>> details) {
        return json(changes, details.andThen((change, message) -> {
            message.put("before", printed(change.before(), column -> true));
            message.put("after", printed(change.after(), column -> true));
        }));
    }

    /** Both producers leave out an image that they do not have. */
    private static List<byte[]> json(
            List<RowChange> changes, BiConsumer<RowChange, Map<String, @Nullable Object>> members) {
        ObjectMapper json = new ObjectMapper();
        List<byte[]> messages = new ArrayList<>();
        for (RowChange change : changes) {
            Map<String, @Nullable Object> message = new LinkedHashMap<>();
            members.accept(change, message);
            message.values().removeIf(Objects::isNull);
            try {
                messages.add(json.writeValueAsBytes(message));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return messages;
    }

    /** Numbers as numbers, and all else as MySQL's text. */
    private static @Nullable Map<String, @Nullable Object> printed(@Nullable RowImage row, IntPredicate listed) {
        if (row == null) {
            return null;
        }
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        IntStream.range(0, row.size())
                .filter(listed)
                .forEach(column -> values.put(
                        row.schema().column(column).name(),
                        row.get(column) instanceof Number number ? number : row.getString(column)));
        return values;
    }
}
