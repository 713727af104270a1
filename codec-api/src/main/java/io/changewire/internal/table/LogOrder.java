package io.changewire.internal.table;

import io.changewire.Source;
import io.changewire.UnavailableException;
import java.time.Instant;

/** The order in the database of events that came through different partitions. */
public final class LogOrder {
    private LogOrder() {}

    /** By log position; or by time, if they have none or are in the logs of two servers. Zero if neither tells. */
    public static int compare(Source one, Source other) {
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
    public static long millis(Source source) {
        try {
            return source.time().map(Instant::toEpochMilli).orElse(0L);
        } catch (UnavailableException e) {
            return 0;
        }
    }
}
