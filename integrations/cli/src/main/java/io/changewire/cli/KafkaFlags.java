package io.changewire.cli;

import io.changewire.ChangeDecoder;
import io.changewire.cli.input.KafkaSettings;
import io.changewire.cli.input.KafkaSource;
import io.changewire.cli.input.MessageSource;
import io.changewire.cli.input.Resumption;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for reading a topic, named as in Kafka's own tools. */
final class KafkaFlags {
    @Option(names = "--bootstrap-server", paramLabel = "HOST:PORT", order = 40, description = "Kafka's brokers.")
    private @Nullable String servers;

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            order = 41,
            description = "A topic to read instead of files. No offsets are committed.")
    private @Nullable String topic;

    @Option(
            names = "--from-beginning",
            order = 42,
            description = "Start at the topic's oldest message, not its end. apply needs no such flag.")
    private boolean fromBeginning;

    @Option(names = "--follow", order = 43, description = "Wait for new messages until Ctrl-C.")
    private boolean follow;

    @Option(
            names = {"--consumer-config", "--consumer.config"},
            paramLabel = "FILE",
            order = 44,
            description = "Properties for Kafka's consumer, such as its login.")
    private @Nullable Path config;

    boolean areGiven() {
        return servers != null || topic != null || fromBeginning || follow || config != null;
    }

    boolean follows() {
        return follow;
    }

    @Nullable
    String topic() {
        return topic;
    }

    MessageSource source(Console console, @Nullable ChangeDecoder forMerging, @Nullable Resumption resumption) {
        if (topic == null) {
            throw Failure.badUsage("reading from Kafka needs --topic");
        }
        KafkaSettings settings = new KafkaSettings(servers, topic, fromBeginning, follow, config);
        if (!fromBeginning && !follow && resumption == null) {
            console.report("reading starts and stops at the topic's end; add --from-beginning or --follow");
        }
        return new KafkaSource(settings, forMerging, resumption, console);
    }
}
