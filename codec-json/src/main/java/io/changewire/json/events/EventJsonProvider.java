package io.changewire.json.events;

import io.changewire.ChangeEncoder;
import io.changewire.Framing;
import io.changewire.Options;
import io.changewire.spi.EncoderProvider;

/** Provides the output format {@code json}, for people and for tools such as jq. It carries no types, and is not read back. */
public final class EventJsonProvider implements EncoderProvider {
    @Override
    public String format() {
        return "json";
    }

    @Override
    public Framing framing() {
        return Framing.lines();
    }

    @Override
    public ChangeEncoder newEncoder(Options options) {
        return new EventJsonEncoder();
    }

    @Override
    public String toString() {
        return format();
    }
}
