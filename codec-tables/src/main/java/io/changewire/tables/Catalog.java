package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.tables.Step.Restructure;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.DropDatabase;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.RemovePartition;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.Unknown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns one statement's clauses into steps, against the tables that the fold knows. It changes nothing itself, so a
 * statement that stops the fold leaves no part of it applied.
 */
final class Catalog {
    private final Map<TableId, Table> tables;
    private final Map<TableId, @Nullable TableStructure> changed = new HashMap<>();
    private final List<Restructure> steps = new ArrayList<>();

    private Catalog(Map<TableId, Table> tables) {
        this.tables = tables;
    }

    static List<Restructure> resolve(List<Clause> clauses, Map<TableId, Table> tables) {
        Catalog catalog = new Catalog(tables);
        clauses.forEach(catalog::resolve);
        return catalog.steps;
    }

    private @Nullable TableStructure find(TableId id) {
        if (changed.containsKey(id)) {
            return changed.get(id);
        }
        Table table = tables.get(id);
        return table == null ? null : table.structure();
    }

    private void resolve(Clause clause) {
        TableChange change = clause.change();
        TableStructure before = find(change.table());
        if (change instanceof CreateTable create) {
            create(create.structure(), before, clause.conditional());
        } else if (change instanceof CreateTableLike like) {
            TableStructure original = find(like.original());
            if (original != null) {
                create(original.named(like.table()), before, clause.conditional());
            } else if (before == null) {
                emit(change, null, null);
            }
        } else if (change instanceof DropTable) {
            emit(change, before, null);
        } else if (change instanceof DropDatabase) {
            within(change.table()).forEach(id -> emit(new DropTable(id), find(id), null));
            emit(change, null, null);
        } else if (change instanceof RenameTable rename) {
            rename(rename, before, clause.conditional());
        } else if (change instanceof Unknown || change instanceof RemovePartition) {
            refuse(change, before);
        } else if (before == null) {
            emit(change, null, null);
        } else {
            alter(before, change, clause.conditional());
        }
    }

    private void create(TableStructure created, @Nullable TableStructure before, boolean conditional) {
        if (before == null) {
            emit(new CreateTable(created), null, created);
        } else if (!conditional && !names(before).equals(names(created))) {
            throw new FoldException(
                    created.table(), "DDL creates the table, which exists with other columns", Alterations.REPLAY_CURE);
        }
    }

    private static List<String> names(TableStructure structure) {
        return structure.columns().stream().map(TableColumn::name).toList();
    }

    private void rename(RenameTable rename, @Nullable TableStructure before, boolean conditional) {
        if (find(rename.to()) != null) {
            if (conditional && before == null) {
                return;
            }
            throw new FoldException(
                    rename.to(),
                    "DDL renames " + rename.table() + " to this table, which exists",
                    Alterations.REPLAY_CURE);
        }
        TableStructure after = before == null ? null : before.named(rename.to());
        steps.add(new Restructure(rename, before, after));
        changed.put(rename.table(), null);
        changed.put(rename.to(), after);
    }

    private void refuse(TableChange change, @Nullable TableStructure before) {
        TableId table = change.table();
        if (before == null && (!table.name().isEmpty() || within(table).isEmpty())) {
            emit(change, null, null);
            return;
        }
        throw new FoldException(
                table,
                change instanceof Unknown unknown
                        ? "the effect of a DDL statement is not known, because " + unknown.reason()
                        : "a partition was removed, and no event tells which rows it had",
                "start again from a snapshot taken after that statement, or leave the table out with exclude-tables");
    }

    private void alter(TableStructure before, TableChange change, boolean conditional) {
        if (conditional && !Alterations.canApply(before, change)) {
            return;
        }
        String subject = Alterations.subject(change);
        if (subject != null && !before.declared() && before.indexOf(subject) < 0) {
            // Minimal images may never have shown the column, and then there is nothing to change.
            return;
        }
        emit(change, before, Alterations.apply(before, change));
    }

    private List<TableId> within(TableId all) {
        return tables.keySet().stream()
                .filter(id -> (all.database().isEmpty() || id.database().equals(all.database()))
                        && (all.schema().isEmpty() || id.schema().equals(all.schema()))
                        && find(id) != null)
                .toList();
    }

    private void emit(TableChange change, @Nullable TableStructure before, @Nullable TableStructure after) {
        steps.add(new Restructure(change, before, after));
        changed.put(change.table(), after);
    }
}
