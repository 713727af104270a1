package io.changewire.json.events;

import io.changewire.Option;
import io.changewire.Options;
import io.changewire.json.io.JsonFormat;
import io.changewire.json.io.JsonProvider;
import io.changewire.spi.MessageDecoder;

/** Provides the decoder of format {@code json}. */
public final class EventJsonDecoderProvider extends JsonProvider {
    // Not in the decoder, since every program that looks for providers would then start that class and its encoder.
    static final Option<Boolean> UNTYPED_ROWS = Option.flag(
                    "untyped-rows",
                    "Whether to read a row whose line has no columns member. Its decimals, times and bytes are then plain strings.")
            .withDefault("false");

    public EventJsonDecoderProvider() {
        super(JsonFormat.EVENTS, UNTYPED_ROWS);
    }

    @Override
    public MessageDecoder newDecoder(Options options) {
        return new EventJsonDecoder(options);
    }
}
