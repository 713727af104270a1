package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.SchemaChange;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.internal.error.Messages;
import io.changewire.internal.table.NamedTables;
import io.changewire.internal.table.Producers;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.ddl.Clause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one fold, behind both {@link Fold} and {@link LatestState}. It hands each event on, and gathers the steps. */
final class Tables {
    final KnownTables known = new KnownTables();

    final Use use;
    final SeenStatements seenStatements = new SeenStatements();
    final SeenRows seenRows = new SeenRows(this::noteUnsaved);
    final CanalRestarts restarts = new CanalRestarts();
    final KeyOrder.Memory goneKeys = new KeyOrder.Memory();
    final SharedKeys.Memory sharedKeys = new SharedKeys.Memory();
    final GoneTables goneTables = new GoneTables();
    final ForeignKeys foreignKeys = new ForeignKeys(known, this::noteUnsaved);
    final CascadeFollower cascades;
    final CascadeOrder cascadeOrder = new CascadeOrder(this);
    final Rollbacks rollbacks = new Rollbacks(this);

    /** See {@link Fold#unsavedTables}. */
    final Set<TableId> unsaved = new HashSet<>();

    private final Restructurer restructurer = new Restructurer(this);

    // A streaming sink drains after each event, which must not cost a visit to every table.
    private final List<Table> written = new ArrayList<>();
    private List<Step> steps = new ArrayList<>();
    private @Nullable ChangeEvent lastEvent;

    Tables(Use use) {
        this.use = use;
        cascades = new CascadeFollower(this);
    }

    void seed(TableStructure structure) {
        cascades.sawRestructure();
        seed(structure, new TableHistory(0, false, null));
        foreignKeys.sawTable(structure.table());
        noteUnsaved(structure.table());
    }

    void noteUnsaved(TableId table) {
        if (use == Use.BATCHES) {
            unsaved.add(table);
        }
    }

    Table seed(TableStructure structure, TableHistory history) {
        if (known.has(structure.table())) {
            throw new IllegalStateException(Messages.printable("The fold knows " + structure.table() + " already"));
        }
        Table table = new Table(structure, history, this);
        known.add(table);
        return table;
    }

    void add(ChangeEvent event, int partition) {
        Delivery delivery = new Delivery(event.source(), partition);
        rollbacks.check(event, delivery);

        if (event instanceof RowChange change) {
            addRow(change, delivery);
        } else if (event instanceof Truncate) {
            restructurer.truncate(event.table(), delivery);
        } else if (event instanceof SchemaChange change) {
            seenRows.endRun(partition);
            restructurer.addDdl(change, delivery);
        } else if (event instanceof TransactionMark) {
            seenRows.endRun(partition);
        } else if (event instanceof Statement statement
                && statement.rowsMissing()
                && NamedTables.ofHousekeeping(statement).isEmpty()) {
            // Through triggers, views and routines it can change tables that it does not name.
            throw new FoldException(
                    event.table(),
                    "a statement was logged without its rows",
                    "set the database's binlog_format to ROW, and start again from a new snapshot");
        }
        lastEvent = event;
    }

    private void addRow(RowChange change, Delivery delivery) {
        if (goneTables.admits(change.table(), delivery, known)) {
            Table table = known.get(change.table());
            if (table != null) {
                addRow(table, change, delivery);
            } else {
                addFirstRow(change, delivery);
            }
            seenStatements.sawRow(delivery);
        }
    }

    private void addRow(Table table, RowChange change, Delivery delivery) {
        if (table.order.admit(change.table(), delivery, seenStatements.number(), table.skipsReplays())) {
            if (!table.fits(change.schema())) {
                restructurer.derive(Derivation.changes(table.structure(), change, table.history), delivery);
            }
            if (!table.history.hasRows()) {
                noteUnsaved(change.table());
            }
            if (table.isLinked() && cascades.areFollowed()) {
                cascades.add(table, change, delivery);
            } else if (!table.isReplay(change, delivery)) {
                cascadeOrder.admit(change, delivery);
                table.add(change, delivery, false);
            }
        }
    }

    void noteWritten(Table table) {
        if (!table.isWritten && use == Use.BATCHES) {
            table.isWritten = true;
            written.add(table);
        }
    }

    private void addFirstRow(RowChange change, Delivery delivery) {
        TableId id = change.table();
        boolean mayBeFolded =
                id.equals(KnownTables.lowerCase(id)) && !id.database().isEmpty();
        TableId declared = mayBeFolded ? known.find(id, id) : id;
        boolean isNew = declared.equals(id);
        int earlierSteps = steps.size();
        TableChange first = isNew ? new CreateTable(Derivation.structure(change)) : new RenameTable(declared, id);
        restructurer.derive(List.of(Clause.of(first)), delivery);
        try {
            addRow(requireNonNull(known.get(id)), change, delivery);
        } catch (FoldException e) {
            // A row that cannot be followed must not leave a sink with a table of its few columns.
            if (isNew) {
                known.remove(id);
                steps.subList(earlierSteps, steps.size()).clear();
            }
            throw e;
        }
    }

    void emit(Step step) {
        if (use == Use.BATCHES) {
            steps.add(step);
        }
    }

    boolean awaitsInsert() {
        return (lastEvent instanceof RowChange change
                        && change.operation() == Operation.DELETE
                        && Producers.isFromDebezium(change))
                || cascades.awaitsInsertAfter(lastEvent);
    }

    /** Hands the net changes of all tables on as steps. */
    void endSteps() {
        written.sort(Comparator.comparingLong(table -> table.rank));
        for (Table table : written) {
            table.isWritten = false;
            table.endStep();
        }
        written.clear();
    }

    List<Step> drain() {
        cascades.settle();
        endSteps();
        List<Step> drained = steps;
        steps = new ArrayList<>();
        return drained;
    }

    List<RowImage> rows(TableId id) {
        cascades.settle();
        Table table = known.get(id);
        return table == null ? new ArrayList<>() : table.liveRows();
    }

    /** What the fold is for. */
    enum Use {
        /** A sink has the rows from before the batch, so a delete leaves a mark and steps are handed on. */
        BATCHES,
        /** The fold has all rows itself. */
        STATE
    }
}
