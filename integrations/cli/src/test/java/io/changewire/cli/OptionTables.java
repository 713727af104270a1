package io.changewire.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.changewire.Codecs;
import io.changewire.Option;
import io.changewire.Providers;
import io.changewire.spi.FormatProvider;
import io.changewire.testing.Manual;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The manual's tables of options, from the providers' declarations. */
final class OptionTables {
    private OptionTables() {}

    static String markdown() {
        Providers providers = Codecs.providers();
        StringBuilder page = new StringBuilder();
        // Neither has an option of its own.
        table(page, "Every decoder", providers.decoderOptions("canal-protobuf"));
        tables(page, "Decoder", providers.decoders());
        table(page, "Every encoder", providers.encoderOptions("canal-protobuf"));
        tables(page, "Encoder", providers.encoders());
        return page.toString();
    }

    /** An option that several formats declare stands once, under all of their names. */
    private static void tables(StringBuilder page, String role, List<? extends FormatProvider> providers) {
        Map<List<String>, List<Option<?>>> byFormats = providers.stream()
                .flatMap(provider -> provider.options().stream())
                .distinct()
                .collect(groupingBy(
                        option -> providers.stream()
                                .filter(provider -> provider.options().contains(option))
                                .map(FormatProvider::format)
                                .toList(),
                        LinkedHashMap::new,
                        toList()));
        byFormats.forEach((formats, options) ->
                table(page, role + (formats.size() > 1 ? "s `" : " `") + String.join("`, `", formats) + "`", options));
    }

    private static void table(StringBuilder page, String title, List<Option<?>> options) {
        if (!options.isEmpty()) {
            page.append("\n## ").append(title).append("\n\n").append(Manual.options("", options));
        }
    }
}
