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
import java.util.regex.Pattern;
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
    private static final String SETTING = "spark.changewire.";

    /** Spark's default {@code spark.redaction.regex} hides every setting whose name has the word "secret". */
    private static final String SECRET_SETTING = SETTING + "secret.";

    /** An option that takes URLs is secret for the login or the query that they can hold. */
    private static final Pattern BARE_URLS = Pattern.compile("https?://[^@?#]*");

    /**
     * Adds the session's {@code spark.changewire.*} settings to a call's options. They serve every call, so one that this
     * format does not declare is left out, and only one that no format declares is an error.
     *
     * @param own the function's options
     */
    static CallOptions of(String format, Map<String, String> given, List<Option<?>> own) {
        Providers providers = Codecs.providers();
        List<Option<?>> ofDecoder = providers.decoderOptions(format);
        Set<String> valid = keys(ofDecoder, own);
        requireKnown(given.keySet(), valid, "", "format " + format);
        refuseSecrets(given, ofDecoder, "a query's text and plans");

        Map<String, String> all = sessionOptions(providers.decoderOptions(Codecs.AUTO));
        all.keySet().retainAll(valid);
        all.putAll(given);
        own.forEach(option -> option.valueIn(all));

        Map<String, String> forDecoder = new HashMap<>(all);
        forDecoder.keySet().retainAll(keys(ofDecoder, List.of()));
        return new CallOptions(DecoderSpec.of(format, forDecoder), all);
    }

    private static Map<String, String> sessionOptions(List<Option<?>> ofDecoders) {
        Map<String, String> options = new HashMap<>();
        Map<String, String> secrets = new HashMap<>();
        // Not SQLConf.get(), which inside a view holds only Spark's own settings.
        for (var setting : Seqs.toList(SparkSession.active().conf().getAll().toList())) {
            if (setting._1().startsWith(SECRET_SETTING)) {
                secrets.put(setting._1().substring(SECRET_SETTING.length()), setting._2());
            } else if (setting._1().startsWith(SETTING)) {
                options.put(setting._1().substring(SETTING.length()), setting._2());
            }
        }
        Set<String> valid = keys(ofDecoders, FromCdc.OPTIONS);
        requireKnown(options.keySet(), valid, SETTING, "any format");
        requireKnown(secrets.keySet(), valid, SECRET_SETTING, "any format");
        refuseSecrets(options, ofDecoders, "its other settings");
        options.putAll(secrets);
        return options;
    }

    private static void refuseSecrets(Map<String, String> values, List<Option<?>> declared, String place) {
        for (Option<?> option : declared) {
            String value = values.get(option.key());
            if (option.isSecret() && value != null && !BARE_URLS.matcher(value).matches()) {
                throw new IllegalArgumentException("Option " + option.key() + " is secret, and Spark can show " + place
                        + "; give it as the setting " + SECRET_SETTING + option.key());
            }
        }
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
