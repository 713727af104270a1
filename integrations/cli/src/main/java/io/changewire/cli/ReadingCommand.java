package io.changewire.cli;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Framing;
import io.changewire.Options;
import io.changewire.Providers;
import io.changewire.cli.input.FileSource;
import io.changewire.cli.input.MessageSource;
import io.changewire.cli.output.EncodedOutput;
import io.changewire.cli.output.Omissions;
import io.changewire.cli.pipeline.DeadLetters;
import io.changewire.cli.pipeline.Output;
import io.changewire.cli.pipeline.Pipeline;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.cli.terminal.Text;
import io.changewire.internal.flat.FlatOptions;
import io.changewire.internal.framing.FileOpener;
import io.changewire.internal.framing.Framings;
import io.changewire.internal.option.OptionKeys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that read messages share: their flags, and the pipeline that the flags describe. */
abstract class ReadingCommand implements Runnable {
    private static final int MOST_DEFAULT_THREADS = 8;
    // Each thread has its own cache of tables.
    private static final long HEAP_FOR_A_THREAD = 56L << 20;

    final Console console;

    @Option(
            names = "--format",
            paramLabel = "F",
            order = 10,
            completionCandidates = Names.OfDecoders.class,
            description = "The messages' format. Default: recognise each.")
    String format = Codecs.AUTO;

    @Option(
            names = "--framing",
            paramLabel = "NAME",
            order = 11,
            completionCandidates = Names.OfFramings.class,
            description =
                    "How a file holds its messages: lines, frames, json, avro-container or whole. Default: recognise it.")
    private @Nullable String framing;

    @Option(names = "--limit", paramLabel = "N", order = 22, description = "Stop after N events.")
    long limit = Pipeline.NO_LIMIT;

    @Option(
            names = "--dead-letter",
            paramLabel = "FILE",
            order = 30,
            description = "Set bad messages aside in this new file, and go on.")
    @Nullable
    Path deadLetterFile;

    @Option(
            names = "--threads",
            paramLabel = "N",
            order = 91,
            description = "Threads that decode. Default: one for each core, up to 8.")
    private int threads = defaultThreads();

    @Mixin
    private OptionFlags optionFlags = new OptionFlags();

    @Mixin
    KafkaFlags kafka = new KafkaFlags();

    @Mixin
    private Plugins plugins = new Plugins();

    @Parameters(
            paramLabel = "FILE",
            description = "Files to read, in order. They can be compressed with gzip; - is standard input.")
    private List<Path> files = new ArrayList<>();

    ReadingCommand(Console console) {
        this.console = console;
    }

    private static int defaultThreads() {
        Runtime runtime = Runtime.getRuntime();
        long affordable = Math.max(runtime.maxMemory() / HEAP_FOR_A_THREAD, 1);
        return (int) Math.min(Math.min(runtime.availableProcessors(), MOST_DEFAULT_THREADS), affordable);
    }

    abstract void run(Providers providers, Map<String, String> options);

    @Override
    public final void run() {
        if (limit < 0 || threads < 1) {
            throw Failure.badUsage(limit < 0 ? "--limit cannot be negative" : "--threads must be at least 1");
        }
        Map<String, String> options = optionFlags.read();
        plugins.run(providers -> run(providers, options));
    }

    /** Writes the events in a format. An option goes to each side that declares it. */
    final void convertTo(String target, Providers providers, Map<String, String> options) {
        var ofEncoder = checked(() -> providers.encoderOptions(target));
        Map<String, String> forDecoder = forDecoder(
                providers,
                options,
                Stream.concat(ofEncoder.stream(), Omissions.OPTIONS.stream()).toList());
        Map<String, String> forEncoder = OptionKeys.declaredBy(ofEncoder, options);
        if (!providers.encoder(target).framing().isText() && console.outputIsTerminal()) {
            throw Failure.badUsage(target + " is binary, so it is not written to a terminal; redirect the output");
        }
        Map<ChangeEvent.Kind, Long> leftOut = read(
                providers,
                forDecoder,
                () -> EncodedOutput.open(target, forEncoder, new Omissions(target, options), console.out()));
        leftOut.forEach((kind, count) -> console.report("left out " + Text.count(count, Text.word(kind) + " event")
                + ": " + target + " has no place for them"));
    }

    /** The decoder's share of the options. One that neither the decoder nor the others declare is bad usage. */
    final Map<String, String> forDecoder(
            Providers providers, Map<String, String> options, List<io.changewire.Option<?>> ofOthers) {
        return checked(() -> {
            var ofDecoder = providers.decoderOptions(format);
            OptionKeys.requireKnown(options, "", "format " + format, List.of(ofDecoder, ofOthers));
            return OptionKeys.declaredBy(ofDecoder, options);
        });
    }

    /** Reads the input into an output, and counts by kind the events that it had no place for. */
    final Map<ChangeEvent.Kind, Long> read(
            Providers providers, Map<String, String> forDecoder, Supplier<Output> newOutput) {
        ChangeDecoder decoder = checked(() -> Codecs.decoder(format, forDecoder));
        MessageSource source = source(providers, decoder, forDecoder);
        try (DeadLetters deadLetters = deadLetterFile == null ? null : new DeadLetters(deadLetterFile, files, console);
                Output output = checked(newOutput)) {
            Pipeline pipeline = new Pipeline(decoder, output, deadLetters, limit, console);
            var leftOut = pipeline.run(source, threads);
            output.end();
            if (forDecoder.containsKey(Options.INCLUDE_TABLES.key()) && pipeline.foundNoTable()) {
                console.report("no table matched include-tables; 'changewire inspect' lists the input's tables");
            }
            return leftOut;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private MessageSource source(Providers providers, ChangeDecoder decoder, Map<String, String> forDecoder) {
        if (kafka.areGiven()) {
            if (!files.isEmpty() || framing != null) {
                throw Failure.badUsage("Kafka's flags go with neither files nor --framing");
            }
            return kafkaSource(decoder);
        }
        if (files.isEmpty()) {
            throw Failure.badUsage("name a file, - for standard input, or a topic with --bootstrap-server and --topic");
        }
        checked(() -> {
            FlatOptions.refuseTombstones(forDecoder, "the reader of a file", "read the topic with --topic");
            return forDecoder;
        });
        String id = framing;
        Framing named = id == null ? null : checked(() -> Framings.named(providers, id));
        FileOpener opener = new FileOpener(providers, Options.ofDecoder(providers, format, forDecoder), decoder, named);
        return fileSource(new FileSource(files, opener, console));
    }

    /** A command that goes on where it stopped overrides this and {@link #fileSource}. */
    MessageSource kafkaSource(ChangeDecoder decoder) {
        return kafka.source(console, null, null);
    }

    MessageSource fileSource(MessageSource source) {
        return source;
    }

    /** The library refuses an unknown format or a bad option with a text that lists what is valid. */
    static <T> T checked(Supplier<T> setUp) {
        try {
            return setUp.get();
        } catch (IllegalArgumentException e) {
            throw Failure.badUsage(String.valueOf(e.getMessage()));
        }
    }
}
