package io.changewire.flink.row;

import static io.changewire.sql.DeclaredColumns.isLogged;
import static java.util.Objects.requireNonNull;

import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.internal.cell.RowDiff;
import io.changewire.sql.ChangelogException;
import io.changewire.sql.DeclaredColumns;
import io.changewire.sql.DeclaredColumns.Missing;
import java.util.List;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Converts row images to rows of a declared type. It reads no other column. For one thread. */
public final class RowConverter {
    private final List<String> names;
    private final DeclaredColumns columns;
    private final FieldReader[] readers;
    private final int arity;

    /** A converter whose rows end in {@code spareFields} more fields, for the caller to fill. */
    public RowConverter(RowType type, int spareFields, Missing missing) {
        names = type.getFieldNames();
        columns = new DeclaredColumns(names, missing);
        TextCopier text = new TextCopier();
        readers = type.getChildren().stream()
                .map(field -> new FieldReader(field, missing, text))
                .toArray(FieldReader[]::new);
        arity = readers.length + spareFields;
    }

    /** Converts an image. A minimal after-image leaves out what did not change, so {@code before} supplies that. */
    public GenericRowData convert(RowKind kind, RowImage image, @Nullable RowImage before) {
        int[] indexes = columns.indexesIn(image.schema());
        GenericRowData row = new GenericRowData(kind, arity);
        for (int field = 0; field < indexes.length; field++) {
            int index = indexes[field];
            row.setField(field, read(before == null || isLogged(image, index) ? image : before, field, index));
        }
        return row;
    }

    /** Converts an update's after-image, taking the fields that did not change from its converted before-image. */
    public GenericRowData convertAfter(RowChange update, GenericRowData before) {
        RowImage after = update.row();
        RowImage old = requireNonNull(update.before());
        int[] indexes = columns.indexesIn(after.schema());
        GenericRowData row = new GenericRowData(RowKind.UPDATE_AFTER, arity);
        for (int field = 0; field < indexes.length; field++) {
            int index = indexes[field];
            boolean changed = isLogged(after, index) && !RowDiff.repeats(old, after, index);
            row.setField(field, changed ? read(after, field, index) : before.getField(field));
        }
        return row;
    }

    /** Converts a delete by key, which need log nothing else. Flink cannot carry NULL in a NOT NULL field, even here. */
    public GenericRowData convertDelete(RowImage image) {
        int[] indexes = columns.indexesIn(image.schema());
        GenericRowData row = new GenericRowData(RowKind.DELETE, arity);
        for (int field = 0; field < indexes.length; field++) {
            int index = indexes[field];
            if (isLogged(image, index) && !image.isNull(index)) {
                row.setField(field, readers[field].read(image, index));
            } else if (!readers[field].nullable) {
                throw new ChangelogException(
                        "a delete has no value for " + image.schema().table() + "." + names.get(field),
                        "declare the column without NOT NULL, or set full-row-tables if the database logs whole rows");
            }
        }
        return row;
    }

    /** Converts a row by position: field {@code i} is the column {@code indexes[i]}, or NULL if that is absent or -1. */
    public GenericRowData convertAt(RowKind kind, RowImage image, int[] indexes) {
        GenericRowData row = new GenericRowData(kind, arity);
        for (int field = 0; field < indexes.length; field++) {
            int index = indexes[field];
            if (isLogged(image, index) && !image.isNull(index)) {
                row.setField(field, readers[field].read(image, index));
            }
        }
        return row;
    }

    /** Whether a before-image leaves out a declared column that its table has, as far as the message shows. */
    public boolean isPartial(RowImage before) {
        RowSchema schema = before.schema();
        boolean anyUnknown = false;
        for (int index : columns.indexesIn(schema)) {
            if (index >= 0 && !before.isPresent(index)) {
                return true;
            }
            anyUnknown |= index < 0;
        }
        // A minimal delete may not even list the other columns.
        return anyUnknown && schema.size() <= schema.keyColumns().size();
    }

    private @Nullable Object read(RowImage image, int field, int index) {
        if (columns.hasValue(image, field, index)) {
            return readers[field].read(image, index);
        }
        if (!readers[field].nullable) {
            throw columns.nullRefused(image, field, index);
        }
        return null;
    }
}
