package io.changewire.cli.apply;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.EventWriter;
import io.changewire.RowChange;
import io.changewire.UnavailableException;
import io.changewire.cli.input.Message;
import io.changewire.cli.input.Resumption;
import io.changewire.cli.pipeline.Output;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.cli.terminal.Text;
import io.changewire.jdbc.JdbcSink;
import io.changewire.jdbc.JdbcSinkException;
import io.changewire.tables.FoldException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The JDBC sink as the pipeline's output. */
public final class Apply implements Output, Resumption.Offsets {
    /** A topic is polled for some hundred messages at a time, which would be a small transaction. */
    private static final long NANOS_BETWEEN_COMMITS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long NANOS_TO_AWAIT_INSERT = TimeUnit.SECONDS.toNanos(2);

    private final String url;
    private final Map<String, String> options;
    private final boolean readsTopic;
    private final String topic;
    private final Console console;
    private @Nullable ChangeDecoder forWholeMessages;
    private @Nullable JdbcSink sink;
    private Message.@Nullable Origin file;
    private @Nullable FileProgress progress;
    private long lastCommit = System.nanoTime();
    private long lastWrite;
    private long messages;
    private long rowChanges;
    private long passedOver;

    /** {@code topic} is null for files. */
    public Apply(String url, Map<String, String> options, @Nullable String topic, Console console) {
        this.url = url;
        this.options = options;
        readsTopic = topic != null;
        this.topic = topic == null ? "" : topic;
        this.console = console;
    }

    /** Connects. A bad option, or a URL that no driver takes, is an {@link IllegalArgumentException}. */
    public Output open() {
        guarded("", () -> sink = JdbcSink.open(url, options, console::report));
        return this;
    }

    /** A limit can cut a message short, and the rest of it would be lost behind its offset. */
    public void completeMessagesWith(ChangeDecoder decoder) {
        forWholeMessages = decoder;
    }

    @Override
    public OptionalLong next(int partition) {
        return sink().nextOffset(topic, partition);
    }

    @Override
    public void reached(int partition, long offset) {
        guarded("", () -> sink().write(topic, partition, offset - 1, List.of()));
    }

    @Override
    public boolean accepts(ChangeEvent event) {
        return true;
    }

    @Override
    public EventWriter.Prepared prepare(Message message, List<ChangeEvent> given) {
        List<ChangeEvent> events = forWholeMessages == null ? given : forWholeMessages.decode(message.wire());
        if (!readsTopic && events.size() > 1) {
            // The sink takes a file's events one at a time, and a bad message must be refused whole.
            events.stream().filter(RowChange.class::isInstance).forEach(event -> ((RowChange) event).checkValues());
        }
        return () -> guarded(message.where(), () -> write(message, events));
    }

    private void write(Message message, List<ChangeEvent> events) {
        if (readsTopic) {
            sink().write(topic, message.partition(), message.offset(), events);
            rowChanges += events.stream().filter(RowChange.class::isInstance).count();
        } else {
            events.forEach(event -> writeOfFile(message, event));
        }
        messages++;
        lastWrite = System.nanoTime();
    }

    @SuppressWarnings("ReferenceEquality") // A file that is named twice has two equal origins.
    private void writeOfFile(Message message, ChangeEvent event) {
        if (message.origin() != file) {
            file = message.origin();
            // What comes through a pipe cannot be known again.
            progress =
                    Files.isRegularFile(Path.of(file.name())) ? new FileProgress(Path.of(file.name()), sink()) : null;
        }
        int rows = event instanceof RowChange ? 1 : 0;
        if (progress == null) {
            sink().write(event);
            rowChanges += rows;
        } else if (progress.write(message.offset(), event)) {
            rowChanges += rows;
        } else {
            passedOver += rows;
        }
    }

    /** A topic's reader calls it after each poll, and a pipe's only once before it waits. */
    @Override
    public void flush() {
        long now = System.nanoTime();
        if (!readsTopic || now - lastCommit >= NANOS_BETWEEN_COMMITS) {
            guarded("", () -> {
                if (!sink().tryFlush() && now - lastWrite >= NANOS_TO_AWAIT_INSERT) {
                    sink().flush();
                }
            });
            lastCommit = System.nanoTime();
        }
    }

    @Override
    public void end() {
        guarded("", sink()::flush);
        if (passedOver > 0) {
            console.report("passed over " + Text.count(passedOver, "row change")
                    + " that the target has had; to copy a file afresh, drop the copied tables first");
        }
        console.report("applied " + Text.count(rowChanges, "row change") + " from " + Text.count(messages, "message"));
    }

    /** Anything is left to commit only after a failure, which would hide a second one. */
    @Override
    public void close() {
        try {
            guarded("", sink()::close);
        } catch (Failure e) {
            console.report(String.valueOf(e.getMessage()));
        }
    }

    private JdbcSink sink() {
        if (sink == null) {
            throw new IllegalStateException("The sink is not open");
        }
        return sink;
    }

    /** A batch fails as a whole, so the fault can be in an earlier message than the one at hand. */
    private void guarded(String where, Runnable work) {
        try {
            work.run();
        } catch (JdbcSinkException | FoldException | UnavailableException e) {
            throw Failure.badData((where.isEmpty() ? "" : "stopped at " + where + ": ") + e.getMessage());
        } catch (OutOfMemoryError e) {
            throw Failure.outOfMemory(where.isEmpty() ? "the last batch" : where);
        }
    }
}
