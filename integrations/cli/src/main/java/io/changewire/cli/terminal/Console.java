package io.changewire.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The standard streams. All text is UTF-8, whatever the locale. */
public final class Console {
    private static final int OUTPUT = 1;
    private static final int ERROR = 2;

    private final InputStream in;
    private final OutputStream out;
    private final PrintWriter err;
    private final Terminal terminal;
    private final ProgressBar bar;
    private final Interruption interruption = new Interruption();
    private boolean hasWritten;

    public Console(InputStream in, OutputStream out, OutputStream err, Terminal terminal) {
        this.in = in;
        this.out = new Output(out);
        this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8), true);
        this.terminal = terminal;
        bar = new ProgressBar(this.err);
    }

    public InputStream in() {
        return in;
    }

    public OutputStream out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    public Interruption interruption() {
        return interruption;
    }

    /** Writes text that is already safe to standard output. */
    public void print(CharSequence text) {
        print(ByteBuffer.wrap(text.toString().getBytes(UTF_8)));
    }

    /** As {@link #print(CharSequence)}, for UTF-8 in an array. */
    public void print(ByteBuffer utf8) {
        try {
            out.write(utf8.array(), utf8.arrayOffset() + utf8.position(), utf8.remaining());
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a line to standard error. */
    public void report(String text) {
        bar.clear();
        err.println("changewire: " + Text.printable(text));
    }

    public boolean outputIsTerminal() {
        return terminal.isAt(OUTPUT);
    }

    /** Whether standard output is a terminal that takes colour, and the user has not set {@code NO_COLOR}. */
    public boolean hasColor() {
        return Objects.requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty()
                && !"dumb".equals(System.getenv("TERM"))
                && outputIsTerminal();
    }

    /**
     * Tells how far the work is.
     *
     * @param total in the unit of {@code done}; 0 if unknown
     */
    public void progress(long messages, long done, long total) {
        // Among lines of output on the same screen, the bar would overwrite them.
        if (bar.isDue() && terminal.isAt(ERROR) && !(hasWritten && outputIsTerminal())) {
            bar.draw(messages, done, total);
        }
    }

    /** Removes the progress bar, and lets the JVM end if it was interrupted. */
    public void finish() {
        bar.clear();
        interruption.finish();
    }

    /** Whether a write failed because its reader has gone. The system words that in the user's language. */
    public static boolean isClosedPipe(IOException failure) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException closed) {
            return Objects.equals(closed.getMessage(), failure.getMessage());
        }
    }

    private final class Output extends FilterOutputStream {
        private @Nullable IOException failure;

        Output(OutputStream out) {
            super(out);
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!hasWritten) {
                hasWritten = true;
                bar.clear();
            }
            // A buffer that is flushed again would repeat the part that was written before the failure.
            if (failure != null) {
                throw new IOException(failure.getMessage(), failure);
            }
            try {
                out.write(bytes, offset, length);
            } catch (IOException e) {
                failure = e;
                throw e;
            }
        }

        /** The stream is the caller's. */
        @Override
        public void close() throws IOException {
            flush();
        }
    }
}
