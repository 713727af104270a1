package io.changewire.internal.guard;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Limits;
import io.changewire.Options;
import io.changewire.Providers;
import io.changewire.WireMessage;
import io.changewire.internal.flat.FlatOptions;
import io.changewire.internal.flat.FlatRows;
import io.changewire.internal.flat.Producer;
import io.changewire.internal.framing.SchemaIdPrefix;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the format of the messages that only the options of flattened rows give a meaning: tombstones that are deletes,
 * and JSON that no format can recognise. A decoder without those options does not pass through here.
 */
public final class FlatRouter implements ChangeDecoder {
    private static final String JSON = "debezium-json";
    private static final String GOLDENGATE_JSON = "ogg-json";
    private static final String AVRO = "avro-confluent";

    private final ChangeDecoder decoder;
    private final Providers providers;
    private final Map<String, String> given;
    private final Options options;
    // A datum whose schema a header names can start with a brace.
    private final Recognizer binary;
    private final @Nullable String formatOfJson;
    private final Map<String, GuardedDecoder> decoders = new ConcurrentHashMap<>();

    private FlatRouter(
            ChangeDecoder decoder,
            Providers providers,
            Map<String, String> given,
            Options options,
            @Nullable String formatOfJson) {
        this.decoder = decoder;
        this.providers = providers;
        this.given = Map.copyOf(given);
        this.options = options;
        binary = new Recognizer(providers.decoders().stream()
                .filter(it -> it.format().equals(AVRO))
                .toList());
        this.formatOfJson = formatOfJson;
        if (decoder instanceof GuardedDecoder guarded) {
            decoders.put(options.format(), guarded);
        }
    }

    /** The decoder of a format, or one around it if the options need that. */
    public static ChangeDecoder around(
            ChangeDecoder decoder, String format, Providers providers, Map<String, String> given) {
        if (FlatOptions.ALL.stream().noneMatch(option -> given.containsKey(option.key()))) {
            return decoder;
        }
        Options options = Options.ofDecoder(providers, format, given);
        return new FlatRouter(
                decoder, providers, given, options, format.equals(Codecs.AUTO) ? formatOfJson(options) : null);
    }

    private static @Nullable String formatOfJson(Options options) {
        Producer producer = options.find(FlatOptions.PRODUCER).orElse(null);
        if (producer != null) {
            return producer == Producer.GOLDENGATE ? GOLDENGATE_JSON : producer == Producer.DEBEZIUM ? JSON : null;
        }
        return options.find(FlatOptions.PREFIX).isPresent()
                        || options.find(FlatOptions.FIELDS).isPresent()
                ? JSON
                : null;
    }

    @Override
    public List<ChangeEvent> decode(WireMessage message) {
        if (FlatOptions.deletesByTombstone(options) && GuardedDecoder.isTombstone(message)) {
            return delete(message);
        }
        boolean isJson = formatOfJson != null
                && message.length() > 0
                && message.array()[message.offset()] == '{'
                && binary.recognizing(message).isEmpty();
        return (formatOfJson != null && isJson ? decoderOf(formatOfJson) : decoder).decode(message);
    }

    /** The key's converter can be another than the value's. */
    private List<ChangeEvent> delete(WireMessage tombstone) {
        byte[] key = tombstone.key();
        if (key == null || key.length == 0) {
            throw FlatRows.unusableKey("this one has no key").inFormat(options.format());
        }
        int maxBytes = options.get(Limits.MAX_MESSAGE_BYTES);
        if (key.length > maxBytes) {
            throw Limits.messageTooLong(maxBytes).inFormat(options.format());
        }
        boolean isJson = key[0] == '{' || SchemaIdPrefix.precedesObject(WireMessage.of(key));
        if (!isJson && (options.format().equals(JSON) || options.format().equals(GOLDENGATE_JSON))) {
            throw FlatRows.unusableKey("its key is no JSON object").inFormat(options.format());
        }
        return decoderOf(isJson ? JSON : AVRO).decodeEvenTombstone(tombstone);
    }

    private GuardedDecoder decoderOf(String format) {
        return decoders.computeIfAbsent(
                format, unused -> new GuardedDecoder(providers.decoder(format), providers, given));
    }

    @Override
    public String toString() {
        return decoder.toString();
    }
}
