package io.changewire.tables;

import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.RowDiff;
import io.changewire.internal.value.ValueText;
import io.changewire.tables.types.Widening;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The identity of some of a row's columns: an object that is equal where their values are. */
final class Keys {
    private final TableStructure structure;
    private final int[] columns;
    private final boolean isOneInteger;

    Keys(TableStructure structure, int[] columns) {
        this.structure = structure;
        this.columns = columns;
        isOneInteger = columns.length == 1
                && Widening.isInteger(structure.columns().get(columns[0]).type());
    }

    static FoldException absent(TableId table, String column) {
        return new FoldException(
                table,
                "no event told the key column " + column + " of a row",
                "check the key's spelling if the option table-keys names it; otherwise have the database log whole rows,"
                        + " in a format that carries the old key, or name other columns that identify a row in table-keys");
    }

    /** The identity of a row, whose absent columns {@code fallback} supplies. */
    Object of(RowImage row, @Nullable RowImage fallback) {
        if (isOneInteger) {
            CellRow holder = CellRow.of(holder(row, fallback, columns[0]));
            long number = holder.tryLong(columns[0]);
            Object value = number != CellReader.NO_LONG ? (Object) number : holder.held(columns[0]);
            // Only an unsigned BIGINT can be too large for a long.
            if (value instanceof Number known
                    && !(value instanceof BigInteger large && large.bitLength() >= Long.SIZE)) {
                return value instanceof Long ? value : (Object) known.longValue();
            }
        }
        StringBuilder identity = new StringBuilder();
        for (int column : columns) {
            append(identity, holder(row, fallback, column), column);
        }
        return identity.toString();
    }

    /** The identity of these values. */
    static String of(List<@Nullable Object> values) {
        StringBuilder identity = new StringBuilder();
        values.forEach(value -> append(identity, value));
        return identity.toString();
    }

    /** The identity of a present cell. */
    static String of(RowImage row, int column) {
        return of(Collections.singletonList(CellRow.of(row).held(column)));
    }

    /** Whether two rows have the same value in a column that both have present. */
    static boolean isSame(RowImage one, RowImage other, int column) {
        return of(one, column).equals(of(other, column));
    }

    static void append(StringBuilder identity, RowImage row, int column) {
        append(identity, CellRow.of(row).held(column));
    }

    /** Appends a value. Its length keeps ("ab", "c") apart from ("a", "bc"), and numbers compare by value. */
    private static void append(StringBuilder identity, @Nullable Object value) {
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

    /** A row with only these columns. */
    RowImage only(RowImage row, RowSchema schema) {
        RowImages.Builder key = new RowImages.Builder(schema);
        for (int column : columns) {
            key.set(column, CellRow.of(holder(row, null, column)).detached(column));
        }
        return key.build();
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
