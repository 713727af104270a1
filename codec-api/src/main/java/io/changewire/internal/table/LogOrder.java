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
    public static final String RESET_PROBLEM =
            "the positions and the times of two partitions' events disagree, as after the log was reset";
    public static final String RESET_CURE = "start again from a new snapshot, without the saved state";

    /** MySQL gives an event the time at which its statement began, and a statement waits 50 seconds for a row's lock. */
    private static final long STATEMENT_MILLIS = 60_000;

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
            time = captureMillis(one);
            otherTime = captureMillis(other);
        }
        return time == 0 || otherTime == 0 ? 0 : Long.compare(time, otherTime);
    }

    /**
     * Which of two partitions' next events goes first. At one position, Debezium has a snapshot's DDL and then its rows,
     * or for each row whose key changes, a delete and then an insert.
     */
    public static int compare(ChangeEvent one, ChangeEvent other) {
        int order = compare(one.source(), other.source());
        return order != 0 ? order : Integer.compare(rank(one), rank(other));
    }

    private static int rank(ChangeEvent event) {
        if (!(event instanceof RowChange change)) {
            return 0;
        }
        // Only rows that share a position share a numbering.
        int row = change.source().position().isPresent() ? change.rowIndex() : 0;
        return 2 * row + (change.operation() == Operation.DELETE ? 1 : 2);
    }

    /** Whether the event with the lower position may be the later one, in a log that has started again. */
    public static boolean mayBeReset(Source higher, Source lower) {
        boolean wasCapturedFirst = captureMillis(lower) != 0 && captureMillis(lower) <= captureMillis(higher);
        return millis(higher) != 0 && millis(lower) - millis(higher) > STATEMENT_MILLIS && !wasCapturedFirst;
    }

    /** The time of the event, or 0 if it is not known. */
    public static long millis(Source source) {
        return millis(source::time);
    }

    /** The time at which the producer read the event, or 0 if it is not known. */
    public static long captureMillis(Source source) {
        return millis(source::captureTime);
    }

    private static long millis(Supplier<Optional<Instant>> time) {
        try {
            return time.get().map(Instant::toEpochMilli).orElse(0L);
        } catch (UnavailableException e) {
            return 0;
        }
    }
}
