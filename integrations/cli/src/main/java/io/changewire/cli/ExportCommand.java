package io.changewire.cli;

import io.changewire.ChangeDecoder;
import io.changewire.Providers;
import io.changewire.cli.export.Export;
import io.changewire.cli.export.FileType;
import io.changewire.cli.export.Rehearsal;
import io.changewire.cli.export.Settings;
import io.changewire.cli.export.TextColumns;
import io.changewire.cli.input.MessageSource;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code changewire export}. */
@Command(
        name = "export",
        description = "Writes each table's changes, or its latest rows, as a Parquet or Arrow file with typed columns.",
        footer = {
            "  changewire export --out changes orders.jsonl",
            "  changewire export --out tables --latest --as arrow orders.frames",
            "  changewire export --out changes --bootstrap-server localhost:9092 --topic orders --from-beginning",
            "",
            "The option text-columns names columns to write as text, as in -o text-columns=orders.paid_at.",
            "Text holds any value, such as a zero date."
        })
final class ExportCommand extends ReadingCommand {
    @Option(
            names = "--out",
            paramLabel = "DIR",
            required = true,
            order = 1,
            description = "The folder for the files. It must hold none of an earlier export.")
    private Path folder = Path.of("");

    @Option(names = "--as", paramLabel = "TYPE", order = 2, description = "parquet or arrow. Default: parquet.")
    private FileType type = FileType.PARQUET;

    @Option(names = "--latest", order = 3, description = "Write each table as it stands at the end, not its changes.")
    private boolean latest;

    @Option(names = "--before-images", order = 4, description = "Add a column for each update's old row.")
    private boolean beforeImages;

    @Option(names = "--source-facts", order = 5, description = "Add columns for each change's time and log position.")
    private boolean sourceFacts;

    ExportCommand(Console console) {
        super(console);
    }

    @Override
    void run(Providers providers, Map<String, String> options) {
        if (latest && (beforeImages || sourceFacts)) {
            throw Failure.badUsage(
                    "--before-images and --source-facts describe changes, so they do not go with --latest");
        }
        Rehearsal.start(type);
        Map<String, String> forDecoder = forDecoder(providers, options, List.of(TextColumns.OPTION));
        checked(() -> TextColumns.OPTION.valueIn(options));
        Settings settings = new Settings(
                folder, type, latest, kafka.areGiven(), kafka.follows(), beforeImages, sourceFacts, options);
        read(providers, forDecoder, () -> Export.open(settings, console));
    }

    /** A TRUNCATE or a change of key concerns rows in other partitions, so the files need one order for them all. */
    @Override
    MessageSource kafkaSource(ChangeDecoder decoder) {
        return kafka.source(console, decoder, null);
    }
}
