package io.changewire.json.debezium;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.changewire.Column;
import io.changewire.ColumnType.Kind;
import io.changewire.Options;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.cache.CacheBudget;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.ZonedTypes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of the changes whose documents have the same fields: one for each top-level field of either image. */
@SuppressWarnings("EnumOrdinal") // Only a key in memory holds the ordinals.
final class DocumentLayout {
    static final String ID = "_id";

    private static final Kind[] KINDS = Kind.values();
    private static final byte ANY = (byte) Kind.ANY.ordinal();
    private static final byte NO_VALUE = -1;
    private static final byte[] NO_BYTES = {};

    /** All that a layout depends on. A change without an old or a new document has no names for it. */
    record Key(TableId table, boolean isWhole, List<String> before, List<String> after) {}

    record Images(@Nullable RowImage before, @Nullable RowImage after) {}

    final Key key;

    private final Options options;
    private final CacheBudget budget;
    private final List<String> names;
    private final int[] beforeColumns;
    private final int[] afterColumns;
    private final Map<String, RowSchema> byKinds = new HashMap<>(2);

    DocumentLayout(Key key, Options options, CacheBudget budget) {
        this.key = key;
        this.options = options;
        this.budget = budget;
        Map<String, Integer> indexes = new LinkedHashMap<>(Map.of(ID, 0));
        afterColumns = columnsOf(key.after, indexes);
        beforeColumns = columnsOf(key.before, indexes);
        names = List.copyOf(indexes.keySet());
        budget.charge(512
                + 2L * key.table.toString().length()
                + names.stream().mapToLong(name -> 128 + 4L * name.length()).sum());
    }

    private static int[] columnsOf(List<String> fields, Map<String, Integer> indexes) {
        return fields.stream()
                .mapToInt(name -> indexes.computeIfAbsent(name, unused -> indexes.size()))
                .toArray();
    }

    Images images(@Nullable Document before, @Nullable Document after) {
        byte[] kinds = kindsOf(after, afterColumns);
        byte[] oldKinds = kindsOf(before, beforeColumns);
        // A field has the kind of its values, and is of any kind where they differ or are all null.
        for (int column = 0; column < kinds.length; column++) {
            byte kind = kinds[column] == NO_VALUE ? oldKinds[column] : kinds[column];
            kinds[column] = kind == NO_VALUE || (oldKinds[column] != NO_VALUE && oldKinds[column] != kind) ? ANY : kind;
        }
        RowSchema schema = byKinds.computeIfAbsent(new String(kinds, ISO_8859_1), this::schemaOf);
        // A field that only one of two whole documents has is NULL in the other, so that a sink clears a removed one.
        boolean fills = key.isWhole && before != null && after != null;
        return new Images(
                row(schema, before, beforeColumns, fills ? afterColumns : beforeColumns),
                row(schema, after, afterColumns, fills ? beforeColumns : afterColumns));
    }

    private byte[] kindsOf(@Nullable Document document, int[] columns) {
        byte[] kinds = new byte[names.size()];
        Arrays.fill(kinds, NO_VALUE);
        for (int field = 0; document != null && field < columns.length; field++) {
            Kind kind = document.kinds[field];
            kinds[columns[field]] = kind == null ? NO_VALUE : (byte) kind.ordinal();
        }
        return kinds;
    }

    private RowSchema schemaOf(String kinds) {
        budget.charge(512 + 3L * CacheBudget.COLUMN_BYTES * names.size());
        RowSchema.Builder builder =
                RowSchema.builder(key.table).key(ID).wholeRows(key.isWhole).format(options.format());
        // The gap before a partial document's columns tells encoders and splitKeyChange() that some were left out.
        int gap = key.isWhole ? 0 : 1;
        for (int i = 0; i < names.size(); i++) {
            builder.column(new Column(
                    names.get(i),
                    ZonedTypes.builder(KINDS[kinds.charAt(i)], options).build(),
                    gap + i));
        }
        return builder.build();
    }

    private @Nullable RowImage row(RowSchema schema, @Nullable Document document, int[] columns, int[] nullIfMissing) {
        if (document == null) {
            return null;
        }
        long[] cells = new long[names.size()];
        Object[] objects = new Object[cells.length];
        for (int column : nullIfMissing) {
            cells[column] = Cells.NULL;
        }
        for (int field = 0; field < columns.length; field++) {
            Object value = document.values[field];
            cells[columns[field]] = value == null ? Cells.NULL : Cells.OBJECT;
            objects[columns[field]] = value;
        }
        return new CellRow(schema, NO_BYTES, cells, objects);
    }
}
