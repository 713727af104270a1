package io.changewire.jdbc;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.Option;
import io.changewire.RowChange;
import io.changewire.jdbc.Ledger.Bookmark;
import io.changewire.jdbc.Ledger.Partition;
import io.changewire.tables.FoldException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a copy of the changed tables in MySQL, MariaDB or PostgreSQL. It creates missing tables, follows DDL, and writes
 * the net changes of each batch in one transaction, together with the batch's offsets.
 *
 * <pre>{@code
 * try (JdbcSink sink = JdbcSink.open("jdbc:postgresql://localhost/copy", options)) {
 *     events.forEach(sink::write);
 * }
 * }</pre>
 *
 * <p>While the database is away, a call waits and tries again. Every method that writes can throw:
 *
 * <ul>
 *   <li>{@link DecodeException} for a bad value. None of the call's events is then taken, and the sink can go on;
 *   <li>{@link FoldException} if the events do not tell a table's state;
 *   <li>{@link JdbcSinkException} if the target cannot take a change.
 * </ul>
 *
 * <p>After any but the first, the sink can only be closed. It is not safe for use by several threads.
 */
public final class JdbcSink implements AutoCloseable {
    private final Session session;
    private final Applier applier;
    private boolean isStopped;
    private boolean mayCommit = true;

    private JdbcSink(Session session, Applier applier) {
        this.session = session;
        this.applier = applier;
    }

    /** The options that {@link #open} takes. */
    public static List<Option<?>> options() {
        return SinkOptions.ALL;
    }

    /** As {@link #open(String, Map, Consumer)}, with the notices going to the platform's log as warnings. */
    public static JdbcSink open(String url, Map<String, String> options) {
        System.Logger log = System.getLogger(JdbcSink.class.getName());
        return open(url, options, notice -> log.log(System.Logger.Level.WARNING, notice));
    }

    /**
     * Connects, with a driver from the thread's context class loader.
     *
     * @param notices takes what an operator should know, such as that the database is away
     * @throws IllegalArgumentException for a bad option, or if no driver takes the URL
     * @throws JdbcSinkException if the database cannot be used
     */
    public static JdbcSink open(String url, Map<String, String> options, Consumer<String> notices) {
        SinkOptions checked = new SinkOptions(options);
        Session session = new Session(new Connector(url, checked.user, checked.password), checked.patience, notices);
        try {
            return new JdbcSink(session, new Applier(session, checked, notices));
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Takes an event that has no offset. If the same event is written again after a restart, it is applied again. */
    public void write(ChangeEvent event) {
        write(null, 0, List.of(event));
    }

    /**
     * Takes all events of one message, which can be none. What the job has taken before is passed over, so each message
     * is applied exactly once.
     *
     * @param topic Kafka's topic, or any name of at most 255 characters for a file
     * @param partition Kafka's partition, or -1 for a file. Files are in the order in which they are written.
     * @param offset the message's number, which grows within its partition
     */
    public void write(String topic, int partition, long offset, List<? extends ChangeEvent> events) {
        write(new Partition(topic, partition), offset, events);
    }

    private void write(@Nullable Partition partition, long offset, List<? extends ChangeEvent> events) {
        for (ChangeEvent event : events) {
            if (event instanceof RowChange change) {
                change.checkValues();
            }
        }
        stoppingOnFailure(() -> applier.add(partition, offset, events));
    }

    /** The offset to read a partition from; empty if the job has taken none of its messages. */
    public OptionalLong nextOffset(String topic, int partition) {
        Bookmark bookmark = applier.bookmark(new Partition(topic, partition));
        return bookmark == null ? OptionalLong.empty() : OptionalLong.of(bookmark.offset());
    }

    /** The topics and files of which the job has taken messages. */
    public Set<String> topics() {
        return applier.partitions().stream().map(Partition::topic).collect(Collectors.toUnmodifiableSet());
    }

    /**
     * Commits the events so far, unless the last may be the first half of a change of key. Debezium sends that as a delete
     * and an insert, and the insert can lack large values that only the deleted row has.
     *
     * @return false if the commit waits for the next event. If none comes for a while, call {@link #flush}.
     */
    public boolean tryFlush() {
        stoppingOnFailure(applier::flushSoon);
        return !applier.awaitsInsert();
    }

    /** Commits the events so far. The sink also does that by itself, whenever a batch is full. */
    public void flush() {
        stoppingOnFailure(applier::flush);
    }

    private void stoppingOnFailure(Runnable work) {
        if (isStopped) {
            throw new IllegalStateException("The sink has failed or is closed; open another");
        }
        isStopped = true;
        try {
            work.run();
        } catch (Error e) {
            // Memory can run out anywhere, also between an event and its offset.
            mayCommit = false;
            throw e;
        }
        isStopped = false;
    }

    /** Commits the events so far, as far as they are good, and ends the connection. */
    @Override
    public void close() {
        isStopped = true;
        try (session) {
            if (mayCommit && !applier.isBroken()) {
                applier.flush();
            }
        }
    }
}
