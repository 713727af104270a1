package io.changewire;

import io.changewire.internal.error.Messages;
import io.changewire.spi.DecoderProvider;
import io.changewire.spi.EncoderProvider;
import io.changewire.spi.FormatProvider;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog of the formats that one class loader offers. Get it from {@link Codecs}. */
public final class Providers {
    final ClassLoader loader;
    private final SortedMap<String, DecoderProvider> decoders;
    // Found when first asked for, since most programs only decode. A race only finds them twice.
    private volatile @Nullable SortedMap<String, EncoderProvider> encoders;

    Providers(ClassLoader loader) {
        this.loader = loader;
        decoders = load(DecoderProvider.class);
    }

    /** The loader's providers, with one more that takes the place of any of its format. */
    Providers(ClassLoader loader, DecoderProvider given) {
        this(loader);
        decoders.put(given.format(), given);
    }

    static ClassLoader defaultLoader() {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return context != null ? context : Providers.class.getClassLoader();
    }

    private SortedMap<String, EncoderProvider> encodersByFormat() {
        SortedMap<String, EncoderProvider> found = encoders;
        if (found == null) {
            found = load(EncoderProvider.class);
            encoders = found;
        }
        return found;
    }

    private <P extends FormatProvider> SortedMap<String, P> load(Class<P> service) {
        SortedMap<String, P> found = new TreeMap<>();
        for (P provider : ServiceLoader.load(service, loader)) {
            P rival = found.put(provider.format(), provider);
            if (rival != null) {
                throw new IllegalStateException("Format " + provider.format() + " has two providers, "
                        + rival.getClass().getName() + " and "
                        + provider.getClass().getName()
                        + "; remove one from the class path");
            }
        }
        return found;
    }

    /** The providers of decoders, sorted by format id. */
    public List<DecoderProvider> decoders() {
        return List.copyOf(decoders.values());
    }

    /** The providers of encoders, sorted by format id. */
    public List<EncoderProvider> encoders() {
        return List.copyOf(encodersByFormat().values());
    }

    /** The provider that decodes a format; an {@link IllegalArgumentException} if there is none. */
    public DecoderProvider decoder(String format) {
        return find(decoders, format, "decoder");
    }

    /** The provider that encodes a format; an {@link IllegalArgumentException} if there is none. */
    public EncoderProvider encoder(String format) {
        return find(encodersByFormat(), format, "encoder");
    }

    /** Every option that the format's decoder takes, the common ones first. */
    public List<Option<?>> decoderOptions(String format) {
        return declared(Options.OF_EVERY_DECODER, format.equals(Codecs.AUTO) ? decoders() : List.of(decoder(format)));
    }

    /** Every option that the format's encoder takes, the common ones first. */
    public List<Option<?>> encoderOptions(String format) {
        return declared(Options.OF_EVERY_ENCODER, List.of(encoder(format)));
    }

    private static List<Option<?>> declared(List<Option<?>> common, List<? extends FormatProvider> providers) {
        return Stream.concat(common.stream(), providers.stream().flatMap(provider -> provider.options().stream()))
                .distinct()
                .toList();
    }

    private static <P> P find(Map<String, P> providers, String format, String role) {
        P provider = providers.get(format);
        if (provider == null) {
            String known = providers.isEmpty() ? "none" : String.join(", ", providers.keySet());
            throw new IllegalArgumentException("No " + role + " for format '" + Messages.printable(format)
                    + "'; on the class path are: " + known + ". Each io.changewire:codec-* artifact adds its formats");
        }
        return provider;
    }

    @Override
    public String toString() {
        return "Providers[decoders=" + decoders.keySet() + ", encoders="
                + encodersByFormat().keySet() + "]";
    }
}
