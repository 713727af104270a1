package io.changewire.jdbc;

import io.changewire.tables.TableChange.Place;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import java.util.List;

/**
 * A dialect's DDL, which is made from structures and never from the source's text. A copy enforces nothing but its key,
 * so its other columns are nullable and have no default.
 */
interface TableSql {
    /** The type that holds the values of one of a table's columns. */
    String type(TableStructure structure, TableColumn column);

    /** The type of bytes of any length. */
    String bytesType();

    /** Creates a table from the definitions of its columns and key. */
    List<Sql> create(String table, String definitions, String comment);

    /** A column's definition. */
    String define(String column, String type);

    /** The definition of a column of the primary key. */
    String defineKey(String column, String type);

    Sql addColumn(String table, String column, String type, Place place);

    /** Gives a column a type, which can be the one that it has, and a place. Empty if there is nothing to do. */
    List<Sql> modifyColumn(TargetTable table, TargetColumn column, String type, Place place);

    /** Adds an index that finds rows by these columns. */
    Sql addIndex(TargetTable table, List<TargetColumn> columns);

    /** Gives a table the primary key of a structure, or none. */
    Sql changeKey(TargetTable table, TableStructure structure);
}
