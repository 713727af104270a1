package io.changewire.tables;

import io.changewire.ColumnType;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.internal.cell.CellRow;
import io.changewire.tables.types.Spellings;
import org.jspecify.annotations.Nullable;

/** Lays the rows of one schema out as their table's columns. A row that is laid out so already is not copied. */
final class Projection {
    private final TableStructure structure;
    private final RowSchema target;
    private final RowSchema schema;

    /** For each of the schema's columns, its index in the table. */
    private final int[] indexes;

    private final boolean[] converts;
    private final boolean isIdentity;

    Projection(RowSchema schema, TableStructure structure, RowSchema target) {
        this.schema = schema;
        this.structure = structure;
        this.target = target;
        indexes = new int[schema.size()];
        converts = new boolean[schema.size()];
        ColumnIndex inTable = new ColumnIndex(structure);
        boolean same = schema.size() == target.size();
        for (int column = 0; column < indexes.length; column++) {
            indexes[column] = inTable.ofRows(schema.column(column).name());
            ColumnType from = schema.column(column).type();
            ColumnType to = target.column(indexes[column]).type();
            converts[column] = from.kind() != to.kind()
                    || (to.kind() == ColumnType.Kind.DECIMAL
                            && to.scale().isPresent()
                            && !to.scale().equals(from.scale()));
            same &= indexes[column] == column && !converts[column];
        }
        isIdentity = same;
    }

    RowImage apply(RowImage image) {
        if (isIdentity) {
            return image;
        }
        CellRow row = CellRow.of(image);
        RowImages.Builder laidOut = new RowImages.Builder(target);
        for (int column = 0; column < indexes.length; column++) {
            if (row.isPresent(column)) {
                laidOut.set(indexes[column], converts[column] ? converted(row, column) : row.detached(column));
            }
        }
        return laidOut.build();
    }

    private @Nullable Object converted(CellRow row, int column) {
        Object value = row.held(column);
        if (value == null) {
            return null;
        }
        ColumnType from = schema.column(column).type();
        ColumnType to = target.column(indexes[column]).type();
        Object converted = Spellings.read(value, from, to, schema.format());
        if (converted == null) {
            boolean isUntyped = Spellings.isUntyped(from);
            throw new FoldException(
                    structure.table(),
                    "a value of the column " + schema.column(column).name()
                            + (isUntyped ? "" : ", sent as " + from + ",") + " cannot be read as the table's " + to,
                    isUntyped
                            ? "the message has no types, so give the option column-types"
                            : FoldException.REPLAY_CURE);
        }
        return converted;
    }
}
