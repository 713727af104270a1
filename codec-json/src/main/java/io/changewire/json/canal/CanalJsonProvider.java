package io.changewire.json.canal;

import io.changewire.Framing;
import io.changewire.Option;
import io.changewire.Options;
import io.changewire.WireMessage;
import io.changewire.json.io.JsonFormat;
import io.changewire.json.io.JsonFraming;
import io.changewire.spi.DecoderProvider;
import io.changewire.spi.MessageDecoder;
import java.io.IOException;
import java.util.List;

/** Provides the decoder of format {@code canal-json}. */
public final class CanalJsonProvider implements DecoderProvider {
    static final String FORMAT = "canal-json";

    static final Option<Dialect> DIALECT = Option.choice(
            "dialect",
            Dialect.class,
            "The product that wrote the messages, where it spells binary values or times in its own way.");

    @Override
    public String format() {
        return FORMAT;
    }

    @Override
    public List<Option<?>> options() {
        return List.of(DIALECT);
    }

    @Override
    public Framing framing() {
        return JsonFraming.INSTANCE;
    }

    @Override
    public boolean recognizes(WireMessage message) throws IOException {
        return JsonFormat.CANAL.recognizes(message);
    }

    @Override
    public MessageDecoder newDecoder(Options options) {
        return new CanalJsonDecoder(options);
    }

    @Override
    public String toString() {
        return FORMAT;
    }
}
