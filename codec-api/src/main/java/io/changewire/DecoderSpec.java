package io.changewire;

import java.io.Serial;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A format and its options, checked when made: what an engine ships to its workers, where each calls {@link
 * #newDecoder()}. The serialized form holds secret options in the clear; {@link #toString()} masks them.
 */
public final class DecoderSpec implements Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    private final String format;
    private final TreeMap<String, String> options;
    private final String description;

    private DecoderSpec(String format, Map<String, String> options, String description) {
        this.format = format;
        this.options = new TreeMap<>(options);
        this.description = description;
    }

    /** As {@link #of(String, Map, ClassLoader)}, with the thread's context class loader. */
    public static DecoderSpec of(String format, Map<String, String> options) {
        return of(format, options, Providers.defaultLoader());
    }

    /**
     * A spec that has made a decoder once, and so is known to be valid.
     *
     * @throws IllegalArgumentException for an unknown format, an unknown key or a bad value
     */
    public static DecoderSpec of(String format, Map<String, String> options, ClassLoader loader) {
        return new DecoderSpec(
                format, options, Codecs.decoder(format, options, loader).toString());
    }

    public String format() {
        return format;
    }

    /** The options as they were given, secrets included. */
    public Map<String, String> options() {
        return Collections.unmodifiableMap(options);
    }

    /** A decoder from the providers of the thread's context class loader. */
    public ChangeDecoder newDecoder() {
        return Codecs.decoder(format, options);
    }

    public ChangeDecoder newDecoder(ClassLoader loader) {
        return Codecs.decoder(format, options, loader);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DecoderSpec that && format.equals(that.format) && options.equals(that.options);
    }

    @Override
    public int hashCode() {
        return Objects.hash(format, options);
    }

    @Override
    public String toString() {
        return description;
    }
}
