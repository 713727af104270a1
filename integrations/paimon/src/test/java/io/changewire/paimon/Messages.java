package io.changewire.paimon;

import io.changewire.ChangeEncoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Events as messages of the format json, which keeps all of an event. */
final class Messages {
    private Messages() {}

    static List<byte[]> of(ChangeEvent... events) {
        ChangeEncoder encoder = Codecs.encoder("json", Map.of());
        return Stream.of(events)
                .flatMap(event -> encoder.encode(event).stream())
                .map(message -> message.toByteArray())
                .toList();
    }
}
