package io.changewire.cli.input;

import io.changewire.DecodeException;
import io.changewire.Framing;
import io.changewire.WireMessage;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.internal.framing.CountingStream;
import io.changewire.internal.framing.FileOpener;
import io.changewire.internal.framing.MessageFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The messages of files and of standard input. */
public final class FileSource implements MessageSource {
    private static final Path STANDARD_INPUT = Path.of("/dev/stdin");
    private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

    private final List<Path> files;
    private final FileOpener opener;
    private final Console console;
    private final long totalBytes;
    private long finishedBytes;
    private long messages;

    /** Checks every file now, rather than after the output of those that come first. */
    public FileSource(List<Path> files, FileOpener opener, Console console) {
        files.stream().filter(file -> !isStandardInput(file)).forEach(FileSource::checkReadable);
        if (files.stream().filter(FileSource::isStandardInput).count() > 1) {
            throw Failure.badUsage("standard input can be read only once");
        }
        files.forEach(FileSource::checkIsNotOutput);
        this.files = files;
        this.opener = opener;
        this.console = console;
        totalBytes = files.stream().allMatch(FileSource::isRegularFile)
                ? files.stream().mapToLong(file -> file.toFile().length()).sum()
                : 0;
    }

    private static void checkReadable(Path file) {
        if (Files.isDirectory(file) || !Files.isReadable(file)) {
            String reason = !Files.exists(file)
                    ? "no such file"
                    : Files.isDirectory(file) ? "it is a directory" : "permission denied";
            throw Failure.badUsage("cannot read " + file + ": " + reason);
        }
    }

    /** A run that appends to its input would read its own output, until the disk is full. */
    private static void checkIsNotOutput(Path file) {
        Path input = isStandardInput(file) ? STANDARD_INPUT : file;
        try {
            if (Files.isRegularFile(input)
                    && Files.exists(STANDARD_OUTPUT)
                    && Files.isSameFile(input, STANDARD_OUTPUT)) {
                throw Failure.badUsage(nameOf(file) + " is also the output; write to another file");
            }
        } catch (IOException e) {
            throw Failure.badUsage("cannot read " + nameOf(file) + ": " + Failure.reason(e));
        }
    }

    private static boolean isStandardInput(Path file) {
        return file.toString().equals("-");
    }

    private static boolean isRegularFile(Path file) {
        return !isStandardInput(file) && Files.isRegularFile(file);
    }

    private static String nameOf(Path file) {
        return isStandardInput(file) ? "standard input" : file.toString();
    }

    @Override
    public void readInto(Receiver receiver) {
        for (Path file : files) {
            String name = nameOf(file);
            try (CountingStream input = open(file, receiver);
                    MessageFile opened = opener.open(input)) {
                Framing framing = opened.framing();
                if (!read(opened.messages(), input, new Message.Origin(name, framing, framing.id()), receiver)) {
                    return;
                }
                finishedBytes += input.count();
            } catch (IOException e) {
                throw Failure.badData("cannot read " + name + ": " + Failure.reason(e));
            }
        }
    }

    private CountingStream open(Path file, Receiver receiver) throws IOException {
        InputStream source = isStandardInput(file) ? console.in() : new FileInputStream(file.toFile());
        return new CountingStream(isRegularFile(file) ? source : new LivePipe(source, receiver::flush));
    }

    private boolean read(Framing.Reader reader, CountingStream input, Message.Origin origin, Receiver receiver) {
        long reported = 0;
        while (true) {
            Message message;
            try {
                WireMessage wire = reader.next();
                if (wire == null) {
                    return true;
                }
                message = new Message(origin, reader.location(), wire, reader.verbatim(wire));
            } catch (DecodeException e) {
                throw Failure.badData(origin.name() + ", " + reader.location() + ": " + e.getMessage()
                        + "; the framing is broken here, so nothing after it was read");
            } catch (IOException e) {
                throw Failure.badData(origin.name() + ", " + reader.location() + ": " + Failure.reason(e));
            } catch (OutOfMemoryError e) {
                throw Failure.outOfMemory(origin.name() + ", " + reader.location());
            }
            if (!receiver.accept(message)) {
                return false;
            }
            messages++;
            // A look at the clock for each message would cost too much.
            if (input.count() > reported) {
                reported = input.count();
                console.progress(messages, finishedBytes + reported, totalBytes);
            }
        }
    }
}
