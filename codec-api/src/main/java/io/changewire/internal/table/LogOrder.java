package io.changewire.internal.table;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.Source;
import io.changewire.UnavailableException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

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
        if (time == otherTime && time != 0 && one.position().isEmpty()) {
            // Canal's JSON has the database's time in whole seconds, and its own in milliseconds.
            time = millis(one::captureTime);
            otherTime = millis(other::captureTime);
        }
        return time == 0 || otherTime == 0 ? 0 : Long.compare(time, otherTime);
    }

    /**
     * Which of two partitions' next events goes first. At one position, Debezium has a snapshot's DDL and then its rows,
     * or the delete of a change of key and then its insert.
     */
    public static int compare(ChangeEvent one, ChangeEvent other) {
        int order = compare(one.source(), other.source());
        return order != 0 ? order : Integer.compare(rank(one), rank(other));
    }

    private static int rank(ChangeEvent event) {
        return !(event instanceof RowChange change) ? 0 : change.operation() == Operation.DELETE ? 1 : 2;
    }

    /** The time of the event, or 0 if it is not known. */
    public static long millis(Source source) {
        return millis(source::time);
    }

    private static long millis(Supplier<Optional<Instant>> time) {
        try {
            return time.get().map(Instant::toEpochMilli).orElse(0L);
        } catch (UnavailableException e) {
            return 0;
        }
    }
}
