package io.changewire.arrow;

import io.changewire.Column;
import io.changewire.RowSchema;
import io.changewire.TableId;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Which columns the user wants in a batch, which of the table's as text, and which rows may wait side by side. */
record Layout(
        Set<Part> parts, Predicate<RowSchema> beforeImages, BiPredicate<TableId, Column> asText, boolean interleaves) {
    /** Rows whose schemas have equal lanes reach the consumer in order. */
    Object lane(RowSchema schema) {
        return interleaves
                ? List.of(
                        schema.table(),
                        schema.columns().stream().map(Column::name).toList())
                : schema.table();
    }

    /** The groups of the batcher's own columns. */
    enum Part {
        CHANGE,
        OFFSETS,
        SOURCE
    }
}
