package io.changewire.internal.option;

import io.changewire.Codecs;
import io.changewire.Option;
import io.changewire.Providers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each option to whoever declares it, and refuses the rest without quoting what may be a secret. */
public final class OptionKeys {
    private static final Pattern WORDS = Pattern.compile("[A-Za-z._-]{1,80}");

    private OptionKeys() {}

    /** Those of the given options that are declared, in a new map. */
    public static Map<String, String> declaredBy(List<Option<?>> declared, Map<String, String> given) {
        Map<String, String> options = new HashMap<>(given);
        options.keySet().retainAll(keys(declared.stream()));
        return options;
    }

    /**
     * Throws {@link IllegalArgumentException} at an option that none of the lists declares.
     *
     * @param prefix what the user wrote before each key
     * @param scope such as {@code format avro}
     */
    public static void requireKnown(
            Map<String, String> given, String prefix, String scope, List<List<Option<?>>> declared) {
        Set<String> valid = keys(declared.stream().flatMap(List::stream));
        given.forEach((key, value) -> {
            if (!valid.contains(key)) {
                throw new IllegalArgumentException(
                        "Unknown option '" + prefix + shown(key, value, valid) + "' for " + scope + "; "
                                + suggestion(key, prefix, valid) + "the options are " + String.join(", ", valid));
            }
        });
    }

    private static String suggestion(String key, String prefix, Set<String> valid) {
        return valid.stream()
                .filter(known -> known.equalsIgnoreCase(key) || Misspellings.areAlike(key, known))
                .findFirst()
                .map(known -> "you may mean " + prefix + known + "; ")
                .orElse("");
    }

    private static Set<String> keys(Stream<Option<?>> options) {
        return options.map(Option::key).collect(Collectors.toCollection(TreeSet::new));
    }

    public static void check(Providers providers, String format, List<Option<?>> declared, Map<String, String> given) {
        if (given.isEmpty()) {
            return;
        }
        requireKnown(given, "", "format " + format, List.of(declared));
        List<String> secrets = providers.decoderOptions(Codecs.AUTO).stream()
                .filter(Option::isSecret)
                .map(Option::key)
                .toList();
        given.forEach((key, value) -> {
            // Errors and toString quote the values of options that are no secrets.
            for (String secret : secrets) {
                if (value != null
                        && !secrets.contains(key)
                        && (value.contains(secret + '=') || value.contains(secret + ':'))) {
                    throw new IllegalArgumentException(
                            "The value of option " + key + " runs on into " + secret + "; give each option apart");
                }
            }
        });
    }

    /** An unknown key can hold a secret: a pair that was split at the wrong sign, or base64 split at its padding. */
    private static String shown(String key, @Nullable String value, Set<String> valid) {
        if (WORDS.matcher(key).matches() && value != null && !value.isEmpty() && !value.equals("=")) {
            return key;
        }
        return valid.stream()
                        .filter(key::startsWith)
                        .max(Comparator.naturalOrder())
                        .orElse("") + "...";
    }
}
