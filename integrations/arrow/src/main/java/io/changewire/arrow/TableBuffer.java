package io.changewire.arrow;

import io.changewire.DecodeException;
import io.changewire.RowSchema;
import io.changewire.internal.cell.CellRow;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** One table's next batch, in arrays on the heap. They are quicker to fill than Arrow's buffers, and easy to cut back. */
final class TableBuffer {
    final Object lane;
    final Heap heap;
    final String prefix;
    final Schema arrowSchema;
    RowSchema schema;
    /** The rows of the messages that were added whole. */
    int committed;

    private final OwnColumns own;
    private final ColumnBuffer[] columns;
    private final List<ColumnBuffer> all = new ArrayList<>();
    private int size;

    TableBuffer(RowSchema schema, Layout layout, Heap allTables) {
        this.schema = schema;
        lane = layout.lane(schema);
        heap = new Heap(allTables);
        ColumnTypes types = new ColumnTypes(schema.table(), layout, heap);
        own = new OwnColumns(schema, layout, types);
        prefix = own.prefix;
        columns = types.of(schema.columns()).toArray(new ColumnBuffer[0]);
        all.addAll(own.all);
        all.addAll(List.of(columns));
        arrowSchema = new Schema(all.stream().map(column -> column.field).toList());
    }

    int size() {
        return size;
    }

    /** Appends a run, one column at a time. After a failure, call {@link #truncate}. */
    void append(Run run) {
        CellRow[] rows = run.rows;
        int count = run.size;
        boolean anyAbsent = false;
        for (int column = 0; column < columns.length; column++) {
            anyAbsent |= columns[column].fill(rows, count, column);
        }
        if (anyAbsent && !own.marksAbsent()) {
            throw absent(rows);
        }
        own.append(run, size, anyAbsent);
        size += count;
    }

    private DecodeException absent(CellRow[] rows) {
        for (int index = 0; ; index++) {
            List<String> names = OwnColumns.absentIn(rows[index]);
            if (!names.isEmpty()) {
                return new DecodeException("the column is absent, and would look like NULL without the column _absent")
                        .advise("have the database log whole rows, or keep the columns of the change")
                        .in(schema.table(), names.get(0));
            }
        }
    }

    void truncate(int rows) {
        all.forEach(column -> column.truncate(Math.min(rows, column.size())));
        size = rows;
        committed = rows;
    }

    VectorSchemaRoot toVectors(BufferAllocator allocator) {
        RecordParts parts = new RecordParts();
        for (ColumnBuffer column : all) {
            column.padTo(size);
            column.describe(parts);
        }
        return parts.load(arrowSchema, size, allocator);
    }
}
