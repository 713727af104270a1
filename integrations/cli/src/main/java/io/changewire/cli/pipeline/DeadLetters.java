package io.changewire.cli.pipeline;

import static java.nio.file.StandardOpenOption.APPEND;

import io.changewire.DecodeException;
import io.changewire.Framing;
import io.changewire.cli.input.Message;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.cli.terminal.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The file of bad messages, in their input's framing so that it can be decoded again. */
public final class DeadLetters implements AutoCloseable {
    private static final int MOST_REPORTED = 10;
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");
    private static final List<Path> STANDARD_STREAMS =
            List.of(Path.of("/dev/stdin"), Path.of("/dev/stdout"), Path.of("/dev/stderr"));

    private final Path file;
    private final boolean hasSeveralInputs;
    private final Console console;
    private final FileChannel out;
    private @Nullable Framing framing;
    private long count;
    private long size;

    /** Creates the file at once, so that a run never finds out halfway that it cannot. */
    public DeadLetters(Path file, List<Path> inputs, Console console) {
        this.file = file;
        this.console = console;
        hasSeveralInputs = inputs.size() > 1;
        try {
            create(inputs);
            out = FileChannel.open(file, APPEND);
        } catch (IOException e) {
            throw refusal("cannot be written: " + Failure.reason(e));
        }
    }

    private void create(List<Path> inputs) throws IOException {
        if (file.toString().equals("-")) {
            throw refusal("cannot be a standard stream; name a file");
        }
        boolean posix = file.getFileSystem().supportedFileAttributeViews().contains("posix");
        try {
            if (posix) {
                Files.createFile(file, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
            } else {
                Files.createFile(file);
            }
        } catch (FileAlreadyExistsException e) {
            // An empty file, as mktemp or a clean run leaves it, has nothing to lose. Nor has /dev/null.
            boolean regular = Files.isRegularFile(file);
            if (isAmong(inputs)) {
                throw refusal("is also an input; name another file");
            }
            if (regular && isAmong(STANDARD_STREAMS)) {
                throw refusal("is also a standard stream; name another file");
            }
            if (regular && Files.size(file) > 0) {
                throw refusal("already exists; remove it, or name another file");
            }
            if (regular && posix) {
                Files.setPosixFilePermissions(file, OWNER_ONLY);
            }
        }
    }

    private boolean isAmong(List<Path> others) throws IOException {
        for (Path other : others) {
            if (Files.exists(other) && Files.isSameFile(file, other)) {
                return true;
            }
        }
        return false;
    }

    private Failure refusal(String reason) {
        return Failure.badUsage("the dead-letter file " + file + " " + reason);
    }

    void add(Message message, DecodeException fault) {
        try {
            ByteArrayOutputStream letter = new ByteArrayOutputStream();
            framingFor(message, fault).write(message.verbatim(), letter);
            append(letter);
        } catch (IOException e) {
            throw Failure.badData(message.where() + ": " + fault.getMessage() + "; it cannot be set aside in " + file
                    + ": " + Failure.reason(e));
        }
        if (++count <= MOST_REPORTED) {
            console.report(message.where() + ": " + fault.getMessage());
        }
    }

    /** Writes at once, so that Ctrl-C loses nothing. A part of a message would pass for a whole one, so it is cut off. */
    private void append(ByteArrayOutputStream letter) throws IOException {
        try {
            letter.writeTo(Channels.newOutputStream(out));
            size += letter.size();
        } catch (IOException e) {
            if (Files.isRegularFile(file)) {
                out.truncate(size);
            }
            throw e;
        }
    }

    /** The first bad message decides. Frames can hold any message, but no other framing can hold another's. */
    private Framing framingFor(Message message, DecodeException fault) {
        Framing own = message.origin().framing();
        if (framing == null) {
            framing = hasSeveralInputs && own.equals(Framing.whole()) ? Framing.frames() : own;
        }
        if (!framing.equals(own) && !framing.equals(Framing.frames())) {
            throw Failure.badData(message.where() + ": " + fault.getMessage() + "; it cannot be set aside, since "
                    + file + " has the framing " + framing.id() + " and this input " + own.id()
                    + "; read the two in separate runs");
        }
        return framing;
    }

    /** Reports the count, be the run complete or not. */
    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw Failure.badData("cannot write " + file + ": " + Failure.reason(e));
        }
        if (count > 0) {
            console.report("set aside " + Text.count(count, "bad message") + " in " + file);
        }
    }
}
