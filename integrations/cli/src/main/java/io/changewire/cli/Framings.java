package io.changewire.cli;

import io.changewire.Codecs;
import io.changewire.Framing;
import io.changewire.Providers;
import io.changewire.WireMessage;
import io.changewire.spi.DecoderProvider;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses an input's framing: the one that the user named, or the one that its first bytes show. */
final class Framings {
    // A frame under 128 MB starts with a byte below this. No text does, and no protobuf message.
    private static final int FIRST_BYTE_OF_NO_FRAME = 8;

    private final Providers providers;
    private final Map<String, Framing> byId = new TreeMap<>();
    private final @Nullable Framing named;
    private final Framing ofText;

    Framings(Providers providers, String format, @Nullable String name) {
        this.providers = providers;
        Stream.concat(
                        Stream.of(Framing.lines(), Framing.frames(), Framing.whole()),
                        providers.decoders().stream().map(DecoderProvider::framing))
                .forEach(framing -> byId.putIfAbsent(framing.id(), framing));
        named = name == null ? null : byId.get(name);
        if (name != null && named == null) {
            throw Failure.badUsage(
                    "unknown framing '" + name + "'; the framings are " + String.join(", ", byId.keySet()));
        }
        Framing natural = format.equals(Codecs.AUTO)
                ? Framing.frames()
                : providers.decoder(format).framing();
        ofText = natural.equals(Framing.frames()) ? Framing.whole() : natural;
    }

    Framing of(Input input) throws IOException {
        if (named != null) {
            return named;
        }
        WireMessage start = input.start();
        if (startsWithFrame(start)) {
            return Framing.frames();
        }
        // One binary message can start like text: a Canal entry starts with a line feed.
        if (providers.recognizing(start).stream()
                .anyMatch(provider -> provider.framing().equals(Framing.frames()))) {
            return Framing.whole();
        }
        return byId.values().stream()
                .filter(framing -> framing.recognizes(start))
                .findFirst()
                .orElse(ofText);
    }

    /** Whether, after any tombstones, there is a length that a frame could have. */
    private static boolean startsWithFrame(WireMessage start) {
        ByteBuffer bytes = ByteBuffer.wrap(start.array(), 0, start.length());
        while (bytes.remaining() >= Integer.BYTES) {
            int length = bytes.getInt();
            if (length != 0 && length != -1) {
                return length >>> 24 < FIRST_BYTE_OF_NO_FRAME;
            }
        }
        return start.length() > 0 && start.array()[0] <= 0;
    }
}
