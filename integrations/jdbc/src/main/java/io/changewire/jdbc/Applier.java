package io.changewire.jdbc;

import io.changewire.ChangeEvent;
import io.changewire.Column;
import io.changewire.EventSerializer;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.internal.cell.CellRow;
import io.changewire.jdbc.Ledger.Partition;
import io.changewire.jdbc.Ledger.Place;
import io.changewire.jdbc.Ledger.Unfinished;
import io.changewire.tables.Fold;
import io.changewire.tables.Step;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a job's events through the fold to the target, and knows how far each partition has come. */
final class Applier {
    /** The fold's number for a file, or for events that come without an offset. */
    private static final int NO_PARTITION = -1;

    private static final long MOST_BATCH_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    private final Session session;
    private final Ledger ledger;
    private final Targets targets;
    private final Gaps gaps;
    private final Committer committer;
    private final DdlActions actions;
    private final int batchSize;
    private final Fold fold;
    private final Map<Partition, Place> places;

    private final Map<Partition, Place> moved = new HashMap<>();
    private final List<Step> steps = new ArrayList<>();
    private TableId lastTable = TableId.UNKNOWN;
    private boolean lastNeedsOrder;
    private int events;
    private long bytes;
    private boolean isDue;
    private boolean awaitsInsert;
    private boolean isBroken;

    /** Takes the job up where the target has it. */
    Applier(Session session, SinkOptions options, Consumer<String> notices) {
        this.session = session;
        batchSize = options.batchSize;
        ledger = new Ledger(session.dialect(), options.job);
        targets = new Targets(session, ledger, options);
        Ledger.State state = session.transactAlone("read or create Changewire's own tables", connection -> {
            ledger.install(connection);
            Ledger.State stored = ledger.state(connection);
            if (stored.unfinished() != null
                    || !targets.areAllGone(connection, restore(stored.fold()).tables())) {
                return stored;
            }
            notices.accept("none of the tables of the job " + options.job + " is in the target, so it starts again");
            ledger.reset(connection);
            return ledger.state(connection);
        });
        places = session.transact("read the offsets", ledger::places);
        fold = restore(state.fold());
        gaps = new Gaps(options.acceptsGaps, state.latestMillis(), notices);
        TableMaker maker = new TableMaker(session, targets, gaps, notices);
        committer = new Committer(session, ledger, targets, maker, gaps, state.commit());
        actions = new DdlActions(session.dialect(), targets, maker, options);
        Unfinished ddl = state.unfinished();
        if (ddl != null) {
            addToFold(read(() -> EventSerializer.fromBytes(ddl.event())), ddl.lane());
            journal(fold.drain()).finish(state.commit(), fold.save());
        }
    }

    private static Fold restore(byte @Nullable [] saved) {
        return saved == null ? new Fold() : read(() -> Fold.restore(saved));
    }

    private static <T> T read(Reader<T> reader) {
        try {
            return reader.read();
        } catch (IOException e) {
            throw new JdbcSinkException("Cannot read the job's entry in the table changewire_jobs: " + e.getMessage());
        }
    }

    @FunctionalInterface
    private interface Reader<T> {
        T read() throws IOException;
    }

    @Nullable
    Place place(Partition partition) {
        return places.get(partition);
    }

    /** Whether a batch was lost, so that the fold and the places are ahead of the target. */
    boolean isBroken() {
        return isBroken;
    }

    boolean awaitsInsert() {
        return awaitsInsert;
    }

    void flushSoon() {
        isDue = true;
        if (!awaitsInsert) {
            flush();
        }
    }

    /** Adds those of a message's events that are not applied yet. */
    void add(@Nullable Partition partition, long offset, List<? extends ChangeEvent> message) {
        Place place = partition == null ? null : places.get(partition);
        if (place != null && offset < place.offset()) {
            return;
        }
        boolean startsWithInsert = !message.isEmpty()
                && message.get(0) instanceof RowChange change
                && change.operation() == Operation.INSERT;
        if (isFull() && !message.isEmpty() && !startsWithInsert) {
            flush();
        }
        for (int index = place != null && offset == place.offset() ? place.event() : 0;
                index < message.size();
                index++) {
            move(partition, new Place(offset, index));
            Place after = index + 1 < message.size() ? new Place(offset, index + 1) : new Place(offset + 1, 0);
            add(message.get(index), partition, after);
        }
        move(partition, new Place(offset + 1, 0));
        if (isFull() && !awaitsInsert()) {
            flush();
        }
    }

    private boolean isFull() {
        return isDue || events >= batchSize || bytes >= MOST_BATCH_BYTES;
    }

    private void move(@Nullable Partition partition, Place place) {
        if (partition != null) {
            places.put(partition, place);
            moved.put(partition, place);
        }
    }

    private void add(ChangeEvent event, @Nullable Partition partition, Place after) {
        int lane = partition == null || partition.number() < 0
                ? NO_PARTITION
                : (partition.topic().hashCode() * 8191 + partition.number()) & Integer.MAX_VALUE;
        if (event instanceof RowChange change) {
            addRow(change, lane);
        } else if (event instanceof SchemaChange change && !onlyCreates(change)) {
            follow(change, lane, partition, after);
            return;
        } else if (!(event instanceof Truncate) || targets.mayTruncate(event.table())) {
            addToFold(event, lane);
        }
        events++;
    }

    private void addRow(RowChange change, int lane) {
        TargetTable table = targets.find(change.table());
        if (table != null
                && change.keyColumns().isEmpty()
                && fold.structure(change.table()).isEmpty()) {
            lendKey(table, change.schema());
        }
        // Net changes can break a constraint that the source never did, so such a table's changes keep their order.
        if (lastNeedsOrder
                && !(awaitsInsert
                        && change.operation() == Operation.INSERT
                        && change.table().equals(lastTable))) {
            steps.addAll(fold.drain());
        }
        addToFold(change, lane);
        lastNeedsOrder = table != null && table.needsOrder();
        lastTable = change.table();
        gaps.note(change);
        bytes += CellRow.of(change.row()).weight();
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
            TableStructure structure = new TableStructure(schema.table(), columns, key, false);
            fold.seed(structure);
            steps.add(new Step.Restructure(new TableChange.CreateTable(structure), null, structure));
        }
    }

    private void addToFold(ChangeEvent event, int lane) {
        if (lane == NO_PARTITION) {
            fold.add(event);
        } else {
            fold.add(event, lane);
        }
        // MySQL, whose tables have no schema name, logs the whole row of a change of key.
        awaitsInsert = fold.awaitsInsert() && !event.table().schema().isEmpty();
    }

    /** Whether DDL needs no transaction of its own, which would be slow for thousands of tables. */
    private boolean onlyCreates(SchemaChange ddl) {
        List<TableChange> changes = TableChange.of(ddl);
        return !changes.isEmpty()
                && changes.stream()
                        .allMatch(change -> change instanceof TableChange.CreateTable
                                && fold.structure(change.table()).isEmpty());
    }

    private void follow(SchemaChange ddl, int lane, @Nullable Partition partition, Place after) {
        flush();
        byte[] before = fold.save();
        addToFold(ddl, lane);
        DdlJournal journal = journal(fold.drain());
        if (journal.isEmpty()) {
            return;
        }
        isBroken = true;
        Map<Partition, Place> unmoved = partition == null ? Map.of() : Map.of(partition, places.get(partition));
        committer.commit(
                List.of(),
                partition == null ? Map.of() : Map.of(partition, after),
                before,
                new Unfinished(EventSerializer.toBytes(ddl), lane, -1, ""));
        try {
            journal.finish(committer.lastCommit(), fold.save());
        } catch (RuntimeException e) {
            // The next run reads the DDL again, so that the user can exclude its table.
            if (!session.hasGivenUp() && journal.isUntouched()) {
                committer.commit(List.of(), unmoved, before, null);
            }
            throw e;
        }
        isBroken = false;
    }

    private DdlJournal journal(List<Step> changes) {
        return new DdlJournal(session, ledger, targets, actions.of(changes));
    }

    void flush() {
        steps.addAll(fold.drain());
        if (!steps.isEmpty() || !moved.isEmpty()) {
            isBroken = true;
            boolean restructures = steps.stream().anyMatch(Step.Restructure.class::isInstance);
            committer.commit(steps, moved, restructures ? fold.save() : null, null);
            isBroken = false;
        }
        steps.clear();
        moved.clear();
        events = 0;
        bytes = 0;
        isDue = false;
        awaitsInsert = false;
    }
}
