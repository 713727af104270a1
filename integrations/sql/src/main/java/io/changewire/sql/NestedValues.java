package io.changewire.sql;

import io.changewire.Column;
import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import java.util.List;
import java.util.Map;

/** Puts the parts of an array or a map into small rows, so that they convert, and fail, exactly as columns do. */
final class NestedValues {
    private NestedValues() {}

    static List<RowImage> elements(RowImage row, int column, List<?> elements) {
        Column parent = row.schema().column(column);
        RowSchema schema = like(row.schema())
                .column(parent.name() + "[]", elementType(parent))
                .build();
        return elements.stream()
                .map(element -> RowImage.builder(schema).set(0, element).build())
                .toList();
    }

    static List<RowImage> entries(RowImage row, int column, Map<?, ?> map) {
        Column parent = row.schema().column(column);
        RowSchema schema = like(row.schema())
                .column(parent.name() + ".key", Kind.ANY)
                .column(parent.name() + ".value", elementType(parent))
                .build();
        return map.entrySet().stream()
                .map(entry -> RowImage.builder(schema)
                        .set(0, entry.getKey())
                        .set(1, entry.getValue())
                        .build())
                .toList();
    }

    private static RowSchema.Builder like(RowSchema parent) {
        return RowSchema.builder(parent.table()).format(parent.format());
    }

    private static ColumnType elementType(Column parent) {
        ColumnType type = parent.type();
        return type.element().orElseGet(() -> ColumnType.of(type.kind() == Kind.SET ? Kind.TEXT : Kind.ANY));
    }
}
