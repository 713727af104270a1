package io.changewire.tables;

import io.changewire.Source;
import io.changewire.UnavailableException;
import java.time.Instant;

/** Where an event came from. It orders events of different partitions; within one, only their arrival does. */
record Stamp(Source source, int partition) {
    /** The partition of an input that has no others. */
    static final int ONLY_PARTITION = Integer.MIN_VALUE;

    /** Whether this event happened after another that came through another partition. */
    boolean overtook(Stamp other) {
        return partition != other.partition && compare(source, other.source) > 0;
    }

    /** By log position; or by time, if they have none or are in the logs of two servers. Zero if neither tells. */
    static int compare(Source one, Source other) {
        if (one.position().isPresent()
                && other.position().isPresent()
                && one.serverId().equals(other.serverId())) {
            return one.position().get().compareTo(other.position().get());
        }
        long time = millis(one);
        long otherTime = millis(other);
        return time == 0 || otherTime == 0 ? 0 : Long.compare(time, otherTime);
    }

    /** The time of the event, or 0 if it is not known. */
    static long millis(Source source) {
        try {
            return source.time().map(Instant::toEpochMilli).orElse(0L);
        } catch (UnavailableException e) {
            return 0;
        }
    }
}
