package io.changewire.tables;

import io.changewire.BinlogPosition;
import io.changewire.RowChange;
import io.changewire.Source;
import io.changewire.internal.table.LogOrder;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** What is the same in each delivery of an event, and so shows a replay. */
final class Fingerprints {
    private static final Pattern PLACE = Pattern.compile("\\d+|\\p{XDigit}{8}:\\p{XDigit}{8}:\\p{XDigit}{4}");

    private Fingerprints() {}

    /** An event's position, server and time, as far as it has them. Several events can share all three. */
    static String originOf(Source source) {
        return source.position().map(BinlogPosition::toString).orElse("") + " "
                + source.serverId().orElse(0) + " " + LogOrder.millis(source);
    }

    /** Where a change is in its log; empty if the message does not tell. */
    static String placeOf(Source source) {
        if (source.position().isPresent()) {
            return originOf(source);
        }
        Map<String, String> extras = source.extras();
        // Maxwell's transaction, or the log sequence number of SQL Server or PostgreSQL.
        String place = extras.getOrDefault("xid", extras.getOrDefault("change_lsn", extras.getOrDefault("lsn", "")));
        return PLACE.matcher(place).matches() ? place + originOf(source) : "";
    }

    /** What tells a change from the others at its place. */
    static String contentOf(RowChange change) {
        return change.rowIndex() + " " + change.operation() + " " + change.row().hashCode() + " "
                + Objects.hashCode(change.before());
    }

    /** Stands for one of {@link Keys}' identities in a saved fold, which holds no row's values. */
    static long ofKey(Object key) {
        return of(key.toString());
    }

    /** FNV-1a, which is the same in every JVM, as a saved fold needs. */
    static long of(String text) {
        long hash = 0xcbf29ce484222325L;
        for (int at = 0; at < text.length(); at++) {
            hash = (hash ^ text.charAt(at)) * 0x100000001b3L;
        }
        return hash;
    }
}
