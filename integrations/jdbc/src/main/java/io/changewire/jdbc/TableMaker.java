package io.changewire.jdbc;

import static io.changewire.jdbc.Dialect.join;
import static java.util.Objects.requireNonNull;

import io.changewire.TableId;
import io.changewire.internal.error.Messages;
import io.changewire.tables.FoldException;
import io.changewire.tables.Step;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes the tables and columns that a batch needs, ahead of its transaction. It removes no value, so it does
 * no harm if the batch is lost, and it can be repeated.
 */
final class TableMaker {
    private final Session session;
    private final Targets targets;
    private final Gaps gaps;
    private final Consumer<String> notices;

    TableMaker(Session session, Targets targets, Gaps gaps, Consumer<String> notices) {
        this.gaps = gaps;
        this.session = session;
        this.targets = targets;
        this.notices = notices;
    }

    void prepare(List<Step> steps) {
        Set<TableId> written = new HashSet<>();
        for (Step step : steps) {
            if (step instanceof Step.Rows rows) {
                written.add(rows.table());
                if (targets.find(rows.table()) == null) {
                    notices.accept("the target's table " + targets.name(rows.table())
                            + " is gone, so it is created again, without its earlier rows");
                }
                provide(rows.structure());
                TargetTable table = requireNonNull(targets.find(rows.table()));
                UndeclaredTypes.needed(rows, table).forEach(column -> widen(rows.structure(), column));
            } else if (step instanceof Step.Restructure change && change.after() != null) {
                derive(change, change.after(), written.contains(change.table()));
            }
        }
    }

    /** A table that the user made keeps its types, and a value that does not fit one is refused. */
    private void derive(Step.Restructure step, TableStructure after, boolean followsRows) {
        if (step.change() instanceof TableChange.TruncateTable) {
            return;
        }
        TargetTable before = targets.find(step.table());
        if (before != null && step.change() instanceof TableChange.RenameTable) {
            respell(step.table(), after);
        } else if (before != null
                && step.change() instanceof TableChange.AddColumn add
                && columnFor(before, after, add.column().name()) == null) {
            addDerived(before, after, add, followsRows);
        }
        provide(after);
        TargetTable table = requireNonNull(targets.find(after.table()));
        if (step.change() instanceof TableChange.ChangeKey && table.isOwn() && !hasKeyOf(table, after)) {
            change(after, connection -> {
                TargetTable current = requireNonNull(targets.find(connection, after.table()));
                return hasKeyOf(current, after)
                        ? 0
                        : session.dialect().ddl().changeKey(current, after).run(connection);
            });
        }
        if (step.change() instanceof TableChange.ModifyColumn modify
                && table.isOwn()
                && changesType(step, modify.column())) {
            widen(after, modify.column());
        }
    }

    /** A server that folds names spells a table in its rows otherwise than its DDL did. The table has had no row yet. */
    private void respell(TableId declared, TableStructure after) {
        change(after, connection -> {
            TargetTable old = targets.find(connection, declared);
            if (old != null && targets.find(connection, after.table()) == null) {
                targets.rename(connection, old, after.table());
            } else if (old != null && old.isOwn() && !old.hasRows(connection, session.dialect(), "")) {
                Sql.of("DROP TABLE " + session.dialect().table(old.name())).run(connection);
            }
            return true;
        });
        targets.forget(declared);
    }

    private void addDerived(TargetTable table, TableStructure after, TableChange.AddColumn add, boolean followsRows) {
        TableColumn shown = add.column();
        boolean isNull = !shown.defaultKnown() && gaps.isNullByDefault(after.table(), shown.name());
        TableColumn column = isNull ? new TableColumn(shown.name(), shown.type(), true, null) : shown;
        if (followsRows) {
            requireOldValues(after.table(), column);
        }
        change(after, connection -> {
            TargetTable current = requireNonNull(targets.find(connection, after.table()));
            if (columnFor(current, after, column.name()) == null) {
                add(connection, current, after, column, current.placing(add.place()));
            }
            return true;
        });
        if (isNull) {
            notices.accept("added the column " + table.name() + "." + column.name()
                    + ", which has no default in the source, and so is NULL in the old rows");
        }
    }

    /** Call it for a column that is added to a table with rows, and that is NULL in them unless it has a default. */
    private void requireOldValues(TableId source, TableColumn column) {
        if (!column.defaultKnown() && !gaps.accepts()) {
            throw new FoldException(
                    source,
                    "no event tells what the old rows hold in the new column " + column.name(),
                    "add the column to the target's table and fill it yourself, or set accept-gaps=true to leave it NULL");
        }
    }

    /** Whether a column has another type in the target after a step. */
    boolean changesType(Step.Restructure step, TableColumn column) {
        TableStructure before = step.before();
        TableStructure after = step.after();
        if (before == null || after == null) {
            return true;
        }
        TableSql ddl = session.dialect().ddl();
        return !ddl.type(before, before.columns().get(before.indexOf(column.name())))
                .equals(ddl.type(after, column));
    }

    private void provide(TableStructure structure) {
        TargetTable table = targets.find(structure.table());
        if (table == null
                || lacksKey(table, structure)
                || !missing(table, structure).isEmpty()) {
            change(structure, connection -> {
                provide(connection, structure);
                return true;
            });
        }
    }

    /** Creates a structure's table, or adds what the table lacks. */
    void provide(Connection connection, TableStructure structure) throws SQLException {
        TargetTable table = targets.find(connection, structure.table());
        if (table == null) {
            create(connection, structure);
            return;
        }
        for (TableColumn column : missing(table, structure)) {
            // The rows that the target has are older than what the fold knows, so only NULL is sure to be theirs.
            TableColumn added = column.defaultValue() == null ? column : TableColumn.of(column.name(), column.type());
            add(connection, table, structure, added, Place.UNSTATED);
        }
        if (lacksKey(table, structure)) {
            session.dialect().ddl().changeKey(table, structure).run(connection);
        }
    }

    private void create(Connection connection, TableStructure structure) throws SQLException {
        String name = targets.reserve(connection, structure.table());
        TableSql ddl = session.dialect().ddl();
        String definitions = join(structure.columns(), ", ", column -> {
            requireName(structure.table(), column.name());
            String type = type(structure, column);
            return structure.key().contains(column.name())
                    ? ddl.defineKey(column.name(), type)
                    : ddl.define(column.name(), type);
        });
        String key = structure.key().isEmpty()
                ? ""
                : ", PRIMARY KEY (" + join(structure.key(), ", ", session.dialect()::quote) + ")";
        Sql.runAll(ddl.create(name, definitions + key, TargetTable.OWN_MARK), connection);
        if (!structure.declared() && structure.columns().stream().allMatch(UndeclaredTypes::isUntyped)) {
            notices.accept(
                    "the messages tell no types for " + structure.table() + ", so its copy holds each value as they"
                            + " spell it, such as a date as a number or a decimal as base64; give the types in column-types");
        }
    }

    void add(Connection connection, TargetTable table, TableStructure structure, TableColumn column, Place place)
            throws SQLException {
        requireName(structure.table(), column.name());
        if (table.hasRows(connection, session.dialect(), "")) {
            requireOldValues(structure.table(), column);
        }
        session.dialect()
                .ddl()
                .addColumn(table.name(), column.name(), type(structure, column), place)
                .run(connection);
    }

    private String type(TableStructure structure, TableColumn column) {
        return session.dialect().ddl().type(structure, UndeclaredTypes.atFirst(column));
    }

    void requireName(TableId source, String column) {
        if (!session.dialect().takesName(column)) {
            throw new JdbcSinkException("The target cannot have a column with the name of "
                    + Messages.column(source, column) + "; leave it out with the option exclude-columns");
        }
    }

    private void widen(TableStructure structure, TableColumn column) {
        change(structure, connection -> {
            TargetTable table = requireNonNull(targets.find(connection, structure.table()));
            TableSql ddl = session.dialect().ddl();
            TargetColumn target = requireNonNull(table.column(column.name()));
            return Sql.runAll(ddl.modifyColumn(table, target, ddl.type(structure, column), Place.UNSTATED), connection);
        });
    }

    private void change(TableStructure structure, Session.Work<?> work) {
        session.transactAlone("create or alter the table " + targets.name(structure.table()), work);
        targets.forget(structure.table());
    }

    private static List<TableColumn> missing(TargetTable table, TableStructure structure) {
        return structure.columns().stream()
                .filter(column -> columnFor(table, structure, column.name()) == null)
                .toList();
    }

    /** A target's column that differs in case serves, unless the source has a column of that very name too. */
    static @Nullable TargetColumn columnFor(TargetTable table, TableStructure structure, String name) {
        TargetColumn column = table.column(name);
        boolean isAnothers = column != null
                && !column.name().equals(name)
                && structure.columns().stream().anyMatch(other -> other.name().equals(column.name()));
        return isAnothers ? null : column;
    }

    private static boolean lacksKey(TargetTable table, TableStructure structure) {
        return table.isOwn() && !structure.key().isEmpty() && !hasKeyOf(table, structure);
    }

    static boolean hasKeyOf(TargetTable table, TableStructure structure) {
        return Set.copyOf(table.key())
                .equals(structure.key().stream().map(table::spell).collect(Collectors.toSet()));
    }
}
