package io.changewire.cli.export;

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

    private Export(Settings settings, Console console) throws IOException {
        this.settings = settings;
        this.console = console;
        folder = ExportFolder.open(settings.folder());
        files = new TableFiles(settings, folder);
        content = settings.latest() ? new LatestRows(files) : new ChangeLog(settings, folder, files);
        if (settings.follows()) {
            console.interruption().waitForTheEnd();
        } else {
            console.interruption().stopsWith(() -> isInterrupted = true);
        }
    }

    public static Export open(Settings settings, Console console) {
        try {
            return new Export(settings, console);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean accepts(ChangeEvent event) {
        return true;
    }

    @Override
    public EventWriter.Prepared prepare(Message message, List<ChangeEvent> events) {
        content.prepare(events);
        return () -> {
            checkNotInterrupted();
            add(message, events);
        };
    }

    /** After these two failures the drafts may lack some of what came before, so they must never appear. */
    private void add(Message message, List<ChangeEvent> events) {
        try {
            content.add(message, events);
            hasRead = true;
        } catch (OutOfMemoryError e) {
            hasEnded = true;
            throw Failure.outOfMemory(message.where());
        } catch (UncheckedIOException e) {
            hasEnded = true;
            throw e;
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
    public void end() throws IOException {
        hasEnded = true;
        console.interruption().waitForTheEnd();
        checkNotInterrupted();
        content.finish();
        folder.publish();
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
