package io.changewire.avro.datum;

import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.spi.CacheBudget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The schemas of one record's rows. There are several when a router sends the rows of many shards to one topic. */
final class RowSchemas {
    private final RecordNode record;
    private final CacheBudget budget;
    private final Map<Identity, RowSchema> known = new HashMap<>(2);
    private RowSchema last;
    private TableId lastTable;
    private List<String> lastKey = List.of();

    RowSchemas(RecordNode record, CacheBudget budget) {
        this.record = record;
        this.budget = budget;
        last = record.schema();
        lastTable = last.table();
        known.put(new Identity(lastTable, lastKey), last);
    }

    @SuppressWarnings("ReferenceEquality") // A shortcut: the messages of one shape bring the same instance.
    RowSchema of(TableId table, List<String> key) {
        if (table != lastTable || !key.equals(lastKey)) {
            last = known.computeIfAbsent(new Identity(table, key), this::build);
            lastTable = table;
            lastKey = key;
        }
        return last;
    }

    private RowSchema build(Identity identity) {
        RowSchema schema = record.schemaOf(identity.table(), identity.key());
        budget.charge(512 + 2L * identity.toString().length() + (long) CacheBudget.COLUMN_BYTES * schema.size());
        return schema;
    }

    private record Identity(TableId table, List<String> key) {}
}
