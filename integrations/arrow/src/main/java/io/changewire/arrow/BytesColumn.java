package io.changewire.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ColumnType;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.cell.CellReader;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.cell.Cells;
import io.changewire.internal.value.Conversions;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Binary values, or the text of values of any type. */
final class BytesColumn extends SlicedColumn {
    private final ByteSink content;
    private final ColumnType type;
    private final boolean isText;
    private byte @Nullable [] constants;

    BytesColumn(Field field, ColumnType type, Heap heap) {
        super(field, isText(field) ? new Shortcut(Shortcut.Way.SPAN) : Shortcut.NONE, heap);
        content = heap.newSink();
        this.type = type;
        isText = isText(field);
    }

    private static boolean isText(Field field) {
        return field.getType().equals(ArrowType.Utf8.INSTANCE);
    }

    /** Has the spans point to these bytes, and not to their rows'. */
    BytesColumn takingSpansOf(byte[] bytes) {
        constants = bytes;
        return this;
    }

    @Override
    void putSlot(long span, byte[] bytes) {
        content.put(constants != null ? constants : bytes, Cells.offset(span), Cells.length(span));
        offsets.putInt(content.size());
    }

    @Override
    void putSlots(Stage stage, int column, int from) {
        for (int row = from; row < stage.waiting(); row++) {
            long span = stage.slot(row, column);
            if (span == CellReader.NO_LONG) {
                markNull(size());
                offsets.putInt(content.size());
            } else {
                putSlot(span, stage.bytes(row));
            }
        }
    }

    @Override
    boolean copy(CellRow row, int column) {
        boolean copied = isText ? row.tryCopyText(column, content) : row.tryCopyBinary(column, content);
        if (copied) {
            offsets.putInt(content.size());
        }
        return copied;
    }

    @Override
    @Nullable
    Object get(CellRow row, int column) {
        return isText ? row.getString(column) : row.get(column);
    }

    @Override
    void put(Object value) {
        content.put(isText ? type.print(value).getBytes(UTF_8) : Conversions.toBytes(value, type));
        offsets.putInt(content.size());
    }

    @Override
    void cutContent(int end) {
        content.resize(end);
    }

    @Override
    void addBuffers(RecordParts parts) {
        parts.add(offsets);
        parts.add(content);
    }
}
