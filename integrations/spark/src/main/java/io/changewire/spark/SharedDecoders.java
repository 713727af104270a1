package io.changewire.spark;

import io.changewire.ChangeDecoder;
import io.changewire.DecoderSpec;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The decoders of an executor's latest calls. Each task gets its own copy of a function, and would otherwise learn the
 * tables and fetch their schemas again in every micro-batch.
 */
final class SharedDecoders {
    private static final int MAX_CALLS = 16;
    private static final Map<UUID, ChangeDecoder> BY_CALL = new LinkedHashMap<>(MAX_CALLS, 1, /* accessOrder= */ true);

    private SharedDecoders() {}

    /** Keyed by call rather than by options, since a later query must see a schema file that has changed. */
    static synchronized ChangeDecoder get(UUID call, DecoderSpec spec) {
        ChangeDecoder decoder = BY_CALL.computeIfAbsent(call, absent -> spec.newDecoder());
        if (BY_CALL.size() > MAX_CALLS) {
            BY_CALL.remove(BY_CALL.keySet().iterator().next());
        }
        return decoder;
    }
}
