package io.changewire.sql;

import io.changewire.Option;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the secrets among options that an engine would show. */
public final class Secrets {
    /** An option that takes URLs is secret for the login or the query that they can hold. */
    private static final Pattern BARE_URLS = Pattern.compile("https?://[^@?#]*");

    private Secrets() {}

    /** The key of the first of the declared options whose value is a secret. */
    public static Optional<String> firstIn(Map<String, String> values, List<Option<?>> declared) {
        return declared.stream()
                .filter(Option::isSecret)
                .map(Option::key)
                .filter(key -> values.containsKey(key)
                        && !BARE_URLS.matcher(values.get(key)).matches())
                .findFirst();
    }
}
