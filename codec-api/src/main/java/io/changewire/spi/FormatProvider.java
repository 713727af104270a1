package io.changewire.spi;

import io.changewire.Framing;
import io.changewire.Limits;
import io.changewire.Option;
import io.changewire.Options;
import java.util.List;

/** What the providers of decoders and of encoders have in common. Each needs a public constructor without arguments. */
public interface FormatProvider {
    /** The id that users name the format by: lower-case words joined by hyphens. */
    String format();

    /** The format's own options, besides those that {@link Options} and {@link Limits} declare for every format. */
    default List<Option<?>> options() {
        return List.of();
    }

    /** How a file of this format's messages is usually laid out. */
    default Framing framing() {
        return Framing.frames();
    }
}
