package io.changewire.cli;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;

/** The standard streams. */
record Console(InputStream in, OutputStream out, PrintWriter err) {
    /** Writes a line to standard error. A file's name can hold anything, so control characters are replaced. */
    void report(String text) {
        err.println("changewire: " + text.replaceAll("\\p{Cc}", "?"));
    }
}
