package io.changewire;

import io.changewire.internal.flat.FlatOptions;
import io.changewire.internal.framing.EventStream;
import io.changewire.internal.framing.FileOpener;
import io.changewire.internal.guard.AutoDecoder;
import io.changewire.internal.guard.FlatRouter;
import io.changewire.internal.guard.GuardedDecoder;
import io.changewire.internal.guard.GuardedEncoder;
import io.changewire.internal.option.OptionKeys;
import io.changewire.spi.DecoderProvider;
import io.changewire.spi.EncoderProvider;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * Makes decoders and encoders by format id, and reads and writes files of messages.
 *
 * <pre>{@code
 * ChangeDecoder decoder = Codecs.decoder("canal-protobuf", Map.of("time-zone", "Asia/Shanghai"));
 * List<ChangeEvent> events = decoder.decode(bytes);
 * }</pre>
 *
 * <p>Formats are found by {@link ServiceLoader} on each call, in the thread's context class loader unless another is
 * given. An unknown format, an unknown option key or a bad value is an {@link IllegalArgumentException} that lists
 * what is valid.
 */
public final class Codecs {
    /** The format that gives each message to the one provider that recognises it. */
    public static final String AUTO = "auto";

    private Codecs() {}

    public static ChangeDecoder decoder(String format) {
        return decoder(format, Map.of());
    }

    public static ChangeDecoder decoder(String format, Map<String, String> options) {
        return decoder(format, options, Providers.defaultLoader());
    }

    /** A decoder that is safe to share between threads. Format {@link #AUTO} takes the options of every format. */
    public static ChangeDecoder decoder(String format, Map<String, String> options, ClassLoader loader) {
        return decoder(format, options, new Providers(loader));
    }

    private static ChangeDecoder decoder(String format, Map<String, String> options, Providers providers) {
        OptionKeys.check(providers, format, providers.decoderOptions(format), options);
        ChangeDecoder decoder = format.equals(AUTO)
                ? new AutoDecoder(providers, options)
                : new GuardedDecoder(providers.decoder(format), providers, options);
        return FlatRouter.around(decoder, format, providers, options);
    }

    /** A decoder from a provider that was made in code, such as one that was given an object which no option can name. */
    public static ChangeDecoder decoder(DecoderProvider provider, Map<String, String> options) {
        Providers providers = new Providers(Providers.defaultLoader(), provider);
        OptionKeys.check(providers, provider.format(), providers.decoderOptions(provider.format()), options);
        return FlatRouter.around(
                new GuardedDecoder(provider, providers, options), provider.format(), providers, options);
    }

    /** As {@link #read(Path, Map)}, without options. */
    public static Stream<ChangeEvent> read(Path file) throws IOException {
        return read(file, Map.of());
    }

    /**
     * The events of a file, in order. Its format, its framing and gzip are recognised from its bytes. The stream decodes
     * one message at a time, so memory depends on the largest message. Close the stream to close the file.
     *
     * <p>The stream throws {@link DecodeException} at a bad message or value, {@link UnavailableException} if a schema
     * cannot be had, and {@link java.io.UncheckedIOException} if reading fails. Each names the line or the frame, and
     * comes after the events of all earlier messages.
     */
    public static Stream<ChangeEvent> read(Path file, Map<String, String> options) throws IOException {
        return read(AUTO, file, options);
    }

    /** As {@link #read(Path, Map)}, for a file whose format is known. */
    public static Stream<ChangeEvent> read(String format, Path file, Map<String, String> options) throws IOException {
        FileOpener opener = opener(format, options);
        // The stream of Files asks for its position, which a named pipe does not have.
        boolean isPipe = Files.exists(file) && !Files.isRegularFile(file);
        return EventStream.of(
                file.toString(), isPipe ? new FileInputStream(file.toFile()) : Files.newInputStream(file), opener);
    }

    /** As {@link #read(InputStream, Map)}, without options. */
    public static Stream<ChangeEvent> read(InputStream in) throws IOException {
        return read(in, Map.of());
    }

    /** As {@link #read(Path, Map)}, for any input. Closing the stream closes {@code in}. */
    public static Stream<ChangeEvent> read(InputStream in, Map<String, String> options) throws IOException {
        return read(AUTO, in, options);
    }

    /** As {@link #read(InputStream, Map)}, for an input whose format is known. */
    public static Stream<ChangeEvent> read(String format, InputStream in, Map<String, String> options)
            throws IOException {
        return EventStream.of("", in, opener(format, options));
    }

    private static FileOpener opener(String format, Map<String, String> options) {
        Providers providers = providers();
        ChangeDecoder decoder = decoder(format, options, providers);
        FlatOptions.refuseTombstones(options, "the reader of a file", "decode the topic's messages with their keys");
        return new FileOpener(providers, Options.ofDecoder(providers, format, options), decoder, null);
    }

    public static ChangeEncoder encoder(String format) {
        return encoder(format, Map.of());
    }

    public static ChangeEncoder encoder(String format, Map<String, String> options) {
        return encoder(format, options, Providers.defaultLoader());
    }

    /** An encoder that is safe to share between threads. */
    public static ChangeEncoder encoder(String format, Map<String, String> options, ClassLoader loader) {
        Providers providers = new Providers(loader);
        EncoderProvider provider = providers.encoder(format);
        return new GuardedEncoder(provider, encoderOptions(providers, format, options));
    }

    /** A writer of a file in the format's natural framing. Closing it closes {@code out}. */
    public static EventWriter writer(String format, Map<String, String> options, OutputStream out) throws IOException {
        return writer(format, options, out, Providers.defaultLoader());
    }

    public static EventWriter writer(String format, Map<String, String> options, OutputStream out, ClassLoader loader)
            throws IOException {
        Providers providers = new Providers(loader);
        EncoderProvider provider = providers.encoder(format);
        Options parsed = encoderOptions(providers, format, options);
        return provider.newWriter(new GuardedEncoder(provider, parsed), parsed, out);
    }

    private static Options encoderOptions(Providers providers, String format, Map<String, String> given) {
        OptionKeys.check(providers, format, providers.encoderOptions(format), given);
        return new Options(format, providers.encoderOptions(format), given, providers.loader);
    }

    /** The ids of the formats that can be decoded, sorted, without {@link #AUTO}. */
    public static List<String> formats() {
        return providers().decoders().stream().map(DecoderProvider::format).toList();
    }

    /** The providers in the thread's context class loader, for tools that list formats. */
    public static Providers providers() {
        return providers(Providers.defaultLoader());
    }

    public static Providers providers(ClassLoader loader) {
        return new Providers(loader);
    }
}
