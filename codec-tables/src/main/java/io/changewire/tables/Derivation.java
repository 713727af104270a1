package io.changewire.tables;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.Limits;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.mysql.MySqlType;
import io.changewire.internal.table.Producers;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.ddl.Clause;
import io.changewire.tables.types.Retyping;
import io.changewire.tables.types.Widening;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The changes of structure that a row's schema shows. They only add and widen: a minimal image also lacks columns. */
final class Derivation {
    private static final String CURE =
            "have the producer send DDL, or start again from a snapshot taken after the change";

    private Derivation() {}

    /** The table of a first row. */
    static TableStructure structure(RowChange row) {
        RowSchema schema = row.schema();
        boolean isDocument = Producers.isDocument(row);
        List<TableColumn> columns = schema.columns().stream()
                .map(column -> new TableColumn(column.name(), column.type(), isDocument, null))
                .toList();
        return new TableStructure(schema.table(), columns, keyOf(schema), false);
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
        ColumnIndex indexes = new ColumnIndex(structure);
        boolean isDocument = Producers.isDocument(row);
        boolean mayAdd = false;
        if (!structure.declared() && !isDocument && !Producers.isMySql(table)) {
            checkKeepsOrder(schema, history.lastShape());
        }
        for (Column column : schema.columns()) {
            int index = indexes.ofRows(column.name());
            if (index < 0) {
                if (!mayAdd) {
                    checkCanAppear(structure, row, column.name(), history.lastShape());
                    mayAdd = true;
                }
                Place place = previous == null || isDocument ? Place.UNSTATED : new Place(false, previous);
                TableColumn added = new TableColumn(column.name(), nullable(column.type()), isDocument, null);
                changes.add(Clause.of(new AddColumn(table, added, place)));
            } else {
                TableColumn known = structure.columns().get(index);
                // DDL tells a type more exactly than a message without declared types, even in a derived table.
                boolean isFromDdl = structure.declared()
                        || (!known.type().declared().isEmpty()
                                && column.type().declared().isEmpty());
                ColumnType type = inZoneOfRows(known.type(), column.type());
                if (!isFromDdl || type.kind() == ColumnType.Kind.ANY) {
                    if (Widening.rounds(type, column.type()) && !isDocument && history.isNewerThanTypes(row)) {
                        throw retypedWithoutDdl(table, known.name(), type, column.type());
                    }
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

    /**
     * Only MySQL can move a column. Elsewhere, one that comes later than it did is another column of the same name. A tool
     * that sorts a message's members would also move the first, and is most likely at work where there is no schema.
     */
    private static void checkKeepsOrder(RowSchema schema, List<String> lastShape) {
        int previous = -1;
        for (String name : lastShape) {
            int index = schema.indexOf(name);
            if (index < 0) {
                continue;
            }
            if (schema.column(index).type().kind() == ColumnType.Kind.ANY || (previous < 0 && index > 0)) {
                return;
            }
            if (index < previous) {
                throw new FoldException(
                        schema.table(),
                        "the column " + schema.column(previous).name()
                                + " has moved, so another column has taken its name, and its old values are not known",
                        CURE);
            }
            previous = index;
        }
    }

    private static void checkCanAppear(
            TableStructure structure, RowChange row, String name, Collection<String> lastShape) {
        if (structure.declared()) {
            throw new FoldException(
                    structure.table(),
                    "a row has the column " + name + ", which the DDL so far has not given the table",
                    FoldException.REPLAY_CURE);
        }
        for (String old : lastShape) {
            if (row.schema().indexOf(old) < 0 && !Producers.isDocument(row)) {
                throw new FoldException(
                        structure.table(),
                        "the column " + old + " vanished as the column " + name
                                + " appeared, and without DDL a rename looks like a drop and an add",
                        CURE);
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
                    Widening.isInteger(type)
                            ? ColumnType.Kind.DECIMAL
                            : type.kind() == ColumnType.Kind.ENUM ? ColumnType.Kind.TEXT : type.kind());
        } else if (Widening.isExact(type) && Widening.isExact(ofRows)) {
            wide = decimalForBoth(type, ofRows);
        } else if (Producers.isDocument(row)) {
            wide = ColumnType.of(ColumnType.Kind.ANY);
        } else {
            throw retypedWithoutDdl(structure.table(), known.name(), type, ofRows);
        }
        return staysNotNull ? wide : nullable(wide);
    }

    private static FoldException retypedWithoutDdl(TableId table, String column, ColumnType from, ColumnType to) {
        return new FoldException(
                table,
                "the column " + column + " changed from " + from + " to " + to
                        + ", and without DDL its old values are not known",
                CURE);
    }

    /** Whether the database prints the old values as the new text holds them. */
    private static boolean takesOver(ColumnType text, ColumnType old) {
        return text.kind() == ColumnType.Kind.TEXT && Widening.isExact(old);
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
