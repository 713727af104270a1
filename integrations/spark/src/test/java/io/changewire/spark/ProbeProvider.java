package io.changewire.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ColumnType;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.spi.DecoderProvider;
import io.changewire.spi.MessageDecoder;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;

/** Format {@code probe}: it counts its calls, and gives a row of the key, topic and headers that it saw. */
public final class ProbeProvider implements DecoderProvider {
    static final AtomicInteger DECODED = new AtomicInteger();

    private static final Option<String> GREETING =
            Option.text("greeting", "What the row starts with.").withDefault("").asSecret();
    private static final RowSchema SEEN = RowSchema.builder(TableId.of("probe", "seen"))
            .column("seen", ColumnType.Kind.TEXT)
            .build();

    @Override
    public String format() {
        return "probe";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(GREETING);
    }

    @Override
    public MessageDecoder newDecoder(Options options) {
        return message -> {
            DECODED.incrementAndGet();
            StringJoiner seen = new StringJoiner("|").add(options.get(GREETING) + message.topic());
            seen.add(message.key() == null ? "no key" : new String(message.key(), UTF_8));
            message.headers().forEach((name, value) -> seen.add(name + "=" + new String(value, UTF_8)));
            return List.of(RowChange.insert(
                            RowImage.builder(SEEN).set(0, seen.toString()).build())
                    .build());
        };
    }
}
