package io.changewire.tables;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.Limits;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.Place;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The changes of structure that a row's schema shows. They only add and widen: a minimal image also lacks columns. */
final class Derivation {
    private Derivation() {}

    /** The table of a first row. */
    static TableStructure structure(RowChange row) {
        RowSchema schema = row.schema();
        boolean isDocument = isDocument(row);
        List<TableColumn> columns = schema.columns().stream()
                .map(column -> new TableColumn(column.name(), column.type(), isDocument, null))
                .toList();
        return new TableStructure(schema.table(), columns, keyOf(schema), false);
    }

    /** In MongoDB a field that a document lacks is NULL, and each document has fields of its own. */
    static boolean isDocument(RowChange row) {
        return "mongodb".equals(row.source().extras().get("connector"));
    }

    private static List<String> keyOf(RowSchema schema) {
        for (String name : schema.keyColumns()) {
            if (schema.indexOf(name) < 0) {
                throw Keys.absent(schema.table(), name);
            }
        }
        return schema.keyColumns();
    }

    /** What the structure needs before it can hold the row. */
    static List<Clause> changes(TableStructure structure, RowChange row, TableHistory history) {
        RowSchema schema = row.schema();
        TableId table = structure.table();
        List<Clause> changes = new ArrayList<>();
        String previous = null;
        for (Column column : schema.columns()) {
            int index = Projection.indexOf(structure, column.name());
            if (index < 0) {
                checkCanAppear(structure, row, column.name(), history.lastShape());
                Place place = previous == null || isDocument(row) ? Place.UNSTATED : new Place(false, previous);
                TableColumn added = new TableColumn(column.name(), nullable(column.type()), isDocument(row), null);
                changes.add(Clause.of(new AddColumn(table, added, place)));
            } else {
                TableColumn known = structure.columns().get(index);
                // DDL tells a type more exactly than a message without declared types, even in a derived table.
                boolean isFromDdl = structure.declared()
                        || (!known.type().declared().isEmpty()
                                && column.type().declared().isEmpty());
                ColumnType type = inZoneOfRows(known.type(), column.type());
                if (!isFromDdl || type.kind() == ColumnType.Kind.ANY) {
                    type = widened(structure, retyped(known, type), column.type(), row);
                }
                if (!type.equals(known.type())) {
                    changes.add(Clause.of(new ModifyColumn(table, retyped(known, type), Place.UNSTATED)));
                }
            }
            previous = column.name();
        }
        if (changesKey(structure, schema, history)) {
            changes.add(Clause.of(new ChangeKey(table, keyOf(schema))));
        }
        return changes;
    }

    private static void checkCanAppear(
            TableStructure structure, RowChange row, String name, Collection<String> lastShape) {
        if (structure.declared()) {
            throw new FoldException(
                    structure.table(),
                    "a row has the column " + name + ", which the DDL so far has not given the table",
                    Alterations.REPLAY_CURE);
        }
        for (String old : lastShape) {
            if (row.schema().indexOf(old) < 0 && !isDocument(row)) {
                throw new FoldException(
                        structure.table(),
                        "the column " + old + " vanished as the column " + name
                                + " appeared, and without DDL a rename looks like a drop and an add",
                        "have the producer send DDL, or start again from a snapshot taken after the change");
            }
        }
    }

    /** Without the option {@code time-zone}, Canal's TIMESTAMP values are wall-clock times, and so is their column. */
    static ColumnType inZoneOfRows(ColumnType declared, ColumnType ofRows) {
        return declared.kind() == ColumnType.Kind.TIMESTAMP
                        && ofRows.kind() == ColumnType.Kind.DATETIME
                        && MySqlType.parse(ofRows.declared()).family() == MySqlType.Family.TIMESTAMP
                ? MySqlType.parse(declared.declared()).columnType(null).toBuilder()
                        .nullable(declared.nullable().orElse(true))
                        .build()
                : declared;
    }

    private static ColumnType widened(TableStructure structure, TableColumn known, ColumnType ofRows, RowChange row) {
        ColumnType type = known.type();
        boolean staysNotNull =
                !type.nullable().orElse(true) && !ofRows.nullable().orElse(false);
        boolean waitsForRows = structure.declared() && ofRows.kind() != ColumnType.Kind.ANY;
        ColumnType wide;
        if (ofRows.kind() == ColumnType.Kind.ANY || (!waitsForRows && Widening.holds(type, ofRows))) {
            wide = type;
        } else if (waitsForRows || Widening.holds(ofRows, type) || takesOver(ofRows, type)) {
            wide = ofRows;
        } else if (type.kind() == ofRows.kind() && type.kind() != ColumnType.Kind.DECIMAL) {
            wide = ColumnType.of(
                    isInteger(type)
                            ? ColumnType.Kind.DECIMAL
                            : type.kind() == ColumnType.Kind.ENUM ? ColumnType.Kind.TEXT : type.kind());
        } else if (isExact(type) && isExact(ofRows)) {
            wide = decimalForBoth(type, ofRows);
        } else if (isDocument(row)) {
            wide = ColumnType.of(ColumnType.Kind.ANY);
        } else {
            throw new FoldException(
                    structure.table(),
                    "the column " + known.name() + " changed from " + type + " to " + ofRows
                            + ", and without DDL its old values are not known",
                    "have the producer send DDL, or start again from a snapshot taken after the change");
        }
        return staysNotNull ? wide : nullable(wide);
    }

    /** Whether the database prints the old values as the new text holds them. */
    private static boolean takesOver(ColumnType text, ColumnType old) {
        return text.kind() == ColumnType.Kind.TEXT && isExact(old);
    }

    private static boolean isInteger(ColumnType type) {
        return isExact(type) && type.kind() != ColumnType.Kind.DECIMAL;
    }

    private static boolean isExact(ColumnType type) {
        return switch (type.kind()) {
            case INT, LONG, BIG_INTEGER, DECIMAL -> true;
            default -> false;
        };
    }

    /** The database has converted every old value to the new type, but a replay can bring the old type back. */
    private static ColumnType decimalForBoth(ColumnType one, ColumnType other) {
        int scale = Math.max(one.scale().orElse(0), other.scale().orElse(0));
        long whole = Math.max(Widening.wholeDigits(one), Widening.wholeDigits(other));
        ColumnType.Builder both = ColumnType.builder(ColumnType.Kind.DECIMAL).scale(scale);
        return (whole + scale <= Limits.MAX_DIGITS ? both.precision((int) whole + scale) : both).build();
    }

    private static ColumnType nullable(ColumnType type) {
        return type.nullable().orElse(true)
                ? type
                : type.toBuilder().nullable(true).build();
    }

    static TableColumn retyped(TableColumn column, ColumnType type) {
        Object value = column.defaultValue();
        Object converted = value == null ? null : Retyping.convert(value, column.type(), type);
        return new TableColumn(
                column.name(), type, column.defaultKnown() && (value == null || converted != null), converted);
    }

    /** DDL's key outranks another that rows name. A minimal image can name only a part of the key, or none of it. */
    private static boolean changesKey(TableStructure structure, RowSchema schema, TableHistory history) {
        List<String> known = structure.key();
        List<String> told = schema.keyColumns();
        if (known.isEmpty()) {
            return !told.isEmpty();
        }
        if (told.isEmpty()) {
            return history.rowsToldKey() && known.stream().allMatch(name -> schema.indexOf(name) >= 0);
        }
        return !structure.declared()
                && !(known.containsAll(told)
                        && known.stream().allMatch(name -> told.contains(name) || schema.indexOf(name) < 0));
    }
}
