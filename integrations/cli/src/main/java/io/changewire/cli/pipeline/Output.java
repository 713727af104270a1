package io.changewire.cli.pipeline;

import io.changewire.ChangeEvent;
import io.changewire.DecodeException;
import io.changewire.EventWriter;
import io.changewire.cli.input.Message;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.util.List;

/** Where events go. Only {@link #accepts} and {@link #prepare} are called by several threads. */
public interface Output extends Flushable, Closeable {
    /** Whether it has a place for the event. It throws if it has none, and the event must not be left out. */
    boolean accepts(ChangeEvent event);

    /**
     * Reads every value of a message's events, so that a bad one is found before any of the message is written. The
     * results are written in input order.
     */
    EventWriter.Prepared prepare(Message message, List<ChangeEvent> events);

    /** The input has ended without a failure. {@link #close} follows, as it does after a failure. */
    default void end() throws IOException {}

    /** Offers a bad message. True if the output reports it, so that the run can go on. */
    default boolean reports(Message message, DecodeException fault) {
        return false;
    }
}
