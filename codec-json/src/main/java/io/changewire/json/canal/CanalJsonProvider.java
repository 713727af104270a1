package io.changewire.json.canal;

import io.changewire.Option;
import io.changewire.Options;
import io.changewire.json.io.JsonFormat;
import io.changewire.json.io.JsonProvider;
import io.changewire.spi.MessageDecoder;

/** Provides the decoder of format {@code canal-json}. */
public final class CanalJsonProvider extends JsonProvider {
    static final Option<Dialect> DIALECT = Option.choice(
            "dialect",
            Dialect.class,
            "The product that wrote the messages, where it spells binary values or times in its own way.");

    public CanalJsonProvider() {
        super(JsonFormat.CANAL, DIALECT);
    }

    @Override
    public MessageDecoder newDecoder(Options options) {
        return new CanalJsonDecoder(options);
    }
}
