package io.changewire;

import io.changewire.spi.DecoderProvider;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds a framing by its id, or by an input's first bytes. */
final class FramingDetector {
    // A frame under 128 MB starts with a byte below this. No text does, and no protobuf message.
    private static final int FIRST_BYTE_OF_NO_FRAME = 8;

    private final Providers providers;
    private final Map<String, Framing> byId = new TreeMap<>();

    FramingDetector(Providers providers) {
        this.providers = providers;
        Stream.concat(
                        Stream.of(Framing.lines(), Framing.frames(), Framing.whole()),
                        providers.decoders().stream().map(DecoderProvider::framing))
                .forEach(framing -> byId.putIfAbsent(framing.id(), framing));
    }

    Framing named(String id) {
        Framing framing = byId.get(id);
        if (framing == null) {
            throw new IllegalArgumentException("unknown framing '" + Messages.printable(id) + "'; the framings are "
                    + String.join(", ", byId.keySet()));
        }
        return framing;
    }

    Framing detect(String format, WireMessage start) {
        if (startsWithFrame(start)) {
            return Framing.frames();
        }
        // One binary message can start like text: a Canal entry starts with a line feed.
        if (providers.recognizing(start).stream()
                .anyMatch(provider -> provider.framing().equals(Framing.frames()))) {
            return Framing.whole();
        }
        Framing natural = format.equals(Codecs.AUTO)
                ? Framing.frames()
                : providers.decoder(format).framing();
        return byId.values().stream()
                .filter(framing -> framing.recognizes(start))
                .findFirst()
                .orElse(natural.equals(Framing.frames()) ? Framing.whole() : natural);
    }

    /** Whether, after any tombstones, there is a length that a frame could have. */
    private static boolean startsWithFrame(WireMessage start) {
        ByteBuffer bytes = ByteBuffer.wrap(start.array(), start.offset(), start.length());
        while (bytes.remaining() >= Integer.BYTES) {
            int length = bytes.getInt();
            if (length != 0 && length != -1) {
                return length >>> 24 < FIRST_BYTE_OF_NO_FRAME;
            }
        }
        return start.length() > 0 && start.array()[start.offset()] <= 0;
    }
}
