package io.changewire.iceberg;

import io.changewire.DecodeException;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.flink.row.StoredColumns;
import java.io.Serial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.util.Collector;
import org.apache.iceberg.Table;
import org.apache.iceberg.flink.sink.dynamic.DynamicRecord;
import org.apache.iceberg.flink.sink.dynamic.DynamicRecordGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Makes the dynamic sink's records of what a {@link Follower} emits, and keeps each table's schema ready for them.
 *
 * <p>The sink has a writer for each schema, and within one checkpoint a writer can delete only the rows that it wrote
 * itself. So until the checkpoint after a change of schema, each key is also deleted under the schemas before it.
 */
@SuppressWarnings("NullAway.Init") // The sink calls open first.
final class ChangeRecordGenerator implements DynamicRecordGenerator<Tuple3<Long, RowChange, RowChange>> {
    @Serial
    private static final long serialVersionUID = 1;

    private final IcebergTables settings;
    private transient TableCatalog catalog;
    private transient Map<TableId, Layouts> tables;

    ChangeRecordGenerator(IcebergTables settings) {
        this.settings = settings;
    }

    @Override
    public void open(OpenContext context) {
        catalog = new TableCatalog(settings);
        tables = new HashMap<>();
    }

    @Override
    public void generate(Tuple3<Long, RowChange, RowChange> write, Collector<DynamicRecord> out) {
        long checkpoints = write.f0;
        RowSchema structure = write.f1.schema();
        RowChange change = write.f2;
        Layouts layouts = tables.computeIfAbsent(structure.table(), table -> new Layouts());
        Layout layout = layouts.advance(checkpoints, structure);
        RowImage row = change.row();
        DynamicRecord record;
        try {
            record = change.operation() == Operation.DELETE ? layout.delete(row) : layout.put(row);
        } catch (DecodeException e) {
            throw StoredColumns.withCure(e);
        }
        for (Layout older : layouts.older) {
            DynamicRecord delete;
            try {
                delete = older.delete(row);
            } catch (DecodeException e) {
                // The key is too large for its older type, so no row had it then.
                continue;
            }
            out.collect(delete);
        }
        out.collect(record);
    }

    /** One table's layout, and the others under which rows were written since the last checkpoint. */
    private final class Layouts {
        final List<Layout> older = new ArrayList<>();
        private @Nullable Layout current;
        private long checkpoints = -1;

        Layout advance(long now, RowSchema structure) {
            boolean wroteSinceCheckpoint = checkpoints == now;
            checkpoints = now;
            if (!wroteSinceCheckpoint) {
                older.clear();
            }
            if (current == null || !current.structure.equals(structure)) {
                Table table = catalog.holding(structure);
                Layout next = new Layout(catalog.nameOf(structure.table()), table.schema(), table.spec(), structure);
                if (current != null && wroteSinceCheckpoint && !current.writesAs(next)) {
                    older.add(current);
                }
                older.replaceAll(layout -> layout.of(structure));
                current = next;
            }
            return current;
        }
    }
}
