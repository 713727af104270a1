package io.changewire.cli;

import io.changewire.Providers;
import io.changewire.cli.output.Inspection;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.cli.terminal.Text;
import java.util.Map;
import picocli.CommandLine.Command;

/** {@code changewire inspect}. */
@Command(
        name = "inspect",
        description = "Tells what the messages are, what is in them, and which are bad.",
        footer = {
            "  changewire inspect unknown.bin",
            "  changewire inspect --bootstrap-server localhost:9092 --topic orders --from-beginning"
        })
final class InspectCommand extends ReadingCommand {
    InspectCommand(Console console) {
        super(console);
    }

    @Override
    void run(Providers providers, Map<String, String> options) {
        Inspection inspection = new Inspection(console, providers, format);
        read(providers, options, () -> inspection);
        if (inspection.messages() == 0) {
            console.print("no messages\n");
        }
        if (inspection.badMessages() > 0 && deadLetterFile == null) {
            throw Failure.badData("found " + Text.count(inspection.badMessages(), "bad message"));
        }
    }
}
