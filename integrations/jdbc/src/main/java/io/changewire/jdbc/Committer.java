package io.changewire.jdbc;

import io.changewire.TableId;
import io.changewire.jdbc.Ledger.Partition;
import io.changewire.jdbc.Ledger.Place;
import io.changewire.jdbc.Ledger.Unfinished;
import io.changewire.tables.Step;
import io.changewire.tables.TableChange;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Writes a batch's rows and the ledger's entries in one transaction, exactly once. */
final class Committer {
    private final Session session;
    private final Ledger ledger;
    private final Targets targets;
    private final TableMaker maker;
    private final Gaps gaps;
    private long lastCommit;
    private String job = "";

    Committer(Session session, Ledger ledger, Targets targets, TableMaker maker, Gaps gaps, long lastCommit) {
        this.session = session;
        this.ledger = ledger;
        this.targets = targets;
        this.maker = maker;
        this.gaps = gaps;
        this.lastCommit = lastCommit;
    }

    long lastCommit() {
        return lastCommit;
    }

    /**
     * Commits the steps, after which each partition is at its place.
     *
     * @param fold the fold after the steps; null if it is as it was stored
     * @param ddl DDL that is to be followed next, or null
     */
    void commit(List<Step> steps, Map<Partition, Place> places, byte @Nullable [] fold, @Nullable Unfinished ddl) {
        maker.prepare(steps);
        Map<TableId, @Nullable TargetTable> tables = new HashMap<>();
        steps.forEach(step -> tables.put(step.table(), targets.find(step.table())));
        long next = ThreadLocalRandom.current().nextLong();
        session.transact(() -> job, connection -> {
            job = "store the offsets";
            if (ledger.begin(connection, lastCommit, next, gaps.latestMillis())) {
                for (Map.Entry<Partition, Place> place : places.entrySet()) {
                    ledger.store(connection, place.getKey(), place.getValue());
                }
                if (fold != null) {
                    ledger.storeFold(connection, fold);
                    ledger.store(connection, ddl);
                }
                for (Step step : steps) {
                    write(connection, step, tables.get(step.table()));
                }
            }
            job = "commit";
            return true;
        });
        lastCommit = next;
        gaps.committed();
    }

    private void write(Connection connection, Step step, @Nullable TargetTable table) throws SQLException {
        if (table == null) {
            return;
        }
        job = "write the table " + table.name();
        if (step instanceof Step.Rows rows) {
            new RowWriter(connection, session.dialect(), table, rows.structure(), gaps).write(rows.changes());
        } else if (((Step.Restructure) step).change() instanceof TableChange.TruncateTable) {
            RowWriter.clear(session.dialect(), table).run(connection);
        }
    }
}
