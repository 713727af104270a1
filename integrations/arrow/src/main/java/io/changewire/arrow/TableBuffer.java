package io.changewire.arrow;

import io.changewire.DecodeException;
import io.changewire.RowChange;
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
    private final Stage stage;
    private final List<ColumnBuffer> all = new ArrayList<>();

    TableBuffer(RowSchema schema, Layout layout, Heap allTables) {
        this.schema = schema;
        lane = layout.lane(schema);
        heap = new Heap(allTables);
        ColumnTypes types = new ColumnTypes(schema.table(), layout, heap);
        own = new OwnColumns(schema, layout, types);
        prefix = own.prefix;
        List<ColumnBuffer> columns = types.of(schema.columns());
        stage = new Stage(columns, own.staged, heap);
        all.addAll(own.all);
        all.addAll(columns);
        arrowSchema = new Schema(all.stream().map(column -> column.field).toList());
    }

    int size() {
        return stage.size();
    }

    /** After a failure, call {@link #truncate}. */
    void append(RowChange change, Place place) {
        boolean anyAbsent = stage.add(CellRow.of(change.row()));
        if (anyAbsent && !own.marksAbsent()) {
            throw new DecodeException("the column is absent, and would look like NULL without the column _absent")
                    .advise("have the database log whole rows, or keep the columns of the change")
                    .in(schema.table(), OwnColumns.absentIn(change.row()).get(0));
        }
        own.append(change, place, stage, anyAbsent);
    }

    void truncate(int rows) {
        all.forEach(column -> column.truncate(Math.min(rows, column.size())));
        stage.truncate(rows);
        committed = rows;
    }

    VectorSchemaRoot toVectors(BufferAllocator allocator) {
        stage.moveAll();
        RecordParts parts = new RecordParts();
        for (ColumnBuffer column : all) {
            column.padTo(size());
            column.describe(parts);
        }
        return parts.load(arrowSchema, size(), allocator);
    }
}
