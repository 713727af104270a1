package io.changewire.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code changewire decode}. */
@Command(
        name = "decode",
        description = "Prints each event as a line of JSON.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  changewire decode -o time-zone=Asia/Shanghai orders.frames",
            "  kcat -C -b localhost -t orders -e -f '%%R%%s' | changewire decode -"
        })
final class DecodeCommand implements Runnable {
    private final Console console;

    @Mixin
    private InputFlags input = new InputFlags();

    DecodeCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        new Conversion(input, "json", console).run();
    }
}
