package io.changewire.tables;

import io.changewire.ChangeEvent;
import io.changewire.RowImage;
import io.changewire.TableId;
import java.util.List;
import java.util.Optional;

/**
 * Each table as it stands after the events so far, in memory. It follows the rules of {@link Fold}, and keeps only the
 * live rows. It is not safe for use by several threads.
 */
public final class LatestState {
    private final Tables tables = new Tables(Tables.Use.STATE);

    /** A state without tables. */
    public LatestState() {}

    /**
     * Takes the next event of a file, or of a topic that has one partition.
     *
     * @throws FoldException if the event leaves a table's state unknown, or contradicts its structure
     */
    public void add(ChangeEvent event) {
        add(event, Delivery.ONLY_PARTITION);
    }

    /**
     * Takes the next event of one of several partitions, as {@link Fold#add(ChangeEvent, int)} does.
     *
     * @throws FoldException as {@link #add(ChangeEvent)} does
     */
    public void add(ChangeEvent event, int partition) {
        tables.add(event, partition);
    }

    /** The tables that exist, empty ones included. */
    public List<TableStructure> tables() {
        return tables.known.structures();
    }

    /** A table's structure; empty if there is no such table. */
    public Optional<TableStructure> structure(TableId table) {
        return tables.known.structure(table);
    }

    /**
     * A new list of a table's rows; empty if there is no such table. They have the columns of its structure, at the same
     * indexes and of the same kinds. A row's {@code schema()} can be a message's own, so take types from the structure.
     *
     * @throws FoldException if a row has a cell that no event told
     */
    public List<RowImage> rows(TableId table) {
        List<RowImage> rows = rowsAsTold(table);
        structure(table).ifPresent(structure -> RowImages.requireWhole(structure, rows));
        return rows;
    }

    /** As {@link #rows}, but a cell that no event told is absent. */
    public List<RowImage> rowsAsTold(TableId table) {
        return tables.rows(table);
    }
}
