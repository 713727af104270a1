package io.changewire.tables;

import io.changewire.ChangeEvent;
import io.changewire.TableId;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Turns batches of events into the steps that bring a copy of their tables up to date: the net change of each key, in
 * order with the changes of structure.
 *
 * <pre>{@code
 * batch.forEach(fold::add);
 * for (Step step : fold.drain()) { ... }
 * }</pre>
 *
 * <p>From one batch to the next it keeps each table's structure, and no rows. To keep the rows, use {@link
 * LatestState}. It is not safe for use by several threads.
 */
public final class Fold {
    private final Tables tables = new Tables(Tables.Use.BATCHES);

    /** A fold that knows no table yet. */
    public Fold() {}

    /**
     * A fold that knows what another knew when it was saved.
     *
     * @throws IOException if the bytes are damaged, or a newer release wrote them
     */
    public static Fold restore(byte[] saved) throws IOException {
        return restore(List.of(saved));
    }

    /** As {@link #restore(byte[])}, from parts that {@link #save(Predicate)} gave. No two may hold the same table. */
    public static Fold restore(List<byte[]> parts) throws IOException {
        Fold fold = new Fold();
        for (byte[] part : parts) {
            SavedFold.read(part, fold.tables);
        }
        return fold;
    }

    /**
     * What the fold knows of its tables, without rows. Save it after {@link #drain()}, with the batch's offsets. With one
     * partition it needs saving only after a batch that had a {@link Step.Restructure}. Every later release reads it.
     */
    public byte[] save() {
        return save(table -> true);
    }

    /** As {@link #save()}, for some tables. An engine can so fold each table in another task from batch to batch. */
    public byte[] save(Predicate<TableId> wanted) {
        return SavedFold.write(tables, wanted);
    }

    /**
     * Tells the fold of a table that the sink has, before the table's first event. It gives no step.
     *
     * @throws IllegalStateException if the fold knows the table already
     */
    public void seed(TableStructure structure) {
        tables.seed(structure);
    }

    /**
     * Takes the next event of a file, or of a topic that has one partition.
     *
     * @throws FoldException if the event leaves a table's state unknown, or contradicts its structure. The events before
     *     it can still be drained.
     */
    public void add(ChangeEvent event) {
        add(event, Stamp.ONLY_PARTITION);
    }

    /**
     * Takes the next event of one of several partitions. Within a partition, the order of arrival counts. Between
     * partitions, log positions order the changes of one key, and a TRUNCATE against them.
     *
     * @param partition any number that tells this partition from the others, also from those of other topics
     * @throws FoldException as {@link #add(ChangeEvent)} does
     */
    public void add(ChangeEvent event, int partition) {
        tables.add(event, partition);
    }

    /**
     * Whether the last event may be the first half of a change of key, which Debezium sends as a delete and an insert.
     * That insert can lack large values. If another event is at hand, add it before you drain, so that the row is moved.
     */
    public boolean awaitsInsert() {
        return tables.awaitsInsert();
    }

    /** The steps for the events since the last call. The fold then forgets their rows. */
    public List<Step> drain() {
        return tables.drain();
    }

    /** The tables that exist after the last event. */
    public List<TableStructure> tables() {
        return tables.structures();
    }

    /** A table as it is after the last event; empty if the fold does not know it. */
    public Optional<TableStructure> structure(TableId table) {
        return tables.structure(table);
    }
}
