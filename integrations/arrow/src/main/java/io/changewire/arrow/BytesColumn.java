package io.changewire.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.ColumnType;
import io.changewire.internal.bytes.ByteSink;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.value.Conversions;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Binary values, or the text of values of any type. */
final class BytesColumn extends SlicedColumn {
    private final ByteSink content;
    private final ColumnType type;
    private final boolean isText;

    BytesColumn(Field field, ColumnType type, Heap heap) {
        super(field, heap);
        content = heap.newSink();
        this.type = type;
        isText = field.getType().equals(ArrowType.Utf8.INSTANCE);
    }

    @Override
    boolean fill(CellRow[] rows, int count, int column) {
        boolean anyAbsent = false;
        for (int i = 0; i < count; i++) {
            if (isText ? rows[i].tryCopyText(column, content) : rows[i].tryCopyBinary(column, content)) {
                offsets.putInt(content.size());
            } else {
                anyAbsent |= appendByGetter(rows[i], column);
            }
        }
        return anyAbsent;
    }

    @Override
    @Nullable
    Object get(CellRow row, int column) {
        return isText ? row.getString(column) : row.get(column);
    }

    @Override
    void put(Object value) {
        putBytes(isText ? type.print(value).getBytes(UTF_8) : Conversions.toBytes(value, type));
    }

    void putBytes(byte[] value) {
        content.put(value);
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
