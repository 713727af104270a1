package io.changewire.tables;

import io.changewire.RowImage;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The folded rows of one table. Every row that it takes is laid out as the table's columns. */
sealed interface RowSet permits KeyedRows, KeylessRows {
    /** A row that replaces any of its key. */
    void insert(RowImage row, Stamp stamp);

    /** {@code mayLackColumns} says that the table can have columns which no row has shown yet. */
    void update(@Nullable RowImage before, RowImage after, boolean mayLackColumns, Stamp stamp);

    void delete(RowImage before, Stamp stamp);

    /** Removes the rows that did not overtake a TRUNCATE. */
    void truncate(Stamp stamp);

    /** The net changes so far, which it then forgets. */
    List<NetChange> drain();

    /** Gives each live row, and each copy of one. */
    void forEach(BiConsumer<RowImage, Stamp> action);
}
