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
import io.changewire.internal.table.LogOrder;
import io.changewire.internal.table.NamedTables;
import io.changewire.tables.Step.Restructure;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.TruncateTable;
import io.changewire.tables.TableChange.Unknown;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one fold, behind both {@link Fold} and {@link LatestState}. It hands each event to its table. */
final class Tables {
    private static final int MAX_GONE_TABLES = 1 << 10;

    private final Use use;
    private final Map<TableId, Table> tables = new LinkedHashMap<>();
    private final DdlJournal journal = new DdlJournal();
    private final SeenRows seenRows = new SeenRows();
    private final Map<KeyOrder.TableKey, Stamp> goneKeys = new Recent<>(KeyOrder.CAPACITY);

    /** The statements that dropped or renamed tables, whose rows can still be on their way through other partitions. */
    private final Map<TableId, Gone> goneTables = new Recent<>(MAX_GONE_TABLES);

    private List<Step> steps = new ArrayList<>();
    private @Nullable ChangeEvent lastEvent;

    // A streaming sink drains after each event, which must not cost a visit to every table.
    private @Nullable Table lastWritten;
    private boolean wroteSeveral;

    Tables(Use use) {
        this.use = use;
    }

    void seed(TableStructure structure) {
        seed(structure, new TableHistory(0, false));
    }

    Table seed(TableStructure structure, TableHistory history) {
        if (tables.containsKey(structure.table())) {
            throw new IllegalStateException(Messages.printable("The fold knows " + structure.table() + " already"));
        }
        Table table = new Table(structure, history, this);
        tables.put(structure.table(), table);
        return table;
    }

    void add(ChangeEvent event, int partition) {
        Stamp stamp = new Stamp(event.source(), partition);
        if (event instanceof RowChange change) {
            addRow(change, stamp);
        } else if (event instanceof Truncate) {
            TableId table = TableNames.find(event.table(), event.table(), tables);
            TableChange change = table.name().isEmpty()
                    ? new Unknown(table, "it is a TRUNCATE that names no table")
                    : new TruncateTable(table);
            apply(Catalog.resolve(List.of(Clause.of(change)), tables), stamp, true);
        } else if (event instanceof SchemaChange change) {
            seenRows.endRun(partition);
            addDdl(change, stamp);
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

    private void addRow(RowChange change, Stamp stamp) {
        TableId id = change.table();
        Gone gone = goneTables.isEmpty() ? null : goneTables.get(id);
        if (gone != null && gone.stamp.overtook(stamp)) {
            if (gone.keptRows) {
                throw PartitionOrder.outOfOrder(id);
            }
            return;
        }
        Table table = tables.get(id);
        if (table != null) {
            addRow(table, change, stamp);
        } else if (gone != null && gone.keptRows && LogOrder.compare(gone.stamp.source(), stamp.source()) > 0) {
            throw new FoldException(id, "a row arrived from before the table was renamed", Alterations.REPLAY_CURE);
        } else {
            addFirstRow(change, stamp);
        }
        journal.sawRow(stamp);
    }

    private void addRow(Table table, RowChange change, Stamp stamp) {
        if (table.order().admit(change.table(), stamp, journal.number())) {
            if (!table.fits(change.schema())) {
                derive(Derivation.changes(table.structure(), change, table.history()), stamp);
            }
            noteWritten(table);
            table.add(change, stamp);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A table is one object.
    private void noteWritten(Table table) {
        wroteSeveral |= lastWritten != null && lastWritten != table;
        lastWritten = table;
    }

    private void addFirstRow(RowChange change, Stamp stamp) {
        TableId id = change.table();
        boolean mayBeFolded =
                id.equals(TableNames.lowerCase(id)) && !id.database().isEmpty();
        TableId declared = mayBeFolded ? TableNames.find(id, id, tables) : id;
        boolean isNew = declared.equals(id);
        int earlierSteps = steps.size();
        derive(
                List.of(Clause.of(
                        isNew ? new CreateTable(Derivation.structure(change)) : new RenameTable(declared, id))),
                stamp);
        try {
            addRow(requireNonNull(tables.get(id)), change, stamp);
        } catch (FoldException e) {
            // A row that cannot be followed must not leave a sink with a table of its few columns.
            if (isNew) {
                tables.remove(id);
                steps.subList(earlierSteps, steps.size()).clear();
            }
            throw e;
        }
    }

    private void derive(List<Clause> clauses, Stamp stamp) {
        apply(Catalog.resolve(clauses, tables), stamp, false);
    }

    private void addDdl(SchemaChange event, Stamp stamp) {
        List<Clause> clauses = DdlReader.read(event, this::structure).stream()
                .map(clause -> TableNames.resolve(clause, event, tables))
                // The rows of a new table tell its columns.
                .filter(clause -> !(event.type() == SchemaChange.Type.CREATE
                        && clause.change() instanceof Unknown
                        && !tables.containsKey(clause.change().table())
                        && !DdlReader.mayChangeRows(event)))
                .toList();
        List<Restructure> resolved = Catalog.resolve(journal.screen(event, stamp, clauses, tables), tables);
        apply(resolved, stamp, true);
        if (!resolved.isEmpty() && !(resolved.get(0).change() instanceof TruncateTable)) {
            journal.applied(event);
        }
    }

    /** Applies a statement's steps, or those derived from a row, which have no place of their own in the log. */
    private void apply(List<Restructure> resolved, Stamp stamp, boolean isStatement) {
        for (Restructure step : resolved) {
            Table table = tables.get(step.table());
            if (table != null && isStatement) {
                if (step.change() instanceof TruncateTable) {
                    if (table.hasSeenTruncate(stamp)) {
                        return;
                    }
                    table.order().checkTruncate(table.structure(), stamp);
                } else if (redefinesRows(step)) {
                    table.order().checkRedefinition(step.table(), stamp);
                }
            }
        }
        for (Restructure step : resolved) {
            apply(step, stamp, isStatement);
            emit(step);
        }
    }

    private void apply(Restructure step, Stamp stamp, boolean isStatement) {
        TableStructure after = step.after();
        TableChange change = step.change();
        Table table = tables.get(step.table());
        if (isStatement
                && (change instanceof DropTable
                        || change instanceof RenameTable
                        || (change instanceof TruncateTable && table == null))) {
            goneTables.put(step.table(), new Gone(stamp, change instanceof RenameTable));
        }
        if (table == null) {
            if (after != null) {
                seed(after, new TableHistory(journal.number(), isStatement));
            }
        } else if (after == null) {
            table.endStep();
            tables.remove(step.table());
        } else if (change instanceof TruncateTable) {
            table.truncate(stamp);
        } else {
            table.restructure(change, after);
            if (change instanceof RenameTable) {
                tables.remove(step.table());
                tables.put(after.table(), table);
            } else if (isStatement && redefinesRows(step)) {
                table.order().sawRedefinition(stamp);
            }
        }
    }

    /** Whether a row means something else before this step than after it. */
    private static boolean redefinesRows(Restructure step) {
        TableStructure before = step.before();
        if (step.change() instanceof ModifyColumn modify && before != null) {
            return !modify.column()
                    .holdsAllOf(
                            before.columns().get(before.indexOf(modify.column().name())));
        }
        return !(step.change() instanceof AddColumn);
    }

    void emit(Step step) {
        if (use == Use.BATCHES) {
            steps.add(step);
        }
    }

    boolean awaitsInsert() {
        return lastEvent instanceof RowChange change
                && change.operation() == Operation.DELETE
                && change.source().extras().containsKey("connector");
    }

    List<Step> drain() {
        if (wroteSeveral) {
            tables.values().forEach(Table::endStep);
        } else if (lastWritten != null) {
            lastWritten.endStep();
        }
        lastWritten = null;
        wroteSeveral = false;
        List<Step> drained = steps;
        steps = new ArrayList<>();
        return drained;
    }

    Use use() {
        return use;
    }

    DdlJournal journal() {
        return journal;
    }

    SeenRows.OfTable newSeenRows() {
        return seenRows.new OfTable();
    }

    KeyOrder newKeyOrder() {
        return new KeyOrder(goneKeys);
    }

    Collection<Table> all() {
        return tables.values();
    }

    List<TableStructure> structures() {
        return tables.values().stream().map(Table::structure).toList();
    }

    Optional<TableStructure> structure(TableId id) {
        return Optional.ofNullable(tables.get(id)).map(Table::structure);
    }

    List<RowImage> rows(TableId id) {
        Table table = tables.get(id);
        return table == null ? new ArrayList<>() : table.liveRows();
    }

    Map<TableId, Gone> goneTables() {
        return goneTables;
    }

    record Gone(Stamp stamp, boolean keptRows) {}

    /** What the fold is for. */
    enum Use {
        /** A sink has the rows from before the batch, so a delete leaves a mark and steps are handed on. */
        BATCHES,
        /** The fold has all rows itself. */
        STATE
    }
}
