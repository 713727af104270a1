package io.changewire.arrow;

/** Where the change at hand stands in the input. One instance serves all changes. */
final class Place {
    long sequence;
    /** Negative if unknown, as is {@link #offset}. */
    int partition;

    long offset;
}
