package io.changewire.tables;

import io.changewire.RowImage;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The folded rows of one table. Every row that it takes is laid out as the table's columns. */
sealed interface FoldedRows permits KeyedRows, KeylessRows {
    /** A row that replaces any of its key. */
    void insert(RowImage row, Delivery delivery);

    /** A row that the table had before DDL. Its place among the other partitions' changes is settled already. */
    default void carryOver(RowImage row, Delivery delivery) {
        insert(row, delivery);
    }

    /** {@code mayLackColumns} says that the table can have columns which no row has shown yet. */
    void update(@Nullable RowImage before, RowImage after, boolean mayLackColumns, Delivery delivery);

    void delete(RowImage before, Delivery delivery);

    /** All that is known of a row before a change. */
    RowImage oldRow(@Nullable RowImage before, RowImage after);

    default boolean changesKey(RowImage before, RowImage after) {
        return false;
    }

    /** Removes the rows that did not overtake a TRUNCATE. */
    void truncate(Delivery delivery);

    /** The net changes so far, which it then forgets. */
    List<NetChange> drain();

    /** Gives each live row, and each copy of one. */
    void forEach(BiConsumer<RowImage, Delivery> action);

    /** Fills an index with the live rows, and keeps it up to date until the next TRUNCATE. */
    void keep(ForeignKeyIndex index);
}
