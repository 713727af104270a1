package io.changewire.spi;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.UnavailableException;
import io.changewire.WireMessage;
import java.io.IOException;
import java.util.List;

/** A provider's own decoder. One thread uses it at a time, and it never sees a tombstone. */
@FunctionalInterface
public interface MessageDecoder {
    /**
     * The events of a message, which must not refer to its array.
     *
     * <p>Throw {@link DecodeException} to name a fault. Any other exception but {@link UnavailableException}
     * becomes one too, without its text, which might quote a row value.
     */
    List<ChangeEvent> decode(WireMessage message) throws IOException;
}
