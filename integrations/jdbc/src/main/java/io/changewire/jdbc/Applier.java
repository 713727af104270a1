package io.changewire.jdbc;

import io.changewire.ChangeEvent;
import io.changewire.Column;
import io.changewire.EventSerializer;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Truncate;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.CellSchema;
import io.changewire.jdbc.Ledger.Bookmark;
import io.changewire.jdbc.Ledger.Partition;
import io.changewire.jdbc.Ledger.UnfinishedDdl;
import io.changewire.tables.Fold;
import io.changewire.tables.Step;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a job's events through the fold to the target, and knows how far each partition has come. */
final class Applier {
    private static final long MOST_BATCH_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    private final Session session;
    private final Ledger ledger;
    private final Targets targets;
    private final Gaps gaps;
    private final Committer committer;
    private final DdlActions actions;
    private final int batchSize;
    private final SavedState saved;
    private final Fold fold;
    private final UntypedValues untyped;
    private final Map<Partition, Bookmark> bookmarks;

    private final Batch batch;
    private final Map<Partition, Bookmark> moved = new HashMap<>();
    private int events;
    private long bytes;
    private boolean isDue;
    private boolean isBroken;

    /** Takes the job up where the target has it. */
    Applier(Session session, SinkOptions options, Consumer<String> notices) {
        this.session = session;
        batchSize = options.batchSize;
        ledger = new Ledger(session.dialect(), options.job);
        targets = new Targets(session, ledger, options);
        Ledger.State state = session.transactAlone("read or create Changewire's own tables", connection -> {
            ledger.install(connection);
            return ledger.state(connection);
        });
        saved = session.transactAlone("read the job's entry", connection -> {
            SavedState stored = new SavedState(ledger.parts(connection));
            if (state.unfinished() != null || !targets.areAllGone(connection, stored.fold.tables())) {
                return stored;
            }
            notices.accept("none of the tables of the job " + options.job + " is in the target, so it starts again");
            ledger.reset(connection);
            return new SavedState(Map.of());
        });
        bookmarks = session.transact("read the offsets", ledger::bookmarks);
        fold = saved.fold;
        batch = new Batch(fold.onCascade(options.onCascade));
        untyped = new UntypedValues(options.acceptsUntyped);
        long latestMillis = fold.tables().isEmpty() ? 0 : state.latestMillis();
        gaps = new Gaps(options.acceptsGaps, latestMillis, saved.nulls, notices);
        TableMaker maker = new TableMaker(session.dialect(), targets, options.acceptsGaps);
        BatchPreparer preparer = new BatchPreparer(session, targets, maker, gaps, fold, notices);
        committer = new Committer(session, ledger, targets, preparer, gaps, state.commit());
        actions = new DdlActions(session.dialect(), targets, maker, options);
        UnfinishedDdl ddl = state.unfinished();
        if (ddl != null) {
            try {
                batch.add(EventSerializer.fromBytes(ddl.event()), ddl.lane(), false);
            } catch (IOException e) {
                throw Ledger.unreadable(e);
            }
            journal(batch.drain()).finish(state.commit(), saved.changes());
        }
    }

    @Nullable
    Bookmark bookmark(Partition partition) {
        return bookmarks.get(partition);
    }

    Set<Partition> partitions() {
        return bookmarks.keySet();
    }

    /** Whether a batch was lost, so that the fold and the bookmarks are ahead of the target. */
    boolean isBroken() {
        return isBroken;
    }

    boolean awaitsInsert() {
        return batch.awaitsInsert();
    }

    void flushSoon() {
        isDue = true;
        if (!awaitsInsert()) {
            flush();
        }
    }

    /** Adds those of a message's events that are not applied yet. */
    void add(@Nullable Partition partition, long offset, List<? extends ChangeEvent> message) {
        Bookmark bookmark = partition == null ? null : bookmarks.get(partition);
        if (bookmark != null && offset < bookmark.offset()) {
            return;
        }
        boolean startsWithInsert = !message.isEmpty()
                && message.get(0) instanceof RowChange change
                && change.operation() == Operation.INSERT;
        if (isFull() && !message.isEmpty() && !startsWithInsert) {
            flush();
        }
        for (int index = bookmark != null && offset == bookmark.offset() ? bookmark.event() : 0;
                index < message.size();
                index++) {
            move(partition, new Bookmark(offset, index));
            Bookmark after = index + 1 < message.size() ? new Bookmark(offset, index + 1) : new Bookmark(offset + 1, 0);
            add(message.get(index), partition, after);
        }
        move(partition, new Bookmark(offset + 1, 0));
        if (isFull() && !awaitsInsert()) {
            flush();
        }
    }

    private boolean isFull() {
        return isDue || events >= batchSize || bytes >= MOST_BATCH_BYTES;
    }

    private void move(@Nullable Partition partition, Bookmark bookmark) {
        if (partition != null) {
            bookmarks.put(partition, bookmark);
            moved.put(partition, bookmark);
        }
    }

    private void add(ChangeEvent event, @Nullable Partition partition, Bookmark after) {
        int lane = partition == null || partition.number() < 0
                ? Batch.NO_LANE
                : (partition.topic().hashCode() * 8191 + partition.number()) & Integer.MAX_VALUE;
        if (event instanceof RowChange change) {
            addRow(change, lane);
        } else if (event instanceof SchemaChange change && !onlyCreates(change)) {
            follow(change, lane, partition, after);
            return;
        } else if (!(event instanceof Truncate) || targets.mayTruncate(event.table())) {
            batch.add(event, lane, false);
        }
        events++;
    }

    private void addRow(RowChange change, int lane) {
        if (!change.schema().equals(gaps.lastSchema(change.table()))) {
            meetSchema(change);
        }
        untyped.checkValues(change);
        TargetTable table = targets.find(change.table());
        batch.add(change, lane, table != null && table.needsOrder());
        gaps.note(change);
        bytes += CellRow.of(change.row()).weight();
    }

    /** Prepares for a change whose schema is not that of its table's last. */
    private void meetSchema(RowChange change) {
        RowSchema schema = change.schema();
        TableStructure known = fold.structure(change.table()).orElse(null);
        TargetTable table = targets.find(change.table());
        untyped.checkSchema(change, known, table);
        if (known == null && table != null && change.keyColumns().isEmpty()) {
            lendKey(table, schema);
        } else if (known != null && !known.declared()) {
            Set<String> added = new HashSet<>();
            schema.columns().forEach(column -> added.add(column.name()));
            known.columns().forEach(column -> added.remove(column.name()));
            if (!added.isEmpty()) {
                // Whether a new column needs values depends on the rows that the target has by then.
                flush();
            }
            // Only the first schema that has a column can still show the default with which it was added.
            added.stream()
                    .filter(CellSchema.of(schema).nullByDefault()::contains)
                    .forEach(name -> saved.nulls.add(change.table(), name));
            // The fold tells a dropped column from a renamed one by the columns of the last row.
            saved.noteChanged(change.table());
        }
    }

    /** Gives a table whose messages do not tell its key the one that it has in the target. */
    private void lendKey(TargetTable table, RowSchema schema) {
        List<String> key = schema.columns().stream()
                .map(Column::name)
                .filter(name -> table.key().contains(table.spell(name)))
                .toList();
        if (!key.isEmpty() && key.size() == table.key().size()) {
            List<TableColumn> columns = schema.columns().stream()
                    .map(column -> TableColumn.of(column.name(), column.type()))
                    .toList();
            batch.seed(new TableStructure(schema.table(), columns, key, false));
        }
    }

    /** Whether DDL needs no transaction of its own, which would be slow for thousands of tables. */
    private boolean onlyCreates(SchemaChange ddl) {
        List<TableChange> changes = ddl.type() == SchemaChange.Type.CREATE ? TableChange.of(ddl) : List.of();
        return !changes.isEmpty()
                && changes.stream()
                        .allMatch(change -> change instanceof TableChange.CreateTable
                                && fold.structure(change.table()).isEmpty());
    }

    private void follow(SchemaChange ddl, int lane, @Nullable Partition partition, Bookmark after) {
        flush();
        batch.add(ddl, lane, false);
        List<Step> changes = batch.drain();
        if (changes.isEmpty()) {
            return;
        }
        isBroken = true;
        DdlJournal journal = journal(changes);
        Map<Partition, Bookmark> unmoved = partition == null ? Map.of() : Map.of(partition, bookmarks.get(partition));
        committer.commitDdl(
                partition == null ? Map.of() : Map.of(partition, after),
                new UnfinishedDdl(EventSerializer.toBytes(ddl), lane, -1, ""));
        try {
            journal.finish(committer.lastCommit(), saved.changes());
        } catch (RuntimeException e) {
            // The next run reads the DDL again, so that the user can exclude its table.
            if (!session.hasGivenUp() && journal.isUntouched()) {
                committer.commitDdl(unmoved, null);
            }
            throw e;
        }
        isBroken = false;
    }

    private DdlJournal journal(List<Step> changes) {
        return new DdlJournal(session, ledger, targets, actions.of(changes));
    }

    void flush() {
        List<Step> steps = batch.drain();
        Map<Integer, byte[]> parts = saved.changes();
        if (!steps.isEmpty() || !moved.isEmpty() || !parts.isEmpty()) {
            isBroken = true;
            committer.commit(steps, moved, parts);
            isBroken = false;
        }
        moved.clear();
        events = 0;
        bytes = 0;
        isDue = false;
    }
}
