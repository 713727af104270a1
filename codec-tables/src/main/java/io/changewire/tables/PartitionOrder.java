package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.internal.table.LogOrder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Orders one table's rows against its TRUNCATE and DDL, where they come through different partitions. */
final class PartitionOrder {
    static final String CASCADE_CURE =
            "merge the partitions in the order of the log, or have the producer send the tables"
                    + " that foreign keys link to one partition";

    private final Map<Integer, Delivery> latest = new HashMap<>();

    /** For each partition, its last row that was drained, which a TRUNCATE can no longer spare. */
    private final Map<Integer, Delivery> drained = new HashMap<>();

    private @Nullable Delivery lastRow;
    private long statementsBeforeLastRow;
    // The last TRUNCATE, the last DDL that gave rows another meaning, and the last cascade that reached the table.
    private @Nullable Delivery emptied;
    private @Nullable Delivery redefined;
    private @Nullable Delivery cascaded;

    /**
     * Takes a row. False if the table has been emptied since that row was written.
     *
     * @param statements the number of DDL statements so far
     * @param skipsReplays whether a replay leaves the table as it is, and so does not take its partition back
     */
    boolean admit(TableId table, Delivery delivery, long statements, boolean skipsReplays) {
        if (emptied != null && emptied.outdates(delivery, table)) {
            return false;
        }
        if (redefined != null && redefined.overtook(delivery)) {
            throw outOfOrder(table);
        }
        Delivery previous = skipsReplays ? lastRowOf(delivery.partition()) : null;
        if (previous != null && previous.isLaterThan(delivery)) {
            return true;
        }
        if (lastRow != null && lastRow.partition() != delivery.partition()) {
            latest.put(lastRow.partition(), lastRow);
        }
        lastRow = delivery;
        statementsBeforeLastRow = statements;
        return true;
    }

    private @Nullable Delivery lastRowOf(int partition) {
        return lastRow != null && lastRow.partition() == partition ? lastRow : latest.get(partition);
    }

    private Map<Integer, Delivery> latest() {
        if (lastRow != null) {
            latest.put(lastRow.partition(), lastRow);
        }
        return latest;
    }

    Collection<Delivery> lastRows() {
        return latest().values();
    }

    /** Stops if a row or a cascade that the table has had is later than this cascade. */
    void checkCascade(TableId table, Delivery delivery) {
        checkFollowsCascades(table, delivery);
        if (lastRows().stream().anyMatch(row -> row.isLaterThan(delivery))) {
            throw cascadeOutOfOrder(table);
        }
    }

    void checkFollowsCascades(TableId table, Delivery delivery) {
        if (cascaded != null && cascaded.isLaterThan(delivery)) {
            throw cascadeOutOfOrder(table);
        }
    }

    void sawCascade(Delivery delivery) {
        if (cascaded == null || !cascaded.isLaterThan(delivery)) {
            cascaded = delivery;
        }
    }

    static FoldException cascadeOutOfOrder(TableId table) {
        return new FoldException(
                table, "its rows and a change that cascades through a foreign key arrived out of order", CASCADE_CURE);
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
    boolean mayHaveReplayedRowsBefore(Delivery statement, long number) {
        Delivery row = lastRowOf(statement.partition());
        return row != null
                && statementsBeforeLastRow > number
                && LogOrder.compare(row.source(), statement.source()) <= 0;
    }

    /** Whether a TRUNCATE is another partition's copy of the last one, or is older than that. */
    boolean hasSeenTruncate(TableId table, Delivery delivery) {
        return emptied != null
                && emptied.partition() != delivery.partition()
                && (emptied.outdates(delivery, table) || delivery.sharesPositionWith(emptied));
    }

    /** Stops unless every row that overtook a TRUNCATE can be spared: those that have a key and are not drained yet. */
    void checkTruncate(TableStructure table, Delivery delivery) {
        check(table.table(), delivery, table.key().isEmpty() ? latest() : drained);
        boolean isRepeat = emptied != null && emptied.sharesPositionWith(delivery);
        if (!isRepeat && cascaded != null && cascaded.overtook(delivery)) {
            throw cascadeOutOfOrder(table.table());
        }
    }

    @Nullable
    Delivery lastTruncate() {
        return emptied;
    }

    void sawTruncate(Delivery delivery) {
        emptied = delivery;
    }

    /** Stops if rows overtook a change that gives them another meaning. */
    void checkRedefinition(TableId table, Delivery delivery) {
        check(table, delivery, latest());
    }

    /** Stops if the table has had a TRUNCATE that was meant for the next table of its name. */
    void checkRename(TableId table, Delivery delivery) {
        if (emptied != null && emptied.overtook(delivery)) {
            throw outOfOrder(table);
        }
    }

    void sawRedefinition(Delivery delivery) {
        redefined = delivery;
    }

    private static void check(TableId table, Delivery delivery, Map<Integer, Delivery> rows) {
        if (delivery.isOvertakenByAny(rows)) {
            throw outOfOrder(table);
        }
    }

    /** A fold is saved after a drain, so each partition's last row is a drained one. */
    void write(DataOutput out) throws IOException {
        Delivery.write(emptied, out);
        Delivery.write(redefined, out);
        Delivery.write(cascaded, out);
        out.writeLong(statementsBeforeLastRow);
        Delivery.writeAll(latest(), out);
    }

    void read(DataInput in) throws IOException {
        emptied = Delivery.read(in);
        redefined = Delivery.read(in);
        cascaded = Delivery.read(in);
        statementsBeforeLastRow = in.readLong();
        Delivery.readAll(in, latest);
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
