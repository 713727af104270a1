package io.changewire.jdbc;

import static io.changewire.jdbc.Dialect.join;

import io.changewire.TableId;
import io.changewire.internal.error.Messages;
import io.changewire.tables.FoldException;
import io.changewire.tables.Step;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.sql.Connection;
import java.sql.SQLException;

/** Creates tables and adds columns, in its caller's transaction. */
final class TableMaker {
    private final Dialect dialect;
    private final Targets targets;
    private final boolean acceptsGaps;

    TableMaker(Dialect dialect, Targets targets, boolean acceptsGaps) {
        this.dialect = dialect;
        this.targets = targets;
        this.acceptsGaps = acceptsGaps;
    }

    /** Whether a column has another type in the target after a step. */
    boolean changesType(Step.Restructure step, TableColumn column) {
        TableStructure before = step.before();
        TableStructure after = step.after();
        if (before == null || after == null) {
            return true;
        }
        TableSql ddl = dialect.ddl();
        return !ddl.type(before, before.column(column.name())).equals(ddl.type(after, column));
    }

    /** Creates a structure's table, or adds what the table lacks. */
    void provide(Connection connection, TableStructure structure) throws SQLException {
        TargetTable table = targets.find(connection, structure.table());
        if (table == null) {
            create(connection, structure);
            return;
        }
        for (TableColumn column : table.missingOf(structure)) {
            // The rows that the target has are older than what the fold knows, so only NULL is sure to be theirs.
            TableColumn added = column.defaultValue() == null ? column : TableColumn.of(column.name(), column.type());
            add(connection, table, structure, added, Place.UNSTATED);
        }
        if (table.needsKeyOf(structure)) {
            setKey(connection, table, structure);
        }
    }

    void setKey(Connection connection, TargetTable table, TableStructure structure) throws SQLException {
        if (!table.hasKeyOf(structure)) {
            dialect.ddl().changeKey(table, structure).run(connection);
        }
    }

    private void create(Connection connection, TableStructure structure) throws SQLException {
        String name = targets.reserve(connection, structure.table());
        TableSql ddl = dialect.ddl();
        String definitions = join(structure.columns(), ", ", column -> {
            requireName(structure.table(), column.name());
            String type = type(structure, column);
            return structure.key().contains(column.name())
                    ? ddl.defineKey(column.name(), type)
                    : ddl.define(column.name(), type);
        });
        String key =
                structure.key().isEmpty() ? "" : ", PRIMARY KEY (" + join(structure.key(), ", ", dialect::quote) + ")";
        Sql.runAll(ddl.create(name, definitions + key, TargetTable.OWN_MARK), connection);
    }

    void add(Connection connection, TargetTable table, TableStructure structure, TableColumn column, Place place)
            throws SQLException {
        requireName(structure.table(), column.name());
        if (!column.defaultKnown() && !acceptsGaps && table.hasRows(connection, dialect, "")) {
            throw new FoldException(
                    structure.table(),
                    "no event tells what the old rows hold in the new column " + column.name(),
                    "add the column to the target's table and fill it yourself, or set accept-gaps=true to leave it NULL");
        }
        dialect.ddl()
                .addColumn(table.name(), column.name(), type(structure, column), place)
                .run(connection);
    }

    private String type(TableStructure structure, TableColumn column) {
        return dialect.ddl().type(structure, UndeclaredTypes.atFirst(column));
    }

    void requireName(TableId source, String column) {
        if (!dialect.takesName(column)) {
            throw new JdbcSinkException("The target cannot have a column with the name of "
                    + Messages.column(source, column) + "; leave it out with the option exclude-columns");
        }
    }
}
