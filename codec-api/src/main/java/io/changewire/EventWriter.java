package io.changewire;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Writes events to a stream as a file of one format. Not safe for use by several threads. */
public interface EventWriter extends Closeable {
    /** Whether the format has a place for events of this kind. */
    boolean supports(ChangeEvent.Kind kind);

    /** Writes all of the events or, if it throws what {@link ChangeEncoder#encode(List)} throws, none of them. */
    void write(List<? extends ChangeEvent> events) throws IOException;

    /** Passes on everything written so far. */
    void flush() throws IOException;

    /** Finishes the file, and closes the stream. */
    @Override
    void close() throws IOException;
}
