package io.changewire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.spi.DecoderProvider;
import io.changewire.spi.EncoderProvider;
import io.changewire.spi.MessageDecoder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** A third party's format, for the tests: {@code words:} and then table names, each of which is one inserted row. */
public class WordsProvider implements DecoderProvider, EncoderProvider {
    static final Option<String> TOKEN = Option.text("token", "A secret.").asSecret();
    static final Option<Integer> PIN =
            Option.number("pin", 0, 9999, "A secret number.").asSecret();

    @Override
    public String format() {
        return "words";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(TOKEN, PIN);
    }

    @Override
    public Framing framing() {
        return Framing.lines();
    }

    @Override
    public boolean recognizes(WireMessage message) {
        return new String(message.toByteArray(), UTF_8).startsWith("words:");
    }

    @Override
    public MessageDecoder newDecoder(Options options) {
        AtomicBoolean busy = new AtomicBoolean();
        return message -> {
            assertThat(busy.getAndSet(true)).as("shared between threads").isFalse();
            try {

                return decode(new String(message.toByteArray(), UTF_8));
            } finally {
                busy.set(false);
            }
        };
    }

    private static List<ChangeEvent> decode(String text) throws IOException {
        if (text.endsWith("outage")) {
            throw new SchemaUnavailableException("The registry is down", null);
        }
        if (!text.startsWith("words:")) {
            throw new IOException("Cannot read " + text);
        }
        return Pattern.compile(" ")
                .splitAsStream(text.substring("words:".length()))
                .map(name -> RowSchema.builder(TableId.of("db", name))
                        .column("a", ColumnType.Kind.INT)
                        .column("b", ColumnType.Kind.INT)
                        .build())
                .<ChangeEvent>map(schema -> RowChange.insert(
                                RowImage.builder(schema).set("a", 1).build())
                        .build())
                .toList();
    }

    @Override
    public ChangeEncoder newEncoder(Options options) {
        return new ChangeEncoder() {
            @Override
            public boolean supports(ChangeEvent.Kind kind) {
                return kind == ChangeEvent.Kind.ROW;
            }

            @Override
            public List<WireMessage> encode(List<? extends ChangeEvent> events) {
                return events.stream()
                        .map(event -> WireMessage.of(
                                ("words:" + ((RowChange) event).table().name()).getBytes(UTF_8)))
                        .toList();
            }
        };
    }

    /** A rival that claims every message with an exclamation mark, and throws on the others. */
    public static final class Shouts extends WordsProvider {
        @Override
        public String format() {
            return "shouts";
        }

        @Override
        public List<Option<?>> options() {
            return List.of(Option.flag("loud", "Whether it is."));
        }

        @Override
        public boolean recognizes(WireMessage message) {
            return Optional.of(new String(message.toByteArray(), UTF_8).contains("!"))
                    .filter(found -> found)
                    .orElseThrow();
        }
    }
}
