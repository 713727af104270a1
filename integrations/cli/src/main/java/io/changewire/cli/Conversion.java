package io.changewire.cli;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.EncodeException;
import io.changewire.EventWriter;
import io.changewire.Framing;
import io.changewire.Limits;
import io.changewire.Option;
import io.changewire.Providers;
import io.changewire.UnavailableException;
import io.changewire.WireMessage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the input files and writes their events in another format. Each message goes out whole or not at all. */
final class Conversion {
    private final InputFlags flags;
    private final Console console;
    private final Providers providers = Codecs.providers();
    private final Framings framings;
    private final ChangeDecoder decoder;
    private final EventWriter writer;
    private final int maxMessageBytes;
    private final Map<ChangeEvent.Kind, Long> leftOut = new EnumMap<>(ChangeEvent.Kind.class);

    Conversion(InputFlags flags, String target, Console console) {
        this.flags = flags;
        this.console = console;
        try {
            // An option goes to each side that declares it. The decoder gets those that neither does, and names them.
            Map<String, String> forEncoder = declaredBy(providers.encoderOptions(target));
            Map<String, String> forDecoder = new HashMap<>(flags.options);
            forDecoder.keySet().removeAll(forEncoder.keySet());
            forDecoder.putAll(declaredBy(providers.decoderOptions(flags.format)));
            decoder = Codecs.decoder(flags.format, forDecoder);
            maxMessageBytes =
                    providers.parseDecoderOptions(flags.format, forDecoder).get(Limits.MAX_MESSAGE_BYTES);
            framings = new Framings(providers, flags.format, flags.framing);
            flags.files.forEach(Input::checkReadable);
            writer = Codecs.writer(target, forEncoder, console.out());
        } catch (IllegalArgumentException e) {
            throw Failure.badUsage(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    private Map<String, String> declaredBy(List<Option<?>> declared) {
        Map<String, String> options = new HashMap<>(flags.options);
        options.keySet().retainAll(declared.stream().map(Option::key).toList());
        return options;
    }

    void run() {
        try (writer) {
            for (String file : flags.files) {
                convert(file);
            }
        } catch (UncheckedIOException e) {
            endOfOutput(requireNonNull(e.getCause()));
        } catch (IOException e) {
            endOfOutput(e);
        }
        leftOut.forEach((kind, count) -> console.report(
                "left out " + count + " " + kind.name().toLowerCase(Locale.ROOT).replace('_', '-')
                        + " events: the format has no place for them"));
    }

    private void convert(String file) {
        String name = Input.displayName(file);
        try (Input input = Input.open(file, console.in(), this::flush)) {
            Framing.Reader messages = framings.of(input).reader(input.stream(), maxMessageBytes);
            try {
                for (WireMessage message = messages.next(); message != null; message = messages.next()) {
                    write(decoder.decode(message));
                }
            } catch (DecodeException | EncodeException | UnavailableException e) {
                throw Failure.badData(name + ", " + messages.location() + ": " + e.getMessage());
            } catch (IllegalArgumentException e) {
                // Under auto, a format's options are checked together only when its first message comes.
                throw Failure.badUsage(name + ", " + messages.location() + ": " + e.getMessage());
            }
        } catch (IOException e) {
            throw Failure.badData("cannot read " + name + ": " + Failure.reason(e));
        }
    }

    private void write(List<ChangeEvent> events) {
        List<ChangeEvent> supported = new ArrayList<>(events.size());
        for (ChangeEvent event : events) {
            if (writer.supports(event.kind())) {
                supported.add(event);
            } else {
                leftOut.merge(event.kind(), 1L, Long::sum);
            }
        }
        try {
            writer.write(supported);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void flush() {
        try {
            writer.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A reader such as {@code head} that has seen enough is no failure. */
    private static void endOfOutput(IOException e) {
        if (!String.valueOf(e.getMessage()).contains("Broken pipe")) {
            throw cannotWrite(e);
        }
    }

    private static Failure cannotWrite(IOException e) {
        return Failure.badData("cannot write the output: " + Failure.reason(e));
    }
}
