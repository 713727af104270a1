package io.changewire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point. The exit status is 0 when done, 1 for bad data and 2 for bad usage. */
@Command(
        name = "changewire",
        description = "Decodes change-data-capture messages into typed events.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT)
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // System.out would swallow the error of a closed pipe or a full disk.
        System.exit(run(System.in, new FileOutputStream(FileDescriptor.out), System.err, args));
    }

    /** Runs a command on the given streams, and returns its exit status. */
    public static int run(InputStream in, OutputStream out, OutputStream err, String... args) {
        Console console = new Console(in, out, writer(err));
        return new CommandLine(new Main())
                .addSubcommand(new DecodeCommand(console))
                .addSubcommand(new ConvertCommand(console))
                .setExpandAtFiles(false)
                .setOut(writer(out))
                .setErr(console.err())
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    if (!(e instanceof Failure failure)) {
                        throw e;
                    }
                    console.report(requireNonNull(failure.getMessage()));
                    return failure.status();
                })
                .execute(args);
    }

    private static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(new OutputStreamWriter(stream, UTF_8), true);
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
