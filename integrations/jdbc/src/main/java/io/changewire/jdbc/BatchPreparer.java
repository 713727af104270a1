package io.changewire.jdbc;

import static java.util.Objects.requireNonNull;

import io.changewire.TableId;
import io.changewire.jdbc.DdlActions.WorkOnTable;
import io.changewire.tables.Cascade;
import io.changewire.tables.Fold;
import io.changewire.tables.FoldException;
import io.changewire.tables.ForeignKey;
import io.changewire.tables.NetChange;
import io.changewire.tables.Step;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Makes the tables and columns that a batch needs, ahead of its transaction. It removes no value, so it does
 * no harm if the batch is lost, and it can be repeated.
 */
final class BatchPreparer {
    private final Session session;
    private final Targets targets;
    private final TableMaker maker;
    private final Gaps gaps;
    private final Fold fold;
    private final Consumer<String> notices;

    BatchPreparer(Session session, Targets targets, TableMaker maker, Gaps gaps, Fold fold, Consumer<String> notices) {
        this.session = session;
        this.targets = targets;
        this.maker = maker;
        this.gaps = gaps;
        this.fold = fold;
        this.notices = notices;
    }

    void prepare(List<Step> steps) {
        Set<TableId> provided = new HashSet<>();
        Set<TableId> children = new HashSet<>();
        for (Step step : steps) {
            if (step instanceof Step.Rows rows) {
                if (provided.add(rows.table())) {
                    requireCopy(rows.table());
                    provide(rows.structure());
                }
                prepare(rows);
            } else if (step instanceof Step.Restructure change && change.after() != null) {
                derive(change, change.after());
            } else if (step instanceof Cascade cascade) {
                cascade.tables().forEach(child -> children.add(child.table()));
            }
        }
        for (ForeignKey key : children.isEmpty() ? List.<ForeignKey>of() : fold.foreignKeys()) {
            if (children.contains(key.table())) {
                index(key.table(), table -> {
                    List<TargetColumn> columns = key.columns().stream()
                            .map(table::column)
                            .filter(Objects::nonNull)
                            .toList();
                    return table.isIndexedBy(columns) ? List.of() : columns;
                });
            }
        }
    }

    private void prepare(Step.Rows rows) {
        TargetTable table = requireNonNull(targets.find(rows.table()));
        UndeclaredTypes.needed(rows, table).forEach(column -> widen(rows.structure(), column));
        // Removals come first.
        if (rows.changes().get(0).kind() == NetChange.Kind.REMOVE) {
            index(rows.table(), session.dialect().rows()::lackingIndex);
        }
    }

    /** Without an index, each search would take a pass over the table. {@code lacking} gives its columns, or none. */
    private void index(TableId source, Function<TargetTable, List<TargetColumn>> lacking) {
        TargetTable known = targets.find(source);
        if (known != null && known.isOwn() && !lacking.apply(known).isEmpty()) {
            alter(source, (connection, table) -> {
                List<TargetColumn> columns = lacking.apply(table);
                if (!columns.isEmpty()) {
                    session.dialect().ddl().addIndex(table, columns).run(connection);
                }
            });
        }
    }

    /** For a table that the job has copied before. A new, empty one would lack the earlier rows. */
    private void requireCopy(TableId source) {
        if (targets.find(source) == null && !gaps.accepts) {
            throw new FoldException(
                    source,
                    "its copy " + targets.name(source) + " is gone from the target, or had another name in table-names",
                    "put that table back, exclude it, or drop all copies to start again; accept-gaps=true creates it"
                            + " without its earlier rows");
        }
    }

    /** A table that the user made keeps its types, and a value that does not fit one is refused. */
    private void derive(Step.Restructure step, TableStructure after) {
        if (step.change() instanceof TableChange.TruncateTable) {
            return;
        }
        if (!(step.change() instanceof TableChange.CreateTable || step.change() instanceof TableChange.RenameTable)) {
            requireCopy(step.table());
        }
        TargetTable before = targets.find(step.table());
        if (before != null && step.change() instanceof TableChange.RenameTable) {
            respell(step.table(), after);
        } else if (before != null
                && step.change() instanceof TableChange.AddColumn add
                && before.lacks(after, add.column().name())) {
            addDerived(before, after, add);
        }
        provide(after);
        TargetTable table = requireNonNull(targets.find(after.table()));
        if (step.change() instanceof TableChange.ChangeKey && table.isOwn() && !table.hasKeyOf(after)) {
            alter(after.table(), (connection, current) -> maker.setKey(connection, current, after));
        }
        if (step.change() instanceof TableChange.ModifyColumn modify
                && table.isOwn()
                && maker.changesType(step, modify.column())) {
            widen(after, modify.column());
        }
    }

    /** A server that folds names spells a table in its rows otherwise than its DDL did. The table has had no row yet. */
    private void respell(TableId declared, TableStructure after) {
        change(after.table(), connection -> {
            TargetTable old = targets.find(connection, declared);
            if (old != null && targets.find(connection, after.table()) == null) {
                targets.rename(connection, old, after.table());
            } else if (old != null && old.isOwn() && !old.hasRows(connection, session.dialect(), "")) {
                session.dialect().drop(old).run(connection);
            }
        });
        targets.forget(declared);
    }

    private void addDerived(TargetTable table, TableStructure after, TableChange.AddColumn add) {
        TableColumn shown = add.column();
        boolean isNull = !shown.defaultKnown() && gaps.nulls.of(after.table()).contains(shown.name());
        TableColumn column = isNull ? new TableColumn(shown.name(), shown.type(), true, null) : shown;
        alter(after.table(), (connection, current) -> {
            if (current.lacks(after, column.name())) {
                maker.add(connection, current, after, column, current.placing(add.place()));
            }
        });
        if (isNull) {
            notices.accept("added the column " + table.name() + "." + column.name()
                    + ", which has no default in the source, and so is NULL in the old rows");
        }
    }

    private void provide(TableStructure structure) {
        TargetTable table = targets.find(structure.table());
        if (table == null
                || table.needsKeyOf(structure)
                || !table.missingOf(structure).isEmpty()) {
            change(structure.table(), connection -> maker.provide(connection, structure));
        }
        if (table == null && structure.key().isEmpty() && !structure.declared()) {
            notices.accept("created the copy of " + structure.table() + " without a key, since no message tells one;"
                    + " if it has one, drop the copy, and name the key in the option table-keys");
        }
    }

    private void widen(TableStructure structure, TableColumn column) {
        alter(structure.table(), (connection, table) -> {
            TableSql ddl = session.dialect().ddl();
            TargetColumn target = table.existing(column.name());
            Sql.runAll(ddl.modifyColumn(table, target, ddl.type(structure, column), Place.UNSTATED), connection);
        });
    }

    /** The work gets the table as it is under the lock, since another sink or an earlier try can have changed it. */
    private void alter(TableId source, WorkOnTable work) {
        change(source, connection -> work.run(connection, requireNonNull(targets.find(connection, source))));
    }

    private void change(TableId source, Session.Task work) {
        session.runAlone("create or alter the table " + targets.name(source), work);
        targets.forget(source);
    }
}
