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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * The format and options of one call, checked on the driver.
 *
 * @param decoder the format, with the options that it declares
 * @param all those and the function's own options, secrets included
 */
record CallOptions(DecoderSpec decoder, Map<String, String> all) implements Serializable {
    /**
     * Adds the session's {@link Settings} to a call's options. They serve every call, so one that this
     * format does not declare is left out, and only one that no format declares is an error.
     *
     * @param own the function's options
     */
    static CallOptions of(String format, Map<String, String> given, List<Option<?>> own) {
        Providers providers = Codecs.providers();
        List<Option<?>> ofDecoder = providers.decoderOptions(format);
        Set<String> valid = keys(ofDecoder, own);
        requireKnown(given.keySet(), valid, "", "format " + format);
        Settings.refuseSecrets(given, ofDecoder, "a query's text and plans");

        List<Option<?>> ofAnyDecoder = providers.decoderOptions(Codecs.AUTO);
        Map<String, String> all = Settings.of(SparkSession.active(), ofAnyDecoder);
        requireKnown(all.keySet(), keys(ofAnyDecoder, FromCdc.OPTIONS), Settings.PREFIX, "any format");
        all.keySet().retainAll(valid);
        all.putAll(given);
        own.forEach(option -> option.valueIn(all));

        Map<String, String> forDecoder = new HashMap<>(all);
        forDecoder.keySet().retainAll(keys(ofDecoder, List.of()));
        return new CallOptions(DecoderSpec.of(format, forDecoder), all);
    }

    private static void requireKnown(Set<String> keys, Set<String> valid, String prefix, String scope) {
        for (String key : keys) {
            if (!valid.contains(key)) {
                throw new IllegalArgumentException("Unknown option '" + prefix + key + "' for " + scope
                        + "; the options are " + String.join(", ", valid));
            }
        }
    }

    private static Set<String> keys(List<Option<?>> some, List<Option<?>> more) {
        return Stream.concat(some.stream(), more.stream())
                .map(Option::key)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The format alone: this goes into query plans and column names. */
    @Override
    public String toString() {
        return decoder.format();
    }
}
