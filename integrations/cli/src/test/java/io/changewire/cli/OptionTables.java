package io.changewire.cli;

import io.changewire.Codecs;
import io.changewire.Option;
import io.changewire.Providers;
import io.changewire.testing.Manual;
import java.util.List;

/** The manual's tables of options, from the providers' declarations. */
final class OptionTables {
    private OptionTables() {}

    static String markdown() {
        Providers providers = Codecs.providers();
        StringBuilder page = new StringBuilder();
        // Neither has an option of its own.
        table(page, "Every decoder", providers.decoderOptions("canal-protobuf"));
        providers.decoders().forEach(decoder -> table(page, "Decoder `" + decoder.format() + "`", decoder.options()));
        table(page, "Every encoder", providers.encoderOptions("canal-protobuf"));
        providers.encoders().forEach(encoder -> table(page, "Encoder `" + encoder.format() + "`", encoder.options()));
        return page.toString();
    }

    private static void table(StringBuilder page, String title, List<Option<?>> options) {
        if (!options.isEmpty()) {
            page.append("\n## ").append(title).append("\n\n").append(Manual.options("", options));
        }
    }
}
