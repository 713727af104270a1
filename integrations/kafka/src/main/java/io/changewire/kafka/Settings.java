package io.changewire.kafka;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEncoder;
import io.changewire.Codecs;
import io.changewire.Option;
import io.changewire.Providers;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The {@code changewire.*} properties. Consumers and producers often share their properties, so each option goes to the
 * decoder or the encoder, whichever declares it, and only a key that neither knows is an error.
 */
final class Settings {
    private static final String PREFIX = "changewire.";
    private static final String FORMAT = "format";
    private static final String ON_ERROR = "on-error";
    private static final String HANDLER = "bad-message-handler";
    private static final String CHECK_VALUES = "check-values";

    private final Map<String, Object> values = new HashMap<>();
    // Kept, because the thread that first encodes may have another context class loader.
    private final ClassLoader loader = Utils.getContextOrKafkaClassLoader();
    private final String format;
    private final Set<String> decoderKeys;
    private final Set<String> encoderKeys;

    /** Reads a client's properties and those given to a constructor, which win. */
    Settings(Map<String, ?> client, Map<String, ?> own) {
        add(client);
        add(own);
        Providers providers = Codecs.providers(loader);
        if (!values.containsKey(FORMAT)) {
            throw new ConfigException(PREFIX + FORMAT + " is not set; give auto or one of " + Codecs.formats());
        }
        format = text(values.get(FORMAT)).strip();
        boolean encodes =
                providers.encoders().stream().anyMatch(it -> it.format().equals(format));
        boolean decodes =
                providers.decoders().stream().anyMatch(it -> it.format().equals(format));
        decoderKeys = keys(encodes && !decodes ? List.of() : providers.decoderOptions(format));
        encoderKeys = keys(encodes ? providers.encoderOptions(format) : List.of());
        checkKeys();
    }

    private void add(Map<String, ?> properties) {
        for (String key : properties.keySet()) {
            // Kafka notes each get, and logs the properties that nobody asked for.
            Object value = key.startsWith(PREFIX) ? properties.get(key) : null;
            if (value != null) {
                values.put(key.substring(PREFIX.length()), value);
            }
        }
    }

    private void checkKeys() {
        Set<String> valid = new TreeSet<>(List.of(FORMAT, ON_ERROR, HANDLER, CHECK_VALUES));
        valid.addAll(decoderKeys);
        valid.addAll(encoderKeys);
        for (String key : values.keySet()) {
            if (!valid.contains(key)) {
                throw new ConfigException("Unknown property " + PREFIX + key + " for format " + format + "; after "
                        + PREFIX + " can come " + String.join(", ", valid));
            }
        }
    }

    /** Throws unless Kafka is configuring a serializer or deserializer of values. */
    static void requireValue(boolean isKey, Class<?> configured) {
        if (isKey) {
            throw new ConfigException(configured.getSimpleName() + " is for a record's value, not its key");
        }
    }

    static IllegalStateException notConfigured(Class<?> used) {
        return new IllegalStateException("This " + used.getSimpleName() + " has no " + PREFIX + FORMAT
                + ". Kafka configures only the instances that it makes, so give the properties to the constructor");
    }

    ChangeDecoder newDecoder() {
        return Codecs.decoder(format, options(decoderKeys), loader);
    }

    ChangeEncoder newEncoder() {
        return Codecs.encoder(format, options(encoderKeys), loader);
    }

    boolean hasEncoder() {
        return !encoderKeys.isEmpty();
    }

    /** Whether bad messages are skipped. Naming a handler for them says so too. */
    boolean skips() {
        boolean handled = values.containsKey(HANDLER);
        String given = text(values.getOrDefault(ON_ERROR, handled ? "skip" : "fail"));
        String choice = given.strip().toLowerCase(Locale.ROOT);
        ConfigDef.ValidString.in("fail", "skip").ensureValid(PREFIX + ON_ERROR, choice);
        if (handled && choice.equals("fail")) {
            throw new ConfigException(
                    PREFIX + HANDLER + " takes what is skipped, but " + PREFIX + ON_ERROR + " is fail; remove one");
        }
        return choice.equals("skip");
    }

    boolean checksValues() {
        return (Boolean) ConfigDef.parseType(
                PREFIX + CHECK_VALUES, values.getOrDefault(CHECK_VALUES, true), ConfigDef.Type.BOOLEAN);
    }

    /** The handler that was given as an object. */
    @Nullable
    BadMessageHandler givenHandler() {
        return values.get(HANDLER) instanceof BadMessageHandler handler ? handler : null;
    }

    /** A new instance of the handler that was given as a class or its name. */
    @Nullable
    BadMessageHandler newHandler() {
        Object named = values.get(HANDLER);
        if (named == null || named instanceof BadMessageHandler) {
            return null;
        }
        Class<?> type = (Class<?>) ConfigDef.parseType(PREFIX + HANDLER, named, ConfigDef.Type.CLASS);
        if (!BadMessageHandler.class.isAssignableFrom(type)) {
            throw new ConfigException(PREFIX + HANDLER, type.getName(), "it must implement BadMessageHandler");
        }
        return Utils.newInstance(type.asSubclass(BadMessageHandler.class));
    }

    /** Whether both would make the same decoder and handler. */
    boolean isSameAs(Settings other) {
        return values.equals(other.values);
    }

    private Map<String, String> options(Set<String> declared) {
        return values.entrySet().stream()
                .filter(entry -> declared.contains(entry.getKey()))
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> text(entry.getValue())));
    }

    private static Set<String> keys(List<Option<?>> options) {
        return options.stream().map(Option::key).collect(Collectors.toSet());
    }

    private static String text(Object value) {
        if (value instanceof Password password) {
            return password.value();
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(String::valueOf).collect(Collectors.joining(","));
        }
        return value instanceof Class<?> type ? type.getName() : value.toString();
    }
}
