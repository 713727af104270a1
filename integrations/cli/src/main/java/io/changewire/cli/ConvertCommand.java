package io.changewire.cli;

import io.changewire.Providers;
import io.changewire.cli.export.FileType;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code changewire convert}. */
@Command(
        name = "convert",
        description = "Writes the events in another format, in its usual framing.",
        footer = {
            "  changewire convert --to canal-json orders.frames > orders.jsonl",
            "  changewire convert --to debezium-json -o time-zone=UTC -o schema-include=false orders.jsonl",
            "  changewire convert --to avro -o ignore-truncate=true orders.jsonl > orders.avro",
            "",
            "An event that changes rows ends the run if the target has no place for it. These options permit",
            "leaving it out: ignore-truncate, ignore-drop, ignore-rename and ignore-missing-rows."
        })
final class ConvertCommand extends ReadingCommand {
    @Option(
            names = "--to",
            paramLabel = "F",
            required = true,
            order = 1,
            completionCandidates = Names.OfEncoders.class,
            description = "The format to write.")
    private String target = "";

    ConvertCommand(Console console) {
        super(console);
    }

    @Override
    void run(Providers providers, Map<String, String> options) {
        if (Stream.of(FileType.values()).anyMatch(type -> type.toString().equals(target))
                && providers.encoders().stream()
                        .noneMatch(encoder -> encoder.format().equals(target))) {
            throw Failure.badUsage(target + " holds tables, not messages; use 'changewire export --as " + target + "'");
        }
        convertTo(target, providers, options);
    }
}
