package io.changewire.cli;

import io.changewire.Providers;
import io.changewire.cli.output.TableOutput;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code changewire decode}. */
@Command(
        name = "decode",
        description = "Prints each event as a line of JSON, or rows as tables.",
        footer = {
            "  changewire decode -o time-zone=Asia/Shanghai orders.frames",
            "  changewire decode --table --include-tables 'shop\\.orders' --limit 20 orders.jsonl.gz",
            "  changewire decode --dead-letter bad.jsonl orders.jsonl > events.jsonl",
            "  changewire decode --bootstrap-server localhost:9092 --topic orders --follow",
            "  kcat -C -b localhost -t orders -e -f '%%R%%s' | changewire decode -"
        })
final class DecodeCommand extends ReadingCommand {
    @Option(names = "--table", order = 1, description = "Show rows aligned under their tables, for a person.")
    private boolean table;

    @Option(
            names = "--cell-width",
            paramLabel = "N",
            order = 2,
            description = "With --table, cut values at N characters; 0 for never. Default: ${DEFAULT-VALUE}.")
    private int cellWidth = 40;

    DecodeCommand(Console console) {
        super(console);
    }

    @Override
    void run(Providers providers, Map<String, String> options) {
        if (cellWidth < 0) {
            throw Failure.badUsage("--cell-width cannot be negative");
        }
        if (table) {
            read(providers, options, () -> new TableOutput(console, cellWidth == 0 ? Integer.MAX_VALUE : cellWidth));
        } else {
            convertTo("json", providers, options);
        }
    }
}
