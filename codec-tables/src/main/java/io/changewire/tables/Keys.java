package io.changewire.tables;

import io.changewire.ColumnType;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.RowDiff;
import io.changewire.internal.value.ValueText;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The identity of some of a row's columns: an object that is equal where their values are. */
final class Keys {
    private final TableStructure structure;
    private final int[] columns;
    private final boolean isOneInteger;

    Keys(TableStructure structure, int[] columns) {
        this.structure = structure;
        this.columns = columns;
        ColumnType.Kind kind =
                columns.length == 1 ? structure.columns().get(columns[0]).type().kind() : null;
        isOneInteger = kind == ColumnType.Kind.INT || kind == ColumnType.Kind.LONG;
    }

    static FoldException absent(TableId table, String column) {
        return new FoldException(
                table,
                "no event told the key column " + column + " of a row",
                "have the database log whole rows, or name the columns that identify a row in the option table-keys");
    }

    /** The identity of a row, whose absent columns {@code fallback} supplies. */
    Object of(RowImage row, @Nullable RowImage fallback) {
        if (isOneInteger) {
            RowImage holder = holder(row, fallback, columns[0]);
            return holder.isNull(columns[0]) ? "" : (Object) holder.getLong(columns[0]);
        }
        StringBuilder identity = new StringBuilder();
        for (int column : columns) {
            append(identity, holder(row, fallback, column), column);
        }
        return identity.toString();
    }

    /** Appends a value. Its length keeps ("ab", "c") apart from ("a", "bc"), and numbers compare by value. */
    static void append(StringBuilder identity, RowImage row, int column) {
        Object value = CellRow.of(row).held(column);
        if (value == null) {
            identity.append('-');
        } else {
            String text = ValueText.of(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
            identity.append(text.length()).append(':').append(text);
        }
    }

    private RowImage holder(RowImage row, @Nullable RowImage fallback, int column) {
        if (row.isPresent(column)) {
            return row;
        }
        if (fallback == null || !fallback.isPresent(column)) {
            throw absent(structure.table(), structure.columns().get(column).name());
        }
        return fallback;
    }

    /** Whether two images of one change surely have the same key. It reads as little as it can. */
    boolean isUnchanged(RowImage before, RowImage after) {
        for (int column : columns) {
            if (before.isPresent(column) && !RowDiff.isUnchanged(before, after, column)) {
                return false;
            }
        }
        return true;
    }
}
