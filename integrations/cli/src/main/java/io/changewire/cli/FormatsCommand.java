package io.changewire.cli;

import io.changewire.Option;
import io.changewire.Providers;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.cli.terminal.Text;
import io.changewire.spi.FormatProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code changewire formats}. */
@Command(
        name = "formats",
        description = "Lists the formats with their options.",
        footer = {"  changewire formats avro-confluent", "  changewire formats --plugin my-decoder.jar"})
final class FormatsCommand implements Runnable {
    private final Console console;

    @Parameters(paramLabel = "FORMAT", description = "The formats to list. Default: all.")
    private List<String> wanted = new ArrayList<>();

    @Mixin
    private Plugins plugins = new Plugins();

    FormatsCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        plugins.run(this::list);
    }

    private void list(Providers providers) {
        Set<String> known = new TreeSet<>();
        providers.decoders().forEach(provider -> known.add(provider.format()));
        providers.encoders().forEach(provider -> known.add(provider.format()));
        for (String format : wanted) {
            if (!known.contains(format)) {
                throw Failure.badUsage("unknown format '" + format + "'; the formats are " + String.join(", ", known));
            }
        }
        Map<String, String> sections = new TreeMap<>();
        String common = describe(providers.decoders(), "read", providers::decoderOptions, sections)
                + describe(providers.encoders(), "write", providers::encoderOptions, sections);
        console.print(String.join("", sections.values()) + common + "Set an option with -o key=value.\n");
    }

    /** Adds to the section of each wanted provider, and returns the section of the options that all of them have. */
    private String describe(
            List<? extends FormatProvider> providers,
            String use,
            Function<String, List<Option<?>>> allOptions,
            Map<String, String> sections) {
        String common = "";
        for (FormatProvider provider : providers) {
            String format = provider.format();
            if (wanted.isEmpty() || wanted.contains(format)) {
                String heading =
                        format + " (" + use + "; framing " + provider.framing().id() + ")";
                sections.merge(format, section(heading, provider.options()), String::concat);
                List<Option<?>> shared = new ArrayList<>(allOptions.apply(format));
                shared.removeAll(provider.options());
                common = section("every format (" + use + ")", shared);
            }
        }
        return common;
    }

    private static String section(String heading, List<Option<?>> options) {
        StringBuilder text = new StringBuilder(Text.printable(heading)).append('\n');
        for (Option<?> option : options) {
            String values = option.syntax()
                    + option.defaultText().map(value -> "; default " + value).orElse("")
                    + (option.isSecret() ? "; secret" : "");
            text.append("  ")
                    .append(Text.printable(option.key() + ": " + values))
                    .append('\n');
            text.append("      ").append(Text.printable(option.description())).append('\n');
        }
        return text.append('\n').toString();
    }
}
