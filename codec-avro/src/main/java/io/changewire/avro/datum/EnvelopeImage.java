package io.changewire.avro.datum;

import io.changewire.Column;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.spi.Cells;
import io.changewire.spi.connect.UnavailableValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An envelope's {@code before} or {@code after}. Its cells wait here until {@code source} has told the table. */
final class EnvelopeImage {
    private static final int SHORTEST_PLACEHOLDER = UnavailableValue.TEXT.length();
    // As an array of doubles, with a union's index before each.
    private static final int LONGEST_PLACEHOLDER = 10 * SHORTEST_PLACEHOLDER;

    private final RecordNode record;
    private final RowSchemas schemas;
    private final int[] collections;
    private @Nullable RowCells pending;

    EnvelopeImage(RecordNode record, RowSchemas schemas) {
        this.record = record;
        this.schemas = schemas;
        collections = record.schema().columns().stream()
                .filter(column ->
                        column.type().kind() == Kind.ARRAY || column.type().kind() == Kind.MAP)
                .mapToInt(Column::position)
                .toArray();
    }

    void read(Input in, boolean present, int depth) {
        pending = present ? record.readCells(in, depth) : null;
    }

    /** The image last read, over the copy of its message. */
    @Nullable
    RowImage take(byte[] bytes, TableId table, List<String> key) {
        RowCells row = pending;
        if (row == null) {
            return null;
        }
        pending = null;
        RowSchema schema = schemas.of(table, key);
        long[] cells = row.cells;
        for (int column = 0; column < cells.length; column++) {
            if (UnavailableValue.isAt(bytes, cells[column])) {
                cells[column] = Cells.ABSENT;
            }
        }
        for (int column : collections) {
            if (mayBePlaceholder(cells[column]) && isPlaceholder(row.toImage(schema, bytes), column)) {
                cells[column] = Cells.ABSENT;
            }
        }
        return row.toImage(schema, bytes);
    }

    private static boolean mayBePlaceholder(long cell) {
        return Cells.isSpan(cell)
                && Cells.length(cell) >= SHORTEST_PLACEHOLDER
                && Cells.length(cell) <= LONGEST_PLACEHOLDER;
    }

    private static boolean isPlaceholder(RowImage image, int column) {
        try {
            return UnavailableValue.is(image.get(column));
        } catch (DecodeException e) {
            return false; // A bad value fails when it is read, like any other.
        }
    }
}
