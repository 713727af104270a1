package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.internal.table.LogOrder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Orders one table's rows against its TRUNCATE and DDL, where they come through different partitions. */
final class PartitionOrder {
    private final Map<Integer, Stamp> latest = new HashMap<>();

    /** For each partition, its last row that was drained, which a TRUNCATE can no longer spare. */
    private final Map<Integer, Stamp> drained = new HashMap<>();

    private @Nullable Stamp lastRow;
    private long statementsBeforeLastRow;
    private @Nullable Stamp emptied;
    private @Nullable Stamp redefined;

    /**
     * Takes a row's stamp. False if the table has been emptied since that row was written.
     *
     * @param statements the number of DDL statements so far
     */
    boolean admit(TableId table, Stamp stamp, long statements) {
        if (emptied != null && emptied.overtook(stamp)) {
            return false;
        }
        if (redefined != null && redefined.overtook(stamp)) {
            throw outOfOrder(table);
        }
        if (lastRow != null && lastRow.partition() != stamp.partition()) {
            latest.put(lastRow.partition(), lastRow);
        }
        lastRow = stamp;
        statementsBeforeLastRow = statements;
        return true;
    }

    private Map<Integer, Stamp> latest() {
        if (lastRow != null) {
            latest.put(lastRow.partition(), lastRow);
        }
        return latest;
    }

    boolean hasRowsOnlyFrom(int partition) {
        return latest().keySet().equals(Set.of(partition));
    }

    void sawDrain() {
        drained.putAll(latest());
    }

    /**
     * Whether rows may have been replayed before a statement that arrives again.
     *
     * @param number that of its first arrival
     */
    boolean mayHaveReplayedRowsBefore(Stamp statement, long number) {
        Stamp row = latest().get(statement.partition());
        return row != null
                && statementsBeforeLastRow > number
                && LogOrder.compare(row.source(), statement.source()) <= 0;
    }

    /** Whether a TRUNCATE is another partition's copy of the last one, or is older than that. */
    boolean hasSeenTruncate(Stamp stamp) {
        return emptied != null
                && emptied.partition() != stamp.partition()
                && (emptied.overtook(stamp)
                        || (stamp.source().position().isPresent()
                                && LogOrder.compare(stamp.source(), emptied.source()) == 0));
    }

    /** Stops unless every row that overtook a TRUNCATE can be spared: those that have a key and are not drained yet. */
    void checkTruncate(TableStructure table, Stamp stamp) {
        check(table.table(), stamp, table.key().isEmpty() ? latest() : drained);
    }

    void sawTruncate(Stamp stamp) {
        emptied = stamp;
    }

    /** Stops if rows overtook a change that gives them another meaning. */
    void checkRedefinition(TableId table, Stamp stamp) {
        check(table, stamp, latest());
    }

    void sawRedefinition(Stamp stamp) {
        redefined = stamp;
    }

    private static void check(TableId table, Stamp stamp, Map<Integer, Stamp> rows) {
        if (rows.values().stream().anyMatch(row -> row.overtook(stamp))) {
            throw outOfOrder(table);
        }
    }

    /** A fold is saved after a drain, so each partition's last row is a drained one. */
    void write(DataOutput out) throws IOException {
        Stamp.write(emptied, out);
        Stamp.write(redefined, out);
        out.writeLong(statementsBeforeLastRow);
        for (Stamp row : latest().values()) {
            Stamp.write(row, out);
        }
        Stamp.write(null, out);
    }

    void read(DataInput in) throws IOException {
        emptied = Stamp.read(in);
        redefined = Stamp.read(in);
        statementsBeforeLastRow = in.readLong();
        for (Stamp row = Stamp.read(in); row != null; row = Stamp.read(in)) {
            latest.put(row.partition(), row);
        }
        sawDrain();
    }

    static FoldException outOfOrder(TableId table) {
        return new FoldException(
                table,
                "its rows and a TRUNCATE or DDL arrived out of order, through different partitions",
                "have the producer send each table's rows and DDL to one partition, or start again from a snapshot"
                        + " taken after that statement");
    }
}
