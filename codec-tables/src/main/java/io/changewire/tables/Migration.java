package io.changewire.tables;

import io.changewire.ColumnType;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.internal.cell.CellRow;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.RenameColumn;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes a stored row across one change of its table's columns. A value whose new form is in doubt becomes absent. */
final class Migration {
    private final TableStructure before;
    private final TableStructure after;
    private final RowSchema schema;

    /** For each new column, its index before; -1 for one that was added. */
    private final int[] sources;

    private final boolean[] converts;
    private final boolean keepsValues;
    private final boolean keepsRows;

    Migration(TableChange change, TableStructure before, TableStructure after) {
        this.before = before;
        this.after = after;
        schema = after.toSchema();
        sources = new int[schema.size()];
        converts = new boolean[schema.size()];
        boolean same = sources.length == before.columns().size();
        for (int index = 0; index < sources.length; index++) {
            TableColumn column = after.columns().get(index);
            boolean isNew =
                    change instanceof AddColumn add && add.column().name().equals(column.name());
            sources[index] = change instanceof RenameColumn ? index : isNew ? -1 : before.indexOf(column.name());
            converts[index] = !isNew
                    && !column.type()
                            .equals(before.columns().get(sources[index]).type());
            same &= sources[index] == index && !converts[index];
        }
        keepsRows = same && !(change instanceof RenameColumn);
        keepsValues = IntStream.range(0, sources.length)
                .filter(index -> converts[index])
                .allMatch(index -> nullable(schema.column(index).type())
                        .equals(nullable(before.columns().get(sources[index]).type())));
    }

    private static ColumnType nullable(ColumnType type) {
        return type.toBuilder().nullable(true).build();
    }

    RowImage apply(RowImage old) {
        if (keepsRows) {
            return old;
        }
        CellRow row = CellRow.of(old);
        Rows.Builder migrated = new Rows.Builder(schema);
        for (int index = 0; index < sources.length; index++) {
            TableColumn column = after.columns().get(index);
            int source = sources[index];
            if (source < 0) {
                if (column.defaultKnown()) {
                    migrated.set(index, column.defaultValue());
                }
            } else if (row.isPresent(source)) {
                if (converts[index]) {
                    convert(row.held(source), before.columns().get(source).type(), index, migrated);
                } else {
                    migrated.set(index, row.detached(source));
                }
            }
        }
        return migrated.build();
    }

    private void convert(@Nullable Object value, ColumnType from, int index, Rows.Builder migrated) {
        ColumnType to = schema.column(index).type();
        Object converted = value == null || keepsValues ? value : Retyping.convert(value, from, to);
        // What becomes of a NULL in a column that no longer allows it depends on the server's mode.
        if (value == null ? to.nullable().orElse(true) : converted != null) {
            migrated.set(index, converted);
        }
    }
}
