package io.changewire.tables;

import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.Cells;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Operations on rows that are laid out as their table's columns. */
final class RowImages {
    private RowImages() {}

    static boolean isWhole(RowImage row) {
        for (int column = 0; column < row.size(); column++) {
            if (!row.isPresent(column)) {
                return false;
            }
        }
        return true;
    }

    /** The row, with its absent cells taken from another. */
    static RowImage over(RowImage row, @Nullable RowImage base, RowSchema schema) {
        if (base == null || !addsTo(row, base)) {
            return row;
        }
        Builder merged = new Builder(schema);
        for (int column = 0; column < row.size(); column++) {
            RowImage holder = row.isPresent(column) ? row : base;
            if (holder.isPresent(column)) {
                merged.set(column, CellRow.of(holder).detached(column));
            }
        }
        return merged.build();
    }

    private static boolean addsTo(RowImage row, RowImage base) {
        for (int column = 0; column < row.size(); column++) {
            if (!row.isPresent(column) && base.isPresent(column)) {
                return true;
            }
        }
        return false;
    }

    /** A row of the defaults that are known. */
    static RowImage defaults(TableStructure structure, RowSchema schema) {
        Builder row = new Builder(schema);
        for (int index = 0; index < schema.size(); index++) {
            TableColumn column = structure.columns().get(index);
            if (column.defaultKnown()) {
                row.set(index, column.defaultValue());
            }
        }
        return row.build();
    }

    static void requireWhole(TableStructure structure, List<RowImage> rows) {
        for (RowImage row : rows) {
            for (int column = 0; column < row.size(); column++) {
                if (!row.isPresent(column)) {
                    throw new FoldException(
                            structure.table(),
                            "no event told the column "
                                    + structure.columns().get(column).name() + " of some rows: the"
                                    + " database did not log it, or it was added, converted or dropped after they were written",
                            "start from a snapshot taken after the column last changed, or leave it out with exclude-columns");
                }
            }
        }
    }

    /** Builds a row of values that suit their columns already. A column that is not set is absent. */
    static final class Builder {
        private static final byte[] NO_BYTES = {};

        private final RowSchema schema;
        private final long[] cells;
        private final Object[] objects;

        Builder(RowSchema schema) {
            this.schema = schema;
            cells = new long[schema.size()];
            objects = new Object[schema.size()];
        }

        void set(int column, @Nullable Object value) {
            cells[column] = value == null ? Cells.NULL : Cells.OBJECT;
            if (value != null) {
                objects[column] = value;
            }
        }

        RowImage build() {
            return new CellRow(schema, NO_BYTES, cells, objects);
        }
    }
}
