package io.changewire.cli.apply;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.EventWriter;
import io.changewire.RowChange;
import io.changewire.UnavailableException;
import io.changewire.cli.input.Message;
import io.changewire.cli.input.MessageSource;
import io.changewire.cli.input.Resumption;
import io.changewire.cli.pipeline.Output;
import io.changewire.cli.terminal.Console;
import io.changewire.cli.terminal.Failure;
import io.changewire.cli.terminal.Text;
import io.changewire.jdbc.JdbcSink;
import io.changewire.jdbc.JdbcSinkException;
import io.changewire.tables.FoldException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The JDBC sink as the pipeline's output. */
public final class Apply implements Output, Resumption.Offsets {
    /** A topic is polled for some hundred messages at a time, which would be a small transaction. */
    private static final long NANOS_BETWEEN_COMMITS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long NANOS_TO_AWAIT_INSERT = TimeUnit.SECONDS.toNanos(2);

    // PostgreSQL's driver logs a URL that it cannot read, with its password. A logger keeps its level while it is held.
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    private final String url;
    private final Map<String, String> options;
    private final boolean readsTopic;
    private final Console console;
    private @Nullable ChangeDecoder forWholeMessages;
    private @Nullable JdbcSink sink;
    private String topic;
    private long lastCommit = System.nanoTime();
    private long lastWrite;
    private long messages;
    private long rowChanges;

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
        DRIVER_LOG.setLevel(Level.OFF);
        guarded("", () -> sink = JdbcSink.open(url, options, console::report));
        return this;
    }

    /** A limit can cut a message short, and the rest of it would be lost behind its offset. */
    public void completeMessagesWith(ChangeDecoder decoder) {
        forWholeMessages = decoder;
    }

    public MessageSource resuming(MessageSource files, String filters) {
        return new ResumedFiles(files, this, filters, console);
    }

    /** Returns how many of the file's messages the target has. */
    long beginFile(String identity) {
        topic = identity;
        return next(-1).orElse(0);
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
        if (message.offset() < 0) {
            // The sink takes these one at a time, and a bad message must be refused whole.
            events.stream().filter(RowChange.class::isInstance).forEach(event -> ((RowChange) event).checkValues());
        }
        return () -> guarded(message.where(), () -> write(message, events));
    }

    private void write(Message message, List<ChangeEvent> events) {
        if (message.offset() < 0) {
            events.forEach(sink()::write);
        } else {
            sink().write(topic, message.partition(), message.offset(), events);
        }
        messages++;
        rowChanges += events.stream().filter(RowChange.class::isInstance).count();
        lastWrite = System.nanoTime();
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
        console.report("applied " + Text.count(rowChanges, "row change") + " from " + Text.count(messages, "message"));
    }

    @Override
    public void close() {
        guarded("", sink()::close);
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
        }
    }
}
