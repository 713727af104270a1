package io.changewire.cli.export;

import io.changewire.ChangeEvent;
import io.changewire.cli.input.Message;
import io.changewire.cli.terminal.Console;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** What an export makes of its events. */
interface Content extends Closeable {
    /** Does for a message's events what needs no order, on any thread. */
    default void prepare(List<ChangeEvent> events) {}

    /** Takes all of a message's events or, if the message is bad, none. */
    void add(Message message, List<ChangeEvent> events);

    /** Completes and names the drafts. */
    void finish() throws IOException;

    /** Tells the user what the files do not show. */
    void report(Console console);
}
