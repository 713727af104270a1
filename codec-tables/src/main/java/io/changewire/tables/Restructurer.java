package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.tables.Step.Restructure;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.TruncateTable;
import io.changewire.tables.TableChange.Unknown;
import io.changewire.tables.ddl.Clause;
import io.changewire.tables.ddl.DdlReader;
import io.changewire.tables.ddl.ForeignKeyEdits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies changes of structure to a fold's tables: DDL, a TRUNCATE, and those that rows show. */
final class Restructurer {
    private final Tables fold;
    private final KnownTables tables;

    Restructurer(Tables fold) {
        this.fold = fold;
        tables = fold.known;
    }

    void addDdl(SchemaChange event, Delivery delivery) {
        List<Clause> clauses = DdlClauses.of(event, tables::structure).stream()
                .map(clause -> tables.resolve(clause, event.table()))
                // The rows of a new table tell its columns.
                .filter(clause -> !(event.type() == SchemaChange.Type.CREATE
                        && clause.change() instanceof Unknown
                        && !tables.has(clause.change().table())
                        && !DdlReader.mayChangeRows(event)))
                .toList();
        ForeignKeyEdits edits = ForeignKeyEdits.of(event);
        TableId child =
                edits == null ? null : edits.creates() ? edits.table() : tables.find(edits.table(), event.table());
        // Null unless the statement is a replay.
        List<Clause> instead = fold.seenStatements.screen(event, delivery, clauses, child, tables);
        List<Restructure> resolved = ClauseResolver.resolve(instead == null ? clauses : instead, tables);
        if (!admits(resolved, delivery)) {
            return;
        }
        boolean editsKeys = edits != null && instead == null && !(edits.ifNotExists() && tables.has(edits.table()));
        if (editsKeys) {
            requireNonNull(child);
            fold.cascades.checkReadsParents(requireNonNull(edits), event.source());
            if (!fold.seenStatements.knows(event)) {
                for (ForeignKey key : fold.foreignKeys.editedBy(edits, child)) {
                    fold.cascadeOrder.admit(key, edits.creates(), delivery);
                }
            }
            fold.cascades.sawRestructure();
            fold.foreignKeys.apply(edits, child, clauses, resolved, () -> apply(resolved, delivery, true));
        } else {
            fold.foreignKeys.keepGhostsKeys(clauses, resolved, key -> fold.cascadeOrder.admit(key, false, delivery));
            apply(resolved, delivery, true);
        }
        if (editsKeys || (!resolved.isEmpty() && !(resolved.get(0).change() instanceof TruncateTable))) {
            for (Restructure step : resolved) {
                if (step.change() instanceof CreateTable && fold.seenStatements.knows(event)) {
                    requireNonNull(tables.get(step.table())).history.sawCreatedByReplay();
                }
            }
            fold.seenStatements.applied(event);
        }
    }

    void truncate(TableId written, Delivery delivery) {
        TableId table = tables.find(written, written);
        TableChange change = table.name().isEmpty()
                ? new Unknown(table, "it is a TRUNCATE that names no table")
                : new TruncateTable(table);
        List<Restructure> resolved = ClauseResolver.resolve(List.of(Clause.of(change)), tables);
        if (admits(resolved, delivery)) {
            apply(resolved, delivery, true);
        }
    }

    /** Applies the changes that a row's schema shows. */
    void derive(List<Clause> clauses, Delivery delivery) {
        if (!clauses.isEmpty()) {
            apply(ClauseResolver.resolve(clauses, tables), delivery, false);
        }
    }

    /** False for a TRUNCATE that has had its effect. It throws if a statement comes too late for rows of other partitions. */
    private boolean admits(List<Restructure> resolved, Delivery delivery) {
        for (Restructure step : resolved) {
            Table table = tables.get(step.table());
            if (step.change() instanceof TruncateTable) {
                if (!admitsTruncate(step.table(), table, delivery)) {
                    return false;
                }
                continue;
            }
            if (table != null && redefinesRows(step)) {
                table.order.checkRedefinition(step.table(), delivery);
            }
            if (table != null && step.change() instanceof RenameTable rename) {
                table.order.checkRename(step.table(), delivery);
                fold.goneTables.checkRename(rename.table(), delivery);
                fold.goneTables.checkRename(rename.to(), delivery);
            }
        }
        return true;
    }

    private boolean admitsTruncate(TableId id, @Nullable Table table, Delivery delivery) {
        if (!fold.goneTables.admitsTruncate(id, delivery) || (table != null && table.hasSeenTruncate(delivery))) {
            return false;
        }
        if (table != null) {
            // A cascade that has waited can drain the table's rows, which must happen before they are checked.
            fold.cascades.settle();
            table.order.checkTruncate(table.structure(), delivery);
        }
        return true;
    }

    /** Applies a statement's steps, or those derived from a row, which have no place of their own in the log. */
    private void apply(List<Restructure> resolved, Delivery delivery, boolean isStatement) {
        for (Restructure step : resolved) {
            fold.cascades.sawRestructure();
            fold.noteUnsaved(step.table());
            if (step.after() != null) {
                fold.noteUnsaved(step.after().table());
            }
            apply(step, delivery, isStatement);
            fold.emit(step);
            fold.foreignKeys.follow(step.change());
        }
        for (Restructure step : resolved) {
            Table table = step.after() == null ? null : tables.get(step.after().table());
            if (table != null) {
                table.endRestructure();
                if (step.before() == null || step.change() instanceof RenameTable) {
                    fold.foreignKeys.sawTable(table.id());
                }
            }
        }
    }

    private void apply(Restructure step, Delivery delivery, boolean isStatement) {
        TableStructure after = step.after();
        TableChange change = step.change();
        Table table = tables.get(step.table());
        if (isStatement
                && (change instanceof DropTable
                        || change instanceof RenameTable
                        || (change instanceof TruncateTable && table == null))) {
            fold.goneTables.add(change, delivery, table == null ? null : table.order.lastTruncate());
        }
        if (isStatement && (change instanceof DropTable || change instanceof RenameTable)) {
            fold.cascadeOrder.forget(step.table());
        }
        if (table == null) {
            if (after != null) {
                fold.seed(after, new TableHistory(fold.seenStatements.number(), isStatement, delivery));
            }
        } else if (after == null) {
            table.endStep();
            tables.remove(step.table());
        } else if (change instanceof TruncateTable) {
            table.truncate(delivery);
        } else {
            table.restructure(change, after, delivery);
            if (change instanceof RenameTable) {
                tables.remove(step.table());
                tables.add(table);
            } else if (isStatement && redefinesRows(step)) {
                table.order.sawRedefinition(delivery);
            }
        }
    }

    /** Whether a row means something else before this step than after it. */
    private static boolean redefinesRows(Restructure step) {
        TableStructure before = step.before();
        if (step.change() instanceof ModifyColumn modify && before != null) {
            return !modify.column().holdsAllOf(before.column(modify.column().name()));
        }
        return !(step.change() instanceof AddColumn);
    }
}
