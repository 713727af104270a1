package io.changewire.internal.flat;

import io.changewire.Column;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.table.KeyedTable;
import io.changewire.internal.table.TableFacts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a table's row out of a flattened record, or out of a row that is nested in one. */
final class FlatImage {
    private final FlatFields fields;
    private final Function<TableId, RowSchema> typed;
    private final boolean hasSchema;
    private final TableFacts facts;
    private final CacheBudget budget;
    private final Map<KeyedTable, CellSchema> known = new HashMap<>(2);
    private @Nullable CellSchema last;
    private List<String> lastKey = List.of();

    /** {@code typed} gives the schema of the whole record, whose types can depend on the table. */
    FlatImage(
            FlatFields fields,
            Function<TableId, RowSchema> typed,
            boolean hasSchema,
            TableFacts facts,
            CacheBudget budget) {
        this.fields = fields;
        this.typed = typed;
        this.hasSchema = hasSchema;
        this.facts = facts;
        this.budget = budget;
    }

    CellRow of(RowImage record, TableId table, List<String> key, boolean isInsert) {
        CellSchema schema = last;
        if (schema == null || !table.equals(schema.table()) || !key.equals(lastKey)) {
            schema = known.computeIfAbsent(new KeyedTable(table, key), unused -> build(table, key));
            last = schema;
            lastKey = key;
        }
        CellRow row = CellRow.of(record).select(schema, fields.columns);
        if (fields.producer != Producer.GOLDENGATE) {
            return row;
        }
        // Under a schema, GoldenGate writes null for a column that the trail left out, unless a flag tells them apart.
        boolean nullIsInDoubt = hasSchema && !isInsert && !schema.hasWholeRows();
        return CellRow.of(row.withAbsent(column -> fields.missingFlags[column] == FlatFields.NONE
                ? nullIsInDoubt && row.isPresent(column) && row.isNull(column)
                : FlatMessage.isTrue(record, fields.missingFlags[column])));
    }

    private CellSchema build(TableId table, List<String> key) {
        CellSchema whole = CellSchema.of(typed.apply(table));
        RowSchema.Builder schema = RowSchema.builder(table).format(whole.format());
        CellReader[] readers = new CellReader[fields.columns.length];
        for (int column = 0; column < readers.length; column++) {
            Column field = whole.column(fields.columns[column]);
            schema.column(field.name(), field.type());
            readers[column] = whole.reader(fields.columns[column]);
        }
        List<String> keyColumns = key.stream()
                .map(name -> fields.names.contains(name)
                        ? whole.column(fields.names.indexOf(name)).name()
                        : name)
                .toList();
        budget.charge(512 + 2L * (table + "" + key).length() + 5L * CacheBudget.COLUMN_BYTES * readers.length);
        return facts.addTo(new CellSchema(schema.key(keyColumns), readers));
    }
}
