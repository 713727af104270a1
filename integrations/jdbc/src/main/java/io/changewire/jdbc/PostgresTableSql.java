package io.changewire.jdbc;

import static io.changewire.jdbc.Dialect.join;

import io.changewire.jdbc.TargetType.Family;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL's DDL. It cannot place a column, so a new one always goes last. */
final class PostgresTableSql implements TableSql {
    private final Dialect dialect;

    PostgresTableSql(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public String type(TableStructure structure, TableColumn column) {
        String type = PostgresTypes.holding(column.type());
        // No index takes json.
        return type.startsWith("json") && structure.key().contains(column.name()) ? "text" : type;
    }

    @Override
    public String bytesType() {
        return "bytea";
    }

    @Override
    public List<Sql> create(String table, String definitions, String comment) {
        return List.of(
                Sql.of("CREATE TABLE " + dialect.table(table) + " (" + definitions + ")"),
                Sql.of("COMMENT ON TABLE " + dialect.table(table) + " IS '" + comment + "'"));
    }

    @Override
    public String define(String column, String type) {
        return dialect.quote(column) + " " + type;
    }

    @Override
    public String defineKey(String column, String type) {
        return define(column, type);
    }

    @Override
    public Sql addColumn(String table, String column, String type, Place place) {
        return dialect.alter(table, "ADD COLUMN " + define(column, type));
    }

    @Override
    public List<Sql> modifyColumn(TargetTable table, TargetColumn column, String type, Place place) {
        String name = dialect.column(column);
        List<String> clauses = new ArrayList<>();
        if (!type.equals(column.declared())) {
            clauses.add("ALTER " + name + " TYPE " + type + " USING " + converted(name, column.type(), type));
        }
        if (!table.key().contains(column.name())) {
            clauses.add("ALTER " + name + " DROP NOT NULL");
        }
        return clauses.isEmpty() ? List.of() : List.of(dialect.alter(table.name(), String.join(", ", clauses)));
    }

    /** A cast between text and bytea would take backslashes for escapes, and a boolean can be cast only to an integer. */
    private static String converted(String name, TargetType from, String type) {
        if (from.family() == Family.BINARY && !type.equals("bytea")) {
            return "convert_from(" + name + ", 'UTF8')::" + type;
        }
        if (type.equals("bytea")) {
            return "convert_to(" + name + "::text, 'UTF8')";
        }
        return name + (from.family() == Family.BOOLEAN && !type.equals("boolean") ? "::integer::" : "::") + type;
    }

    @Override
    public Sql addIndex(TargetTable table, List<TargetColumn> columns) {
        return Sql.of(
                "CREATE INDEX ON " + dialect.table(table.name()) + " (" + join(columns, ", ", dialect::column) + ")");
    }

    @Override
    public Sql changeKey(TargetTable table, TableStructure structure) {
        List<String> clauses = new ArrayList<>();
        if (table.keyName() != null) {
            clauses.add("DROP CONSTRAINT " + dialect.quote(table.keyName()));
        }
        if (!structure.key().isEmpty()) {
            clauses.add(
                    "ADD PRIMARY KEY (" + join(structure.key(), ", ", name -> dialect.quote(table.spell(name))) + ")");
        }
        return dialect.alter(table.name(), String.join(", ", clauses));
    }
}
