package io.changewire.cli.export;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.EventWriter;
import io.changewire.cli.input.Message;
import io.changewire.cli.pipeline.Output;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Writes events as a folder of files, which appear only if the input was read to its end. */
public final class Export implements Output {
    private final Settings settings;
    private final Console console;
    private final ExportFolder folder;
    private final TableFiles files;
    private final Content content;
    private volatile boolean isInterrupted;
    private boolean hasRead;
    private boolean hasEnded;

    private Export(Settings settings, ExportFolder folder, Console console) throws IOException {
        this.settings = settings;
        this.console = console;
        this.folder = folder;
        files = new TableFiles(settings, folder);
        content = settings.latest() ? new LatestRows(files) : new ChangeLog(settings, folder, files);
        if (settings.follows()) {
            console.interruption().waitForTheEnd();
        } else {
            console.interruption().stopsWith(() -> isInterrupted = true);
        }
    }

    public static Export open(Settings settings, Console console) {
        ExportFolder folder = ExportFolder.open(settings.folder());
        try {
            return new Export(settings, folder, console);
        } catch (IOException e) {
            try (folder) {
                throw cannotWrite(settings, e);
            } catch (IOException unremoved) {
                throw cannotWrite(settings, unremoved);
            }
        }
    }

    private static Failure cannotWrite(Settings settings, IOException e) {
        return Failure.badData("cannot write to " + settings.folder() + ": " + Failure.reason(e)
                + "; no file was written, so make room or name another folder");
    }

    @Override
    public boolean accepts(ChangeEvent event) {
        return true;
    }

    @Override
    public EventWriter.Prepared prepare(Message message, List<ChangeEvent> events) {
        content.prepare(events);
        return new Addition(message, events);
    }

    /** It is no lambda, since making one for each message is slow until the JVM has optimised the code. */
    private final class Addition implements EventWriter.Prepared {
        private final Message message;
        private final List<ChangeEvent> events;

        Addition(Message message, List<ChangeEvent> events) {
            this.message = message;
            this.events = events;
        }

        @Override
        public void write() {
            checkNotInterrupted();
            // After these failures the drafts may lack some of what came before, so they must never appear.
            try {
                content.add(message, events);
                hasRead = true;
            } catch (OutOfMemoryError e) {
                hasEnded = true;
                throw Failure.outOfMemory(message.where());
            } catch (UncheckedIOException e) {
                hasEnded = true;
                throw cannotWrite(settings, requireNonNull(e.getCause()));
            } catch (Failure e) {
                hasEnded = true;
                throw e;
            }
        }
    }

    /** The files of a part of the input would pass for those of the whole. */
    private void checkNotInterrupted() {
        if (isInterrupted) {
            throw Failure.badData("interrupted, so no file was written");
        }
    }

    @Override
    public void flush() {}

    @Override
    public void end() {
        hasEnded = true;
        console.interruption().waitForTheEnd();
        checkNotInterrupted();
        try {
            content.finish();
            // Ctrl-C also ends a program that feeds this one, and its end of the input can come first.
            checkNotInterrupted();
            folder.publish();
        } catch (IOException e) {
            throw cannotWrite(settings, e);
        } catch (UncheckedIOException e) {
            throw cannotWrite(settings, requireNonNull(e.getCause()));
        } catch (OutOfMemoryError e) {
            throw Failure.outOfMemory("writing the files");
        }
        content.report(console);
        files.report(console);
    }

    @Override
    public void close() throws IOException {
        try (folder;
                files;
                content) {
            // The log of an endless topic is as good for ending at a bad message as for ending at Ctrl-C.
            if (hasRead && !hasEnded && settings.follows() && !settings.latest()) {
                end();
            }
        }
    }
}
