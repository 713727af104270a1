package io.changewire.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code changewire convert}. */
@Command(
        name = "convert",
        description = "Writes the events in another format, in its usual framing.",
        footerHeading = "%nExample:%n",
        footer = "  changewire convert --to canal-json orders.frames > orders.jsonl")
final class ConvertCommand implements Runnable {
    private final Console console;

    @Option(names = "--to", paramLabel = "F", required = true, description = "The format to write.")
    private String target = "";

    @Mixin
    private InputFlags input = new InputFlags();

    ConvertCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        new Conversion(input, target, console).run();
    }
}
