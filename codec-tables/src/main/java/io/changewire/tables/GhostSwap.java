package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.internal.table.GhostTables;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.ddl.Clause;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The end of an online schema change whose copy the fold has not seen filled, because a filter left its rows out or the
 * input began later. Plain renames would empty the table. So the table keeps its rows, and takes the ghost's structure.
 *
 * @param clauses what to apply in place of the statement
 * @param altered the table, if its new structure is not known either
 */
record GhostSwap(List<Clause> clauses, @Nullable TableId altered) {
    /** The statement's own clauses, unless they are such a swap. */
    static GhostSwap of(List<Clause> clauses, KnownTables tables) {
        for (Clause clause : clauses) {
            if (clause.change() instanceof RenameTable swap
                    && GhostTables.originalOf(swap.table()).equals(swap.to())) {
                Table ghost = tables.get(swap.table());
                if (ghost == null || !ghost.history.wasSeenCreated || !ghost.history.hasRows()) {
                    return keepingRows(clauses, swap, tables);
                }
            }
        }
        return new GhostSwap(clauses, null);
    }

    private static GhostSwap keepingRows(List<Clause> clauses, RenameTable swap, KnownTables tables) {
        TableId id = swap.to();
        List<Clause> instead = new ArrayList<>(clauses);
        instead.removeIf(clause -> clause.change().equals(swap));
        Table table = tables.get(id);
        if (!instead.removeIf(
                clause -> clause.change() instanceof RenameTable away && GhostTables.isRetired(away.to(), id))) {
            // Debezium sends each of a statement's renames in a message of its own.
            TableId retired = tables.inDatabase(id.database()).stream()
                    .filter(name -> GhostTables.isRetired(name, id))
                    .reduce((earlier, later) -> later)
                    .orElse(null);
            if (retired == null || table != null) {
                return new GhostSwap(clauses, null);
            }
            table = tables.get(retired);
            instead.add(Clause.of(new RenameTable(retired, id)));
        }
        Table ghost = tables.get(swap.table());
        if (ghost != null) {
            instead.add(Clause.of(new DropTable(swap.table())));
        }
        if (table == null || ghost == null || !ghost.history.wasSeenCreated) {
            return new GhostSwap(instead, id);
        }
        TableStructure structure = table.structure().named(id);
        for (RenameColumn rename : ghost.history.renames) {
            TableChange ofTable = new RenameColumn(id, rename.name(), rename.to());
            if (Alterations.canApply(structure, ofTable)) {
                structure = Alterations.apply(structure, ofTable);
                instead.add(Clause.of(ofTable));
            }
        }
        instead.addAll(StructureDiff.between(structure, ghost.structure()));
        return new GhostSwap(instead, null);
    }
}
