package io.changewire.flink;

import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** Turns Flink's rows into row images and changes. */
final class ImageWriter {
    private final RowSchema schema;
    private final List<FieldWriter> writers = new ArrayList<>();
    private final List<RowData.FieldGetter> getters = new ArrayList<>();

    ImageWriter(RowType type, WriteSettings settings) {
        this(type, TableId.of(settings.database(), settings.table()), settings.primaryKey());
    }

    ImageWriter(RowType type, TableId table, List<String> key) {
        RowSchema.Builder columns = RowSchema.builder(table).key(key);
        for (RowType.RowField field : type.getFields()) {
            FieldWriter writer = FieldWriter.of(field.getType(), field.getName());
            columns.column(field.getName(), writer.type());
            // Flink 2 can send a delete by key, with NULL even in a column that is NOT NULL.
            getters.add(RowData.createFieldGetter(field.getType().copy(true), writers.size()));
            writers.add(writer);
        }
        schema = columns.build();
    }

    RowSchema schema() {
        return schema;
    }

    RowImage image(RowData row) {
        RowImage.Builder image = RowImage.builder(schema);
        for (int field = 0; field < writers.size(); field++) {
            image.set(field, writers.get(field).valueOf(getters.get(field).getFieldOrNull(row)));
        }
        return image.build();
    }

    /**
     * The change that one row makes. The halves of an update come apart, with perhaps a checkpoint or a shuffle between
     * them, so they are a delete and an insert. An upsert is an update without a before-image.
     */
    RowChange change(RowData row, Mode mode) {
        Operation operation = switch (row.getRowKind()) {
            case INSERT -> Operation.INSERT;
            case UPDATE_AFTER -> mode == Mode.UPSERT ? Operation.UPDATE : Operation.INSERT;
            case UPDATE_BEFORE, DELETE -> Operation.DELETE;
        };
        return RowChange.builder(operation, image(row)).build();
    }
}
