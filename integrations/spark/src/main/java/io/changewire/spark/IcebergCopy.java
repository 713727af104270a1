package io.changewire.spark;

import static io.changewire.internal.mysql.SqlWords.quote;
import static io.changewire.spark.IcebergTable.spell;
import static java.util.stream.Collectors.joining;

import io.changewire.TableId;
import io.changewire.internal.table.TableFilter;
import io.changewire.sql.TargetNames;
import io.changewire.tables.FoldException;
import io.changewire.tables.Step.Restructure;
import io.changewire.tables.TableChange;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.RemovePartition;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TableChange.TruncateTable;
import io.changewire.tables.TableChange.Unknown;
import io.changewire.tables.TableColumn;
import io.changewire.tables.TableStructure;
import io.changewire.tables.TargetRules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Applies steps to Iceberg tables. Each change first looks at the table, and does only what is left to do. So a step can
 * be repeated after a crash, and a user can make by hand a change that Iceberg refuses.
 */
final class IcebergCopy {
    private final SparkSession spark;
    private final Function<TableId, String> names;
    private final TableFilter filter;
    private final Set<TableId> claimed = new HashSet<>();

    IcebergCopy(SparkSession spark, Function<TableId, String> names, TableFilter filter) {
        this.spark = spark;
        this.names = names;
        this.filter = filter;
    }

    static String nameIn(String catalog, TableId table) {
        if (table.name().isEmpty()) {
            throw new FoldException(
                    table, "its messages do not tell a table's name", "give mergeInto a function of names");
        }
        return Stream.of(table.database(), table.schema(), table.name())
                .filter(part -> !part.isEmpty())
                .map(part -> {
                    // Catalogs make a folder of each part.
                    if (part.contains("/") || part.contains("\\") || part.matches("\\.\\.?")) {
                        throw new FoldException(
                                table, "its name would be taken for a path", "give mergeInto a function of names");
                    }
                    return quote(part);
                })
                .collect(joining(".", catalog + ".", ""));
    }

    private IcebergTable copyOf(TableId table) {
        return IcebergTable.named(spark, names.apply(table));
    }

    void apply(TableStep step) {
        Restructure restructure = step.outline().restructure();
        if (restructure != null && step.table().name().isEmpty()) {
            // A statement about a whole database comes after a step for each table that the fold knows in it.
            return;
        }
        IcebergTable copy = copyOf(step.table());
        checkColumnNames(step);
        if (!claimed.contains(step.table()) && copy.exists()) {
            claim(copy, step.table(), step.table());
        }
        if (restructure == null) {
            new IcebergMerge(copy, step).run();
        } else {
            restructure(copy, restructure, step);
        }
    }

    private static void checkColumnNames(TableStep step) {
        TargetNames.caseTwin(List.of(step.schema().fieldNames())).ifPresent(column -> {
            throw new FoldException(
                    step.table(),
                    "the name of the column " + column + " differs from another only in case, which Spark ignores",
                    "rename the column in the database, or leave it out with exclude-columns");
        });
    }

    /** Marks a copy as this table's, unless it is another's. A renamed table had {@code formerly} as its name. */
    private void claim(IcebergTable copy, TableId table, TableId formerly) {
        String owner = copy.source();
        if (!TargetNames.source(table).equals(owner)) {
            if (owner != null && !owner.equals(TargetNames.source(formerly))) {
                throw new FoldException(
                        table,
                        copy + " holds the rows of " + owner,
                        "give mergeInto a function that names each table apart; if it is the same table, unset the"
                                + " copy's property " + IcebergTable.SOURCE);
            }
            copy.setSource(table);
        }
        claimed.add(table);
    }

    private void restructure(IcebergTable copy, Restructure restructure, TableStep step) {
        TableChange change = restructure.change();
        if (change instanceof RenameTable rename) {
            rename(copy, rename, step);
        } else if (!copy.exists()) {
            if (change instanceof CreateTable) {
                copy.create(step.schema(), step.table());
                claimed.add(step.table());
            }
        } else if (change instanceof CreateTable create) {
            adopt(copy, create.structure(), step);
        } else if (change instanceof DropTable) {
            copy.sql("DROP TABLE " + copy);
            claimed.remove(step.table());
        } else if (change instanceof TruncateTable) {
            copy.sql("DELETE FROM " + copy);
        } else if (change instanceof AddColumn add) {
            addColumn(copy, add.column(), step);
            fillColumn(copy, add.column(), step);
        } else if (change instanceof DropColumn drop && copy.column(drop.name()) != null) {
            copy.alter("DROP COLUMN " + quote(drop.name()));
        } else if (change instanceof RenameColumn rename) {
            StructField old = copy.column(rename.name());
            if (old != null && !old.name().equals(rename.to())) {
                copy.alter("RENAME COLUMN " + quote(old.name()) + " TO " + quote(rename.to()));
            }
        } else if (change instanceof ModifyColumn modify) {
            modifyColumn(copy, modify.column(), restructure.before(), step);
        } else if (change instanceof Unknown || change instanceof RemovePartition) {
            throw byHand(step, "no event tells what a DDL statement did to its rows", "bring " + copy + " up to date");
        }
    }

    private void rename(IcebergTable copy, RenameTable rename, TableStep step) {
        IcebergTable renamed = copyOf(rename.to());
        if (!filter.keeps(rename.table())) {
            throw byHand(
                    step,
                    "it was renamed to " + rename.to() + ", and its rows were left out so far",
                    "copy them to " + renamed);
        }
        // Under lower_case_table_names, a new table's first row spells the name otherwise than its CREATE did.
        boolean isRespelled = TableGroups.keyOf(rename.table()).equals(TableGroups.keyOf(rename.to()));
        if (copy.exists() && !copy.toString().equals(renamed.toString())) {
            if (isRespelled && copy.isEmpty()) {
                copy.sql("DROP TABLE " + copy);
            } else {
                move(copy, renamed, step);
            }
        }
        claimed.remove(rename.table());
        if (renamed.exists()) {
            claim(renamed, rename.to(), rename.table());
        } else if (isRespelled && !step.schema().isEmpty()) {
            renamed.create(step.schema(), rename.to());
        }
    }

    private static void move(IcebergTable copy, IcebergTable renamed, TableStep step) {
        try {
            copy.renameTo(renamed);
        } catch (UnsupportedOperationException e) {
            throw (FoldException) byHand(
                            step,
                            "it was renamed, and the catalog cannot rename its copy",
                            "move the rows of " + copy + " to " + renamed + " and drop the former")
                    .initCause(e);
        }
    }

    /** The table exists already, since a user made it, or an earlier job. */
    private void adopt(IcebergTable copy, TableStructure table, TableStep step) {
        StructType columns = copy.columns();
        for (TableColumn column : table.columns()) {
            StructField field = IcebergTable.find(columns, column.name());
            if (field == null) {
                // Whatever its default is now, the stored rows may have had other values.
                addColumn(copy, TableColumn.of(column.name(), column.type()), step);
            } else {
                retype(copy, field, column, step);
            }
        }
    }

    private void addColumn(IcebergTable copy, TableColumn column, TableStep step) {
        StructType columns = copy.columns();
        StructField field = IcebergTable.find(columns, column.name());
        DataType type = SparkTypes.of(column.type());
        if (field != null) {
            retype(copy, field, column, step);
        } else if (column.defaultKnown() || copy.isEmpty()) {
            copy.addColumn(column.name(), type, previous(column.name(), step.schema(), columns));
        } else {
            throw new FoldException(
                    step.table(),
                    "it has the new column " + column.name() + ", and no event tells its values in the older rows",
                    "add the column to " + copy + " as " + spell(type) + ", fill it unless those values are NULL, and"
                            + " start the job again");
        }
    }

    /** The copy's column that comes before this one in the table, or null if none does. */
    private static @Nullable String previous(String name, StructType table, StructType copy) {
        String previous = null;
        for (StructField field : table.isEmpty() ? copy.fields() : table.fields()) {
            if (field.name().equals(name)) {
                break;
            }
            StructField ofCopy = IcebergTable.find(copy, field.name());
            previous = ofCopy == null ? previous : ofCopy.name();
        }
        return previous;
    }

    private void fillColumn(IcebergTable copy, TableColumn column, TableStep step) {
        if (column.defaultValue() != null) {
            String name = quote(column.name());
            copy.withView(
                    NetRows.defaultOf(spark, step.table(), column),
                    view -> copy.sql(
                            "MERGE INTO %1$s t USING %2$s s ON t.%3$s IS NULL WHEN MATCHED THEN UPDATE SET t.%3$s = s.row.%3$s"
                                    .formatted(copy, view, name)));
        }
    }

    private void modifyColumn(IcebergTable copy, TableColumn column, @Nullable TableStructure before, TableStep step) {
        StructField field = copy.column(column.name());
        if (field == null) {
            addColumn(copy, TableColumn.of(column.name(), column.type()), step);
            return;
        }
        if (before != null) {
            TableColumn old = before.column(column.name());
            DataType oldType = SparkTypes.of(old.type());
            DataType type = SparkTypes.of(column.type());
            // retype sees only what changes Spark's type, and values can be rounded or cut within one type.
            if (!TargetRules.keepsValues(old, column) && holds(oldType, type) && !copy.isEmpty()) {
                throw byHand(
                        step,
                        "the column " + column.name() + " changed from " + old.type() + " to " + column.type()
                                + ", which can round or cut its values",
                        "do the same to the values in " + copy + ", if it changed any");
            }
        }
        retype(copy, field, column, step);
    }

    private void retype(IcebergTable copy, StructField field, TableColumn column, TableStep step) {
        DataType type = SparkTypes.of(column.type());
        if (holds(field.dataType(), type)) {
            return;
        }
        if (holds(type, field.dataType())) {
            copy.alter("ALTER COLUMN " + quote(field.name()) + " TYPE " + spell(type));
        } else if (copy.isEmpty()) {
            // A column's first rows can tell another type than its DDL did.
            String previous = previous(field.name(), copy.columns(), copy.columns());
            copy.alter("DROP COLUMN " + quote(field.name()));
            copy.addColumn(field.name(), type, previous);
        } else {
            throw new FoldException(
                    step.table(),
                    "the column " + column.name() + " is now " + column.type() + ", and Iceberg cannot change "
                            + spell(field.dataType()) + " to " + spell(type),
                    "in " + copy + ", replace the column with one of that type that holds its converted values, and"
                            + " start the job again");
        }
    }

    /** Whether two types are the same, or Iceberg can promote the narrow one to the wide one. */
    private static boolean holds(DataType wide, DataType narrow) {
        if (wide instanceof DecimalType one && narrow instanceof DecimalType other) {
            return one.scale() == other.scale() && one.precision() >= other.precision();
        }
        return wide.sameType(narrow)
                || (wide.equals(DataTypes.LongType) && narrow.equals(DataTypes.IntegerType))
                || (wide.equals(DataTypes.DoubleType) && narrow.equals(DataTypes.FloatType));
    }

    private static FoldException byHand(TableStep step, String problem, String cure) {
        return new FoldException(step.table(), problem, cure + ", and then " + step.howToPass());
    }
}
