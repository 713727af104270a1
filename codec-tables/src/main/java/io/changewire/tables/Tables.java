package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.SchemaChange;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.internal.error.Messages;
import io.changewire.internal.table.NamedTables;
import io.changewire.tables.Step.Restructure;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.TruncateTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one fold, behind both {@link Fold} and {@link LatestState}. It hands each event to its table. */
final class Tables {
    private final Use use;
    private final Map<TableId, Table> tables = new LinkedHashMap<>();
    private List<Step> steps = new ArrayList<>();
    private @Nullable ChangeEvent lastEvent;

    Tables(Use use) {
        this.use = use;
    }

    Table seed(TableStructure structure) {
        if (tables.containsKey(structure.table())) {
            throw new IllegalStateException(Messages.printable("The fold knows " + structure.table() + " already"));
        }
        Table table = new Table(structure, use, this::emit);
        tables.put(structure.table(), table);
        return table;
    }

    void add(ChangeEvent event, int partition) {
        Stamp stamp = new Stamp(event.source(), partition);
        if (event instanceof RowChange change) {
            addRow(change, stamp);
        } else if (event instanceof Truncate) {
            apply(List.of(Clause.of(new TruncateTable(event.table()))), stamp);
        } else if (event instanceof SchemaChange change) {
            addDdl(change, stamp);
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
        Table table = tables.get(change.table());
        if (table == null) {
            apply(List.of(Clause.of(new CreateTable(Derivation.structure(change)))), stamp);
            table = requireNonNull(tables.get(change.table()));
        }
        if (table.wasTruncatedAfter(stamp)) {
            return;
        }
        if (!table.fits(change.schema())) {
            apply(Derivation.changes(table.structure(), change, table.lastShape()), stamp);
            table.admit(change.schema());
        }
        table.add(change, stamp);
    }

    private void addDdl(SchemaChange event, Stamp stamp) {
        apply(DdlReader.read(event), stamp);
    }

    private void apply(List<Clause> clauses, Stamp stamp) {
        for (Restructure step : Catalog.resolve(clauses, tables)) {
            TableStructure after = step.after();
            Table table = tables.get(step.table());
            if (table == null) {
                if (after != null) {
                    seed(after);
                }
            } else if (after == null) {
                tables.remove(step.table()).endStep();
            } else if (step.change() instanceof TruncateTable) {
                if (!table.truncate(stamp)) {
                    continue;
                }
            } else {
                table.restructure(step.change(), after);
                if (!after.table().equals(step.table())) {
                    tables.put(after.table(), tables.remove(step.table()));
                }
            }
            emit(step);
        }
    }

    private void emit(Step step) {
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
        tables.values().forEach(Table::endStep);
        List<Step> drained = steps;
        steps = new ArrayList<>();
        return drained;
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

    /** What the fold is for. */
    enum Use {
        /** A sink has the rows from before the batch, so a delete leaves a mark and steps are handed on. */
        BATCHES,
        /** The fold has all rows itself. */
        STATE
    }
}
