package io.changewire.cli;

import java.io.EOFException;
import java.io.IOException;
import java.io.Serial;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** An end that the user can act on. It is reported in one line, without a stack trace. */
final class Failure extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final int status;

    private Failure(int status, String message) {
        super(message);
        this.status = status;
    }

    static Failure badData(String message) {
        return new Failure(1, message);
    }

    static Failure badUsage(String message) {
        return new Failure(2, message);
    }

    /** Why a file could not be opened, read or written, without the exception's class. */
    static String reason(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file";
        }
        if (e instanceof EOFException) {
            return "the input is truncated";
        }
        return e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
    }

    int status() {
        return status;
    }
}
