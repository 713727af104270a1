package io.changewire.spark;

import io.changewire.Codecs;
import io.changewire.DecoderSpec;
import io.changewire.Option;
import io.changewire.Providers;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.SparkSession;

/**
 * The format and options of one call, checked on the driver.
 *
 * @param decoder the format, with the options that it declares
 * @param all those and the function's own options, secrets included
 */
record CallOptions(DecoderSpec decoder, Map<String, String> all) implements Serializable {
    static final Option<OnError> ON_ERROR = Option.choice(
                    "on-error", OnError.class, "What becomes of a bad message, or of a row that will not convert.")
            .withDefault("fail");

    private static final String SESSION_PREFIX = "spark.changewire.";

    /**
     * Adds the session's {@code spark.changewire.*} settings to a call's options. They serve every call, so one that this
     * format does not declare is left out, and only one that no format declares is an error.
     *
     * @param own the function's options, besides {@link #ON_ERROR}
     */
    static CallOptions of(String format, Map<String, String> given, List<Option<?>> own) {
        Providers providers = Codecs.providers();
        List<Option<?>> ofDecoder = providers.decoderOptions(format);
        SecretRedaction.hide(ofDecoder.stream()
                .filter(option -> option.isSecret() && given.containsKey(option.key()))
                .map(Option::key)
                .toList());
        Set<String> valid = keys(ofDecoder, own, List.of(ON_ERROR));
        requireKnown(given.keySet(), valid, "", "format " + format);
        Map<String, String> all = sessionOptions();
        requireKnown(
                all.keySet(),
                keys(providers.decoderOptions(Codecs.AUTO), FromCdc.OPTIONS, List.of(ON_ERROR)),
                SESSION_PREFIX,
                "any format");
        all.keySet().retainAll(valid);
        all.putAll(given);
        own.forEach(option -> option.valueIn(all));

        Map<String, String> forDecoder = new HashMap<>(all);
        forDecoder.keySet().retainAll(keys(ofDecoder));
        return new CallOptions(DecoderSpec.of(format, forDecoder), all);
    }

    private static Map<String, String> sessionOptions() {
        Map<String, String> options = new HashMap<>();
        // Not SQLConf.get(), which inside a view holds only Spark's own settings.
        for (var setting : Seqs.toList(SparkSession.active().conf().getAll().toList())) {
            if (setting._1().startsWith(SESSION_PREFIX)) {
                options.put(setting._1().substring(SESSION_PREFIX.length()), setting._2());
            }
        }
        return options;
    }

    private static void requireKnown(Set<String> keys, Set<String> valid, String prefix, String scope) {
        for (String key : keys) {
            if (!valid.contains(key)) {
                throw new IllegalArgumentException("Unknown option '" + prefix + key + "' for " + scope
                        + "; the options are " + String.join(", ", valid));
            }
        }
    }

    @SafeVarargs
    private static Set<String> keys(List<Option<?>>... groups) {
        Set<String> keys = new TreeSet<>();
        for (List<Option<?>> group : groups) {
            group.forEach(option -> keys.add(option.key()));
        }
        return keys;
    }

    OnError onError() {
        return ON_ERROR.valueIn(all).orElseThrow();
    }

    /** The format alone: this goes into query plans and column names. */
    @Override
    public String toString() {
        return decoder.format();
    }

    /** The values of {@link #ON_ERROR}. */
    enum OnError {
        FAIL,
        SKIP,
        /** Skip, and put a row with the reason and the message in its place. */
        ROUTE
    }
}
