package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.cli.terminal.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. The exit status is 0 when done, 1 for bad data and 2 for bad usage. */
@Command(
        name = "changewire",
        description = "Decodes change-data-capture messages into typed events.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        footerHeading = "%nExamples:%n",
        footer = {
            "  changewire inspect --bootstrap-server localhost:9092 --topic orders --from-beginning",
            "  changewire decode --table --limit 20 orders.frames",
            "  changewire convert --to canal-json orders.frames > orders.jsonl",
            "",
            "The exit status is 0 when done, 1 for bad data and 2 for bad usage."
        })
public final class Main {
    private static final Pattern OPTION_WITH_VALUE = Pattern.compile("(?s)([\\w.-]++=).+");

    private Main() {}

    public static void main(String[] args) {
        // The library's warnings then look like the command's own, and logging is still set up only if there is one.
        System.getProperties().putIfAbsent("java.util.logging.SimpleFormatter.format", "changewire: %5$s%n");
        // System.out would swallow the error of a closed pipe or a full disk.
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        System.exit(run(new Console(System.in, out, System.err, Terminal.ofThisProcess()), args));
    }

    /** Runs a command on the given streams, none of which is a terminal, and returns its exit status. */
    public static int run(InputStream in, OutputStream out, OutputStream err, String... args) {
        return run(new Console(in, out, err, Terminal.NONE), args);
    }

    private static int run(Console console, String... args) {
        try {
            return withCommands(console, args)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF))
                    .setOut(new PrintWriter(new OutputStreamWriter(console.out(), UTF_8), true))
                    .setErr(console.err())
                    .setParameterExceptionHandler((e, given) -> explain(e, given, console))
                    .setExecutionExceptionHandler((e, command, parsed) -> explain(e, args, console))
                    .execute(args);
        } finally {
            console.finish();
        }
    }

    /** Reading a command's annotations is slow, so a command that reads messages is set up without the others. */
    private static CommandLine withCommands(Console console, String... args) {
        CommandLine root = new CommandLine(new Main());
        List<ReadingCommand> readers = List.of(
                new InspectCommand(console),
                new DecodeCommand(console),
                new ConvertCommand(console),
                new ExportCommand(console),
                new ApplyCommand(console));
        for (ReadingCommand reader : readers) {
            if (args.length > 0
                    && args[0].equals(
                            reader.getClass().getAnnotation(Command.class).name())) {
                return root.addSubcommand(reader);
            }
        }
        readers.forEach(root::addSubcommand);
        return root.addSubcommand(new FormatsCommand(console)).addSubcommand(new CompletionCommand(console));
    }

    private static int explain(ParameterException e, String[] args, Console console) {
        CommandLine command = e.getCommandLine();
        if (args.length == 0) {
            command.usage(console.err());
        } else {
            console.report(withoutValues(textOf(e), args) + "; see '"
                    + command.getCommandSpec().qualifiedName() + " --help'");
        }
        return CommandLine.ExitCode.USAGE;
    }

    /** Picocli quotes all the arguments that it does not know, and only the start of the first is surely no secret. */
    private static String textOf(ParameterException e) {
        if (e instanceof UnmatchedArgumentException unknown
                && !unknown.getUnmatched().isEmpty()) {
            String first = unknown.getUnmatched().get(0).replaceFirst("(?s)([=:\\s]).*", "$1…");
            return (unknown.isUnknownOption() ? "Unknown option: '" : "Unmatched argument: '") + first + "'";
        }
        return String.valueOf(e.getMessage());
    }

    /** An option in the wrong place is quoted as a file's name or a flag's value, so what follows its key is cut. */
    private static String withoutValues(String text, String[] args) {
        String safe = text;
        for (String argument : args) {
            Matcher option = OPTION_WITH_VALUE.matcher(argument);
            if (option.matches()) {
                safe = safe.replace(argument, option.group(1) + '…');
            }
        }
        return safe;
    }

    private static int explain(Exception e, String[] args, Console console) throws Exception {
        if (e instanceof Failure failure) {
            String text = requireNonNull(failure.getMessage());
            console.report(failure.status() == CommandLine.ExitCode.USAGE ? withoutValues(text, args) : text);
            return failure.status();
        }
        if (e instanceof UncheckedIOException unwritten) {
            IOException cause = requireNonNull(unwritten.getCause());
            // A reader such as head that has seen enough is no failure.
            return Console.isClosedPipe(cause)
                    ? CommandLine.ExitCode.OK
                    : explain(
                            Failure.badData("cannot write the output: " + Failure.reason(cause) + "; it is incomplete"),
                            args,
                            console);
        }
        throw e;
    }

    /** The version in the jar's manifest. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"changewire " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
