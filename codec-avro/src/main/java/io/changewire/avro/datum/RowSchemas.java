package io.changewire.avro.datum;

import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.table.KeyedTable;
import io.changewire.internal.table.TableFacts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The schemas of one record's rows. There are several when a router sends the rows of many shards to one topic. */
final class RowSchemas {
    private final RecordNode record;
    private final TableFacts facts;
    private final CacheBudget budget;
    private final Map<KeyedTable, RowSchema> known = new HashMap<>(2);
    private RowSchema last;
    private TableId lastTable;
    private List<String> lastKey = List.of();

    RowSchemas(RecordNode record, TableFacts facts, CacheBudget budget) {
        this.facts = facts;
        this.record = record;
        this.budget = budget;
        last = facts.addTo(record.schema());
        lastTable = last.table();
        known.put(new KeyedTable(lastTable, lastKey), last);
    }

    @SuppressWarnings("ReferenceEquality") // A shortcut: the messages of one shape bring the same instance.
    RowSchema of(TableId table, List<String> key) {
        if (table != lastTable || !key.equals(lastKey)) {
            last = known.computeIfAbsent(new KeyedTable(table, key), unused -> build(table, key));
            lastTable = table;
            lastKey = key;
        }
        return last;
    }

    private RowSchema build(TableId table, List<String> key) {
        RowSchema schema = facts.addTo(record.schemaOf(table, key));
        budget.charge(512 + 2L * (table + "" + key).length() + (long) CacheBudget.COLUMN_BYTES * schema.size());
        return schema;
    }
}
