package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.ColumnType;
import io.changewire.TableId;
import io.changewire.internal.table.Producers;
import io.changewire.tables.Step.Restructure;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.CreateTableLike;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.DropDatabase;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableChange.RemovePartition;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.Unknown;
import io.changewire.tables.ddl.Clause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns one statement's clauses into steps, against the tables that the fold knows. It changes nothing itself, so a
 * statement that stops the fold leaves no part of it applied.
 */
final class ClauseResolver {
    // Each step holds all of its table's columns, so this bounds a statement's memory.
    private static final long MAX_COLUMNS_IN_STEPS = 1 << 22;

    private final KnownTables tables;
    private final Map<TableId, @Nullable TableStructure> changed = new HashMap<>();
    private final List<Restructure> steps = new ArrayList<>();
    private long columnsInSteps;

    private ClauseResolver(KnownTables tables) {
        this.tables = tables;
    }

    static List<Restructure> resolve(List<Clause> clauses, KnownTables tables) {
        ClauseResolver resolver = new ClauseResolver(tables);
        GhostSwap swap = GhostSwap.of(clauses, tables);
        for (Clause clause : swap.clauses()) {
            resolver.releaseKey(clause.change(), swap.clauses());
            resolver.resolve(clause);
        }
        if (swap.altered() != null) {
            resolver.leaveToRows(swap.altered());
        }
        return resolver.steps;
    }

    private @Nullable TableStructure find(TableId id) {
        return changed.containsKey(id) ? changed.get(id) : tables.structure(id).orElse(null);
    }

    /** A statement that replaces the key can first drop its columns, or let them be NULL. The old key must be gone by then. */
    private void releaseKey(TableChange change, List<Clause> statement) {
        TableStructure before = find(change.table());
        boolean weakens = change instanceof DropColumn
                || (change instanceof ModifyColumn modify
                        && modify.column().type().nullable().orElse(true));
        if (before != null
                && weakens
                && before.key().contains(before.spelled(requireNonNull(Alterations.subject(change))))
                && statement.stream().anyMatch(clause -> clause.change() instanceof ChangeKey)) {
            alter(before, new ChangeKey(change.table(), List.of()), false);
        }
    }

    /** After a change that was not sent, only rows tell the table's columns, and its defaults may be others. */
    private void leaveToRows(TableId id) {
        TableStructure known = find(id);
        for (TableColumn column : known == null ? List.<TableColumn>of() : known.columns()) {
            TableStructure before = requireNonNull(find(id));
            if (column.defaultKnown() || before.declared()) {
                TableChange change = new ModifyColumn(id, column.withUnknownDefault(), Place.UNSTATED);
                emit(change, before, Alterations.apply(before.asDerived(), change));
            }
        }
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
                    created.table(),
                    "DDL creates the table, which exists with other columns",
                    FoldException.REPLAY_CURE);
        }
    }

    private static List<String> names(TableStructure structure) {
        return structure.columns().stream().map(TableColumn::name).toList();
    }

    private void rename(RenameTable rename, @Nullable TableStructure before, boolean conditional) {
        if (rename.to().equals(rename.table())) {
            return;
        }
        if (find(rename.to()) != null) {
            if (conditional && before == null) {
                return;
            }
            throw new FoldException(
                    rename.to(),
                    "DDL renames " + rename.table() + " to this table, which exists",
                    FoldException.REPLAY_CURE);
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
                FoldException.SNAPSHOT_CURE);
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
        if (change instanceof ModifyColumn
                && subject != null
                && !before.spelled(subject).equals(subject)
                && Producers.isMySql(change.table())) {
            // MySQL takes over the case in which MODIFY spells the name.
            alter(before, new RenameColumn(change.table(), subject, subject), false);
            alter(requireNonNull(find(change.table())), change, false);
            return;
        }
        columnsInSteps += before.columns().size();
        if (columnsInSteps > MAX_COLUMNS_IN_STEPS) {
            throw new FoldException(
                    change.table(),
                    "one event's changes of columns, times the table's columns, are more than the limit of "
                            + MAX_COLUMNS_IN_STEPS,
                    FoldException.SNAPSHOT_CURE);
        }
        TableChange spelled = Alterations.respelled(inZoneOfRows(before, change), change.table(), before::spelled);
        emit(spelled, before, Alterations.apply(before, spelled));
    }

    /** A TIMESTAMP that rows give as a wall-clock time stays one when a statement declares it again. */
    private static TableChange inZoneOfRows(TableStructure before, TableChange change) {
        if (change instanceof ModifyColumn modify && Alterations.canApply(before, change)) {
            TableColumn column = modify.column();
            ColumnType type = Derivation.inZoneOfRows(
                    column.type(), before.column(column.name()).type());
            return new ModifyColumn(modify.table(), Derivation.retyped(column, type), modify.place());
        }
        return change;
    }

    private List<TableId> within(TableId all) {
        return tables.inDatabase(all.database()).stream()
                .filter(id -> (all.schema().isEmpty() || id.schema().equals(all.schema())) && find(id) != null)
                .toList();
    }

    private void emit(TableChange change, @Nullable TableStructure before, @Nullable TableStructure after) {
        steps.add(new Restructure(change, before, after));
        changed.put(change.table(), after);
    }
}
