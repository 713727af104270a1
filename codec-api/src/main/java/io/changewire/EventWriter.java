package io.changewire;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Writes events to a stream as a file of one format. Not safe for use by several threads. */
public interface EventWriter extends Closeable {
    /**
     * Whether the format has a place for events of this kind. Leave an event out only if it {@link
     * ChangeEvent#changesNothing() changes nothing}: without a truncate, a reader keeps rows that are gone. Any thread can ask.
     */
    boolean supports(ChangeEvent.Kind kind);

    /** Writes all of the events or, if it throws what {@link ChangeEncoder#encode(List)} throws, none of them. */
    void write(List<? extends ChangeEvent> events) throws IOException;

    /**
     * Does as much of {@link #write} as needs no order. Unlike the methods that write, it can be called by several
     * threads at once. Either step can throw what {@code write} throws.
     */
    default Prepared prepare(List<? extends ChangeEvent> events) {
        return () -> write(events);
    }

    /** Passes on everything written so far. */
    void flush() throws IOException;

    /** Finishes the file, and closes the stream. */
    @Override
    void close() throws IOException;

    /** Events that are ready to be written. */
    interface Prepared {
        void write() throws IOException;
    }
}
