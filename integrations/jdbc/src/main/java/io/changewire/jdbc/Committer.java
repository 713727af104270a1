package io.changewire.jdbc;

import io.changewire.TableId;
import io.changewire.jdbc.Ledger.Bookmark;
import io.changewire.jdbc.Ledger.Partition;
import io.changewire.jdbc.Ledger.UnfinishedDdl;
import io.changewire.tables.Cascade;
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
    private final BatchPreparer preparer;
    private final Gaps gaps;
    private long lastCommit;
    /** What the transaction is doing, for an error. */
    private String activity = "";

    Committer(Session session, Ledger ledger, Targets targets, BatchPreparer preparer, Gaps gaps, long lastCommit) {
        this.session = session;
        this.ledger = ledger;
        this.targets = targets;
        this.preparer = preparer;
        this.gaps = gaps;
        this.lastCommit = lastCommit;
    }

    long lastCommit() {
        return lastCommit;
    }

    /** Commits the steps, after which each partition is at its bookmark, and these parts of the job's state have changed. */
    void commit(List<Step> steps, Map<Partition, Bookmark> bookmarks, Map<Integer, byte[]> parts) {
        preparer.prepare(steps);
        Map<TableId, TargetTable> tables = new HashMap<>();
        for (Step step : steps) {
            tables.computeIfAbsent(step.table(), targets::find);
            if (step instanceof Cascade cascade) {
                cascade.children().forEach(child -> tables.computeIfAbsent(child, targets::find));
            }
        }
        commit(bookmarks, connection -> {
            ledger.storeParts(connection, parts);
            gaps.nulls.check(connection, session.dialect(), tables, gaps);
            write(connection, steps, tables);
        });
    }

    /** Commits the DDL that is to be followed next, or that none is. */
    void commitDdl(Map<Partition, Bookmark> bookmarks, @Nullable UnfinishedDdl ddl) {
        commit(bookmarks, connection -> ledger.store(connection, ddl));
    }

    private void commit(Map<Partition, Bookmark> bookmarks, Session.Task work) {
        long next = ThreadLocalRandom.current().nextLong();
        session.transact(() -> activity, connection -> {
            activity = "store the offsets";
            if (ledger.begin(connection, lastCommit, next, gaps.latestMillis())) {
                ledger.storeBookmarks(connection, bookmarks);
                work.run(connection);
            }
            activity = "commit";
            return true;
        });
        lastCommit = next;
        gaps.committed();
    }

    private void write(Connection connection, List<Step> steps, Map<TableId, TargetTable> tables) throws SQLException {
        Dialect dialect = session.dialect();
        CascadeWriter cascades = new CascadeWriter(connection, dialect, tables);
        // A table whose changes keep their order has a step for each.
        Map<TableId, RowWriter> writers = new HashMap<>();
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            TargetTable table = tables.get(step.table());
            if (step instanceof Cascade cascade) {
                activity = "follow the foreign keys to " + step.table();
                Step next = index + 1 < steps.size() ? steps.get(index + 1) : step;
                cascades.write(
                        cascade, next instanceof Step.Rows && next.table().equals(step.table()));
            } else if (table != null) {
                activity = "write the table " + table.name();
                if (step instanceof Step.Rows rows) {
                    writers.computeIfAbsent(
                                    step.table(),
                                    unused -> new RowWriter(connection, dialect, table, rows.structure(), gaps))
                            .write(rows.changes());
                    cascades.finishWaiting();
                } else if (((Step.Restructure) step).change() instanceof TableChange.TruncateTable) {
                    dialect.clear(table).run(connection);
                } else {
                    writers.remove(step.table());
                }
            }
        }
        if (!gaps.accepts) {
            cascades.checkNoChildWasMissed();
        }
    }
}
