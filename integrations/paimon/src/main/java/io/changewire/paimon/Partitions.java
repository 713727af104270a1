package io.changewire.paimon;

import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.sql.TargetNames;
import io.changewire.tables.FoldException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * What has come through each partition, in any subtask of the job. Paimon gives a format no shuffle, so no subtask can
 * order its changes against another's.
 */
final class Partitions {
    static final Option<Boolean> IGNORE_KEY_ORDER = Option.flag(
                    "ignore-key-order",
                    "Whether to go on after an update of a key, in a table that comes through several partitions. That"
                            + " is right only if the old key and the new key share a partition.")
            .withDefault("false");

    private static final String MOVES = "updates of keys";

    private final Facts facts;
    private final Map<TableId, String> subjects = new HashMap<>();

    Partitions(Facts facts) {
        this.facts = facts;
    }

    void sawDdl(TableId table, int partition) {
        facts.add(ddlOf(table), Integer.toString(partition));
    }

    /** Whether DDL of a table's database has come through another partition than this. */
    boolean hasDdlBeside(TableId table, int partition) {
        return !Set.of(Integer.toString(partition)).containsAll(facts.of(ddlOf(table)));
    }

    private static String ddlOf(TableId table) {
        return "DDL of " + table.database();
    }

    /** Stops once a table has had both an update of a key and rows in two partitions. */
    void checkRow(TableId table, int partition, boolean changesKey) {
        String subject = subjects.computeIfAbsent(table, unused -> "rows of " + TargetNames.source(table));
        boolean isNewPartition = facts.add(subject, Integer.toString(partition));
        boolean isFirstMove = changesKey && facts.add(subject, MOVES);
        Set<String> all = isNewPartition || isFirstMove ? facts.of(subject) : Set.of();
        // The facts other than MOVES are partitions.
        if (all.contains(MOVES) && all.size() > 2) {
            throw new FoldException(
                    table,
                    "it has an update of a key, and its rows come through several partitions, which Paimon's subtasks"
                            + " can write out of order",
                    "restore the job with parallelism 1, or have the producer partition by table; if the old key and"
                            + " the new key always share a partition, set " + IGNORE_KEY_ORDER.key() + "=true");
        }
    }
}
