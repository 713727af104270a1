package io.changewire.benchmarks;

import java.io.IOException;

/** One side of a comparison. The same code runs for the check and for the timing. */
interface Contender {
    void read(byte[] message, Sink sink) throws IOException;

    /** Gives what it has held back for a batch. Only the check calls this, after each message. */
    default void finish(Sink sink) throws IOException {}
}
