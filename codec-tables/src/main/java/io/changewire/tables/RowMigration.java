package io.changewire.tables;

import io.changewire.ColumnType;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.value.ValueText;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.RenameColumn;
import io.changewire.tables.types.Retyping;
import io.changewire.tables.types.Rewrite;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes stored rows across all of one statement's changes, so that each row is copied once. A value whose new form is in
 * doubt becomes absent.
 */
final class RowMigration {
    /** For each column, where its values come from. */
    private final List<Origin> origins = new ArrayList<>();

    private boolean changesRows;

    RowMigration(TableStructure start) {
        start.columns().forEach(column -> origins.add(new Origin(origins.size(), column)));
    }

    void add(TableChange change, TableStructure before, TableStructure after) {
        changesRows |= change instanceof RenameColumn;
        if (change instanceof AddColumn add) {
            int index = after.indexOf(add.column().name());
            origins.add(index, new Origin(-1, after.columns().get(index)));
        } else if (change instanceof DropColumn drop) {
            origins.remove(before.indexOf(drop.name()));
            changesRows = true;
        } else if (change instanceof ModifyColumn modify) {
            String name = modify.column().name();
            Origin origin = origins.remove(before.indexOf(name));
            origins.add(after.indexOf(name), origin);
            origin.losesZero |= Rewrite.renumbersZero(before.column(name), modify.column(), after);
            changesRows |= origin.losesZero;
        }
        for (int index = 0; index < origins.size(); index++) {
            Origin origin = origins.get(index);
            origin.retype(after.columns().get(index).type());
            changesRows |= origin.index != index || origin.types.size() > 1;
        }
    }

    RowImage apply(RowImage old, RowSchema schema) {
        if (!changesRows) {
            return old;
        }
        CellRow row = CellRow.of(old);
        RowImages.Builder migrated = new RowImages.Builder(schema);
        for (int index = 0; index < origins.size(); index++) {
            origins.get(index).copy(row, migrated, index);
        }
        return migrated.build();
    }

    private static final class Origin {
        /** The column's index in the old rows, or -1 if it was added. */
        final int index;

        /** The types that it has had, in order. */
        final List<ColumnType> types = new ArrayList<>(1);

        boolean losesZero;

        private final TableColumn first;

        Origin(int index, TableColumn column) {
            this.index = index;
            first = column;
            types.add(column.type());
        }

        void retype(ColumnType type) {
            if (!type.equals(types.get(types.size() - 1))) {
                types.add(type);
            }
        }

        void copy(CellRow row, RowImages.Builder migrated, int target) {
            if (index < 0 ? !first.defaultKnown() : !row.isPresent(index)) {
                return;
            }
            Object value = index < 0 ? first.defaultValue() : types.size() == 1 ? row.detached(index) : row.held(index);
            for (int step = 1; step < types.size(); step++) {
                ColumnType to = types.get(step);
                Object converted = convert(value, types.get(step - 1), to);
                // What becomes of a NULL in a column that no longer allows it depends on the server's mode.
                if (value == null ? !to.nullable().orElse(true) : converted == null) {
                    return;
                }
                value = converted;
            }
            if (!(losesZero && value != null && ValueText.of(value).equals("0"))) {
                migrated.set(target, value);
            }
        }

        private static @Nullable Object convert(@Nullable Object value, ColumnType from, ColumnType to) {
            boolean keepsValues =
                    !from.nullable().equals(to.nullable()) && nullable(from).equals(nullable(to));
            return value == null || keepsValues ? value : Retyping.convert(value, from, to);
        }

        private static ColumnType nullable(ColumnType type) {
            return type.toBuilder().nullable(true).build();
        }
    }
}
