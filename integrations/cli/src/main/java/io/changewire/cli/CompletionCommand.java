package io.changewire.cli;

import static java.util.Objects.requireNonNull;

import io.changewire.cli.terminal.Console;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code changewire completion}. */
@Command(
        name = "completion",
        description = "Prints a script that makes bash or zsh complete commands, flags and formats.",
        footer = "  source <(changewire completion)")
final class CompletionCommand implements Runnable {
    private final Console console;

    @Spec
    private @Nullable CommandSpec spec;

    CompletionCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        CommandSpec root = requireNonNull(spec).root();
        console.print(AutoComplete.bash(root.name(), root.commandLine()));
    }
}
