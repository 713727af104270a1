package io.changewire.tables;

import io.changewire.Source;
import io.changewire.internal.table.LogOrder;

/** Where an event came from. It orders events of different partitions; within one, only their arrival does. */
record Stamp(Source source, int partition) {
    /** The partition of an input that has no others. */
    static final int ONLY_PARTITION = Integer.MIN_VALUE;

    /** Whether this event happened after another that came through another partition. */
    boolean overtook(Stamp other) {
        return partition != other.partition && LogOrder.compare(source, other.source) > 0;
    }
}
