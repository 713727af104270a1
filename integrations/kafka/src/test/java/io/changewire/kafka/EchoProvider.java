package io.changewire.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.Options;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.spi.DecoderProvider;
import io.changewire.spi.MessageDecoder;
import java.util.List;
import java.util.StringJoiner;

/** Format {@code echo}: a statement whose text is the topic, key and headers that the decoder saw. */
public final class EchoProvider implements DecoderProvider {
    @Override
    public String format() {
        return "echo";
    }

    @Override
    public MessageDecoder newDecoder(Options options) {
        return message -> {
            StringJoiner seen = new StringJoiner(" ").add(message.topic());
            seen.add(message.key() == null ? "no key" : new String(message.key(), UTF_8));
            message.headers().forEach((name, value) -> seen.add(name + "=" + new String(value, UTF_8)));
            return List.of(Statement.builder(TableId.UNKNOWN, seen.toString()).build());
        };
    }
}
