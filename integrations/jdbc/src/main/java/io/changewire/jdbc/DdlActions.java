package io.changewire.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.changewire.ColumnType;
import io.changewire.TableId;
import io.changewire.internal.error.Messages;
import io.changewire.tables.FoldException;
import io.changewire.tables.Step;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import io.changewire.tables.types.Rewrite;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the target does for each change of a table. An action runs at most one statement that is unsafe to repeat, and that
 * statement changes how its table looks, so {@link DdlJournal} can tell whether it ran. What the target shows to be done
 * already is passed over.
 */
final class DdlActions {
    private final Dialect dialect;
    private final Targets targets;
    private final TableMaker maker;
    private final SinkOptions options;

    DdlActions(Dialect dialect, Targets targets, TableMaker maker, SinkOptions options) {
        this.dialect = dialect;
        this.targets = targets;
        this.maker = maker;
        this.options = options;
    }

    /** Work on one source's copy, which is null if there is none. */
    record Action(TableId source, Work work) {}

    @FunctionalInterface
    interface Work {
        void run(Connection connection, @Nullable TargetTable table) throws SQLException;
    }

    @FunctionalInterface
    interface WorkOnTable {
        void run(Connection connection, TargetTable table) throws SQLException;
    }

    /** The actions for one statement's steps. */
    List<Action> of(List<Step> steps) {
        List<Action> actions = new ArrayList<>();
        for (int index = 0; index < steps.size(); index++) {
            // MySQL lets no AUTO_INCREMENT column be without a key, even between two statements.
            if (!(changesKey(steps.get(index)) && index + 1 < steps.size() && changesKey(steps.get(index + 1)))) {
                actions.addAll(of((Step.Restructure) steps.get(index)));
            }
        }
        return actions;
    }

    private static boolean changesKey(Step step) {
        return ((Step.Restructure) step).change() instanceof TableChange.ChangeKey;
    }

    private List<Action> of(Step.Restructure step) {
        TableChange change = step.change();
        TableId source = step.table();
        if (change instanceof TableChange.CreateTable create) {
            return List.of(new Action(source, (connection, table) -> maker.provide(connection, create.structure())));
        }
        if (change instanceof TableChange.RenameTable rename) {
            return List.of(on(source, (connection, table) -> targets.rename(connection, table, rename.to())));
        }
        if (change instanceof TableChange.AddColumn add) {
            return List.of(
                    on(source, (connection, table) -> add(connection, table, step, add)),
                    on(source, (connection, table) -> fill(connection, table, add.column())));
        }
        return List.of(on(source, (connection, table) -> alter(connection, table, step)));
    }

    private static Action on(TableId source, WorkOnTable work) {
        return new Action(source, (connection, table) -> {
            if (table != null) {
                work.run(connection, table);
            }
        });
    }

    private void alter(Connection connection, TargetTable table, Step.Restructure step) throws SQLException {
        TableChange change = step.change();
        if (change instanceof TableChange.DropTable && targets.mayDestroy(table, "DROP TABLE")) {
            dialect.drop(table).run(connection);
        } else if (change instanceof TableChange.TruncateTable && targets.mayDestroy(table, "TRUNCATE")) {
            dialect.clear(table).run(connection);
        } else if (change instanceof TableChange.DropColumn drop && table.column(drop.name()) != null) {
            dialect.alter(table.name(), "DROP COLUMN " + dialect.quote(table.spell(drop.name())))
                    .run(connection);
        } else if (change instanceof TableChange.RenameColumn rename) {
            renameColumn(connection, table, step, rename);
        } else if (change instanceof TableChange.ModifyColumn modify) {
            modify(connection, table, step, modify);
        } else if (change instanceof TableChange.ChangeKey key) {
            TableStructure structure = step.after() != null ? step.after() : keyAlone(step.table(), key.key());
            maker.setKey(connection, table, structure);
        } else if (change instanceof TableChange.Unknown unknown) {
            throw unknownEffect(change, unknown.reason());
        } else if (change instanceof TableChange.RemovePartition) {
            throw unknownEffect(change, "no event tells the rows of a removed partition");
        }
    }

    /** The fold passes such a change on for a table that it has not seen, and that the target can have all the same. */
    private static FoldException unknownEffect(TableChange change, String problem) {
        return new FoldException(change.table(), problem, "exclude the table, or copy it afresh");
    }

    private void renameColumn(
            Connection connection, TargetTable table, Step.Restructure step, TableChange.RenameColumn rename)
            throws SQLException {
        TargetColumn column = table.column(rename.name());
        if (column != null && !column.name().equals(rename.to())) {
            maker.requireName(step.table(), rename.to());
            dialect.alter(table.name(), "RENAME COLUMN " + dialect.column(column) + " TO " + dialect.quote(rename.to()))
                    .run(connection);
        }
    }

    private void add(Connection connection, TargetTable table, Step.Restructure step, TableChange.AddColumn add)
            throws SQLException {
        TableColumn column = add.column();
        if (table.column(column.name()) == null) {
            maker.add(connection, table, structureOf(step, table, column), column, table.placing(add.place()));
        }
    }

    private void fill(Connection connection, TargetTable table, TableColumn column) throws SQLException {
        Object value = column.defaultValue();
        TargetColumn target = table.existing(column.name());
        // A table without rows needs no value, which may be one that the target lacks, such as a zero date.
        String name = dialect.column(target);
        if (value != null
                && !target.isGenerated()
                && table.hasRows(connection, dialect, " WHERE " + name + " IS NULL")) {
            Sql.of(
                            table.update(dialect, List.of(target)) + " WHERE " + name + " IS NULL",
                            RowEncoder.parameter(dialect, table, target, value, column.type()))
                    .run(connection);
        }
    }

    private void modify(
            Connection connection, TargetTable table, Step.Restructure step, TableChange.ModifyColumn modify)
            throws SQLException {
        TableColumn column = modify.column();
        TargetColumn target = table.column(column.name());
        if (target == null) {
            return;
        }
        TableStructure before = step.before();
        TableColumn old = before == null || before.indexOf(column.name()) < 0 ? null : before.column(column.name());
        if (old != null && !options.convertsInTarget) {
            requireSameConversion(connection, table, step, old, column);
        }
        boolean changesType =
                maker.changesType(step, column) || (!table.isOwn() && old != null && outgrows(old, column));
        Place place = table.placing(modify.place());
        boolean losesNotNull = target.isRequired()
                && !table.key().contains(target.name())
                && column.type().nullable().orElse(true);
        if (changesType || losesNotNull || (table.isOwn() && !place.equals(Place.UNSTATED))) {
            String type =
                    changesType ? dialect.ddl().type(structureOf(step, table, column), column) : target.declared();
            Sql.runAll(dialect.ddl().modifyColumn(table, target, type, place), connection);
        }
    }

    private void requireSameConversion(
            Connection connection, TargetTable table, Step.Restructure step, TableColumn old, TableColumn column)
            throws SQLException {
        TableId source = step.table();
        TargetColumn target = table.existing(column.name());
        String name = dialect.column(target);
        List<String> doubts = new ArrayList<>(TargetConversions.misfits(old, column, target, name));
        if (!TargetConversions.isSure(old, column)) {
            doubts.add(name + " IS NOT NULL");
        }
        if (target.type().family() == TargetType.Family.INTEGER
                && Rewrite.renumbersZero(old, column, structureOf(step, table, column))) {
            doubts.add(name + " = 0");
        }
        List<String> lostLabels = TargetConversions.lostLabels(old, column);
        // CONCAT makes text of any type, also of an enum of PostgreSQL.
        lostLabels.forEach(label -> doubts.add("CONCAT(" + name + ") = ?"));
        if (!doubts.isEmpty()
                && table.hasRows(connection, dialect, " WHERE " + String.join(" OR ", doubts), lostLabels.toArray())) {
            throw new FoldException(
                    source,
                    "no event tells how the source converted " + Messages.column(source, column.name()) + " from "
                            + old.type() + " to " + column.type()
                            + (column.type().nullable().orElse(true) ? "" : " NOT NULL"),
                    "give the target's rows the source's values where they differ, and set convert-in-target=true to"
                            + " let the target convert the rest in its own way");
        }
    }

    /** A table that the user made can have the source's very type, which is narrower than the one that a sink creates. */
    private static boolean outgrows(TableColumn before, TableColumn after) {
        return !before.type().declared().equalsIgnoreCase(after.type().declared());
    }

    /** The structure after a step, or as much of it as the choice of one column's type needs. */
    private static TableStructure structureOf(Step.Restructure step, TargetTable table, TableColumn column) {
        List<String> key = table.key().contains(table.spell(column.name())) ? List.of(column.name()) : List.of();
        return requireNonNullElse(step.after(), new TableStructure(step.table(), List.of(column), key, false));
    }

    private static TableStructure keyAlone(TableId source, List<String> key) {
        ColumnType text = ColumnType.of(ColumnType.Kind.TEXT);
        return new TableStructure(
                source, key.stream().map(name -> TableColumn.of(name, text)).toList(), key, false);
    }
}
