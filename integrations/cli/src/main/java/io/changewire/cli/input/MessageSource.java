package io.changewire.cli.input;

/** Messages in order, from files or from Kafka. */
public interface MessageSource {
    /**
     * Hands over the messages until they end or the receiver has had enough.
     *
     * @throws io.changewire.cli.terminal.Failure if the input cannot be read any further
     */
    void readInto(Receiver receiver);

    /** Takes a source's messages, on the thread that reads them. */
    interface Receiver {
        /** Takes a message, and tells whether it wants more. */
        boolean accept(Message message);

        /** The next message may be long in coming, so whatever is held back should go out. */
        void flush();
    }
}
