package io.changewire.internal.guard;

import io.changewire.ChangeEvent;
import io.changewire.Column;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.internal.cache.BoundedCache;
import io.changewire.internal.cache.SchemaCache;
import java.util.Set;

/**
 * Refuses a minimal image that shows no gap, because its producer does not name the columns that it leaves out. The
 * table's last insert names them. Safe to share between threads.
 */
final class UnnamedColumns {
    private static final Set<String> PRODUCERS =
            Set.of("canal-protobuf", "canal-json", "maxwell-json", "dms-json", "ogg-json");

    private final String format;
    private final BoundedCache<TableId, RowSchema> inserted =
            BoundedCache.byValue(SchemaCache.MAX_BYTES, (table, schema) -> SchemaCache.weight(schema));

    UnnamedColumns(String format) {
        this.format = format;
    }

    @SuppressWarnings("ReferenceEquality") // A decoder gives rows of one layout the same schema.
    void check(ChangeEvent event) {
        if (event instanceof SchemaChange) {
            // A rename or a swap changes the columns of tables that the event does not name.
            inserted.clear();
        }
        if (!(event instanceof RowChange change)) {
            return;
        }
        RowSchema schema = change.schema();
        RowSchema known = inserted.find(schema.table());
        if (known == schema || schema.hasWholeRows() || !PRODUCERS.contains(schema.format())) {
            return;
        }
        if (change.operation() == Operation.INSERT) {
            if (!schema.equals(known)) {
                inserted.put(schema.table(), schema);
            }
        } else if (known != null && looksMinimal(change)) {
            for (Column column : known.columns()) {
                if (schema.indexOf(column.name()) < 0) {
                    throw PartialRows.notLogged(format, schema.table(), column.name());
                }
            }
        }
    }

    /** Any other change may only follow a DROP COLUMN that the stream does not tell. */
    private static boolean looksMinimal(RowChange change) {
        return change.before() == null
                || change.row().size() <= change.keyColumns().size();
    }
}
