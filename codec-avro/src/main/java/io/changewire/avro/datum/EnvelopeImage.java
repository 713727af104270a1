package io.changewire.avro.datum;

import io.changewire.Column;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.spi.Cells;
import io.changewire.spi.connect.UnavailableValue;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The record of an envelope's {@code before} or {@code after}. */
final class EnvelopeImage {
    private static final int SHORTEST_PLACEHOLDER = UnavailableValue.TEXT.length();
    // As an array of doubles, with a union's index before each.
    private static final int LONGEST_PLACEHOLDER = 10 * SHORTEST_PLACEHOLDER;

    private final RecordNode record;
    private final RowSchemas schemas;
    private final int[] spans;
    private final int[] collections;

    EnvelopeImage(RecordNode record, RowSchemas schemas) {
        this.record = record;
        this.schemas = schemas;
        spans = columnsOf(EnumSet.of(Kind.TEXT, Kind.JSON, Kind.ENUM, Kind.SET, Kind.BINARY, Kind.DECIMAL));
        collections = columnsOf(EnumSet.of(Kind.ARRAY, Kind.MAP));
    }

    private int[] columnsOf(Set<Kind> kinds) {
        return record.schema().columns().stream()
                .filter(column -> kinds.contains(column.type().kind()))
                .mapToInt(Column::position)
                .toArray();
    }

    RowCells read(Input in, int depth) {
        return record.readCells(in, depth);
    }

    /** The image of cells that {@link #read} gave, once {@code source} has told the table. */
    RowImage build(RowCells row, byte[] bytes, TableId table, List<String> key) {
        RowSchema schema = schemas.of(table, key);
        long[] cells = row.cells;
        for (int column : spans) {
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
