package io.changewire.arrow;

import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.value.Conversions;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.arrow.vector.types.pojo.Field;

/** Lists, maps and records. */
final class NestedColumns {
    private NestedColumns() {}

    /** A list. A map is a list of entries. */
    static final class Lists extends SlicedColumn {
        private final ColumnType type;
        private final ColumnBuffer elements;

        Lists(Field field, ColumnType type, ColumnBuffer elements, Heap heap) {
            super(field, Shortcut.NONE, heap);
            this.type = type;
            this.elements = elements;
        }

        @Override
        void put(Object value) {
            if (type.kind() == ColumnType.Kind.MAP && value instanceof Map<?, ?> map) {
                map.entrySet().forEach(elements::put);
            } else {
                Conversions.toList(value, type).forEach(elements::append);
            }
            offsets.putInt(elements.size());
        }

        @Override
        void cutContent(int end) {
            elements.truncate(end);
        }

        @Override
        void addBuffers(RecordParts parts) {
            parts.add(offsets);
            elements.describe(parts);
        }
    }

    /** Children of equal length. */
    abstract static class Struct extends ColumnBuffer {
        final List<ColumnBuffer> children;
        int size;

        Struct(Field field, List<ColumnBuffer> children) {
            super(field, Shortcut.NONE);
            this.children = children;
        }

        @Override
        final int size() {
            return size;
        }

        @Override
        final void putBlanks(int count) {
            size += count;
            children.forEach(child -> child.padTo(size));
        }

        @Override
        final void cut(int rows) {
            size = rows;
            children.forEach(child -> child.truncate(rows));
        }

        @Override
        final void addBuffers(RecordParts parts) {
            children.forEach(child -> child.describe(parts));
        }
    }

    static final class Entries extends Struct {
        Entries(Field field, ColumnBuffer keys, ColumnBuffer values) {
            super(field, List.of(keys, values));
        }

        @Override
        void put(Object value) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            if (entry.getKey() == null) {
                throw new DecodeException("a key of the map is NULL");
            }
            children.get(0).put(entry.getKey());
            children.get(1).append(entry.getValue());
            size++;
        }
    }

    /** Records of one schema, or some of their columns. */
    static final class Records extends Struct {
        private final RowSchema schema;

        Records(Field field, RowSchema schema, List<ColumnBuffer> children) {
            super(field, children);
            this.schema = schema;
        }

        @Override
        void put(Object value) {
            if (!(value instanceof CellRow row) || !row.schema().columns().equals(schema.columns())) {
                throw new DecodeException("the record has other fields than its type declares");
            }
            if (putRow(row)) {
                throw new DecodeException("a field of the record is absent, and would look like NULL");
            }
        }

        /** Returns whether any column is absent. */
        boolean putRow(CellRow row) {
            boolean anyAbsent = false;
            for (int column = 0; column < children.size(); column++) {
                anyAbsent |= children.get(column).append(row, column);
            }
            size++;
            return anyAbsent;
        }

        /** Appends a record of some columns, each from the image that holds it. */
        void putColumns(int[] columns, IntFunction<RowImage> holders) {
            for (int child = 0; child < columns.length; child++) {
                children.get(child).append(CellRow.of(holders.apply(columns[child])), columns[child]);
            }
            size++;
        }
    }
}
