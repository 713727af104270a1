package io.changewire.arrow;

import io.changewire.Column;
import io.changewire.TableId;
import java.util.Set;
import java.util.function.BiPredicate;

/** Which columns the user wants in a batch, and which of the table's as text. */
record Layout(Set<Part> parts, BiPredicate<TableId, Column> asText) {
    /** The groups of the batcher's own columns. */
    enum Part {
        CHANGE,
        OFFSETS,
        SOURCE,
        BEFORE
    }
}
