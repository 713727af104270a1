package io.changewire.cli.terminal;

import java.io.EOFException;
import java.io.IOException;
import java.io.Serial;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** An end that the user can act on. It is reported in one line, without a stack trace. */
public final class Failure extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final int status;

    private Failure(int status, String message) {
        super(message);
        this.status = status;
    }

    public static Failure badData(String message) {
        return new Failure(1, message);
    }

    public static Failure badUsage(String message) {
        return new Failure(2, message);
    }

    /** The heap is too small for one message. */
    public static Failure outOfMemory(String where) {
        return badData(where + ": out of memory; give Java a larger heap, as with JAVA_OPTS=-Xmx4g");
    }

    /** A plugin lacks a class or was built against another version of one, or a native library was not unpacked. */
    public static Failure missingCode(Error e) {
        return badUsage("code cannot be loaded: " + e + "; give each jar that a plugin needs with --plugin, and leave"
                + " room for the compressors in Java's temporary folder (JAVA_OPTS=-Djava.io.tmpdir=DIR)");
    }

    /** Why a file could not be opened, read or written, without the exception's class. */
    public static String reason(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file";
        }
        if (e instanceof FileAlreadyExistsException file) {
            return file.getFile() + " already exists";
        }
        if (e instanceof EOFException) {
            return "the input is truncated";
        }
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        return e instanceof FileSystemException file && file.getReason() != null
                ? file.getReason()
                : String.valueOf(e.getMessage());
    }

    public int status() {
        return status;
    }
}
