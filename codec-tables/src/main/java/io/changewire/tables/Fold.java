package io.changewire.tables;

import io.changewire.ChangeEvent;
import io.changewire.TableId;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
    final Tables tables = new Tables(Tables.Use.BATCHES);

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
        fold.tables.unsaved.clear();
        return fold;
    }

    /** Sets what the fold does about cascades, which at first is {@link OnCascade#STOP}. It is not saved. */
    public Fold onCascade(OnCascade mode) {
        tables.cascades.setMode(mode);
        return this;
    }

    /**
     * What the fold knows of its tables, without rows. Save it after {@link #drain()}, with the batch's offsets. Every
     * later release reads it.
     */
    public byte[] save() {
        return save(table -> true);
    }

    /**
     * The tables of which {@link #save()} has something new since they were last saved or restored: DDL, or how far a table
     * has come that cannot take a replay, or a change of key. The order between partitions, which any row changes, does not
     * count. {@link TableId#UNKNOWN} stands for what belongs to no table, such as a rollback.
     */
    public Set<TableId> unsavedTables() {
        return Set.copyOf(tables.unsaved);
    }

    /** As {@link #save()}, for some tables. An engine can so fold each table in another task from batch to batch. */
    public byte[] save(Predicate<TableId> wanted) {
        tables.unsaved.removeIf(wanted);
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
        add(event, Delivery.ONLY_PARTITION);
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
     * That insert can lack large values, and a foreign key's ON DELETE does not apply. If another event is at hand, add it
     * before you drain, so that the row is moved.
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
        return tables.known.structures();
    }

    /** A table as it is after the last event; empty if the fold does not know it. */
    public Optional<TableStructure> structure(TableId table) {
        return tables.known.structure(table);
    }

    /** The foreign keys with an action that the tables have after the last event. */
    public List<ForeignKey> foreignKeys() {
        return tables.foreignKeys.withActions();
    }

    /** What a fold does when a change can cascade through a foreign key, to rows that MySQL and MariaDB do not log. */
    public enum OnCascade {
        /** It throws a {@link FoldException}, unless the child was created empty and has had no row since. */
        STOP,
        /** It gives a {@link Cascade} among its steps. */
        GIVE_STEPS,
        /**
         * It goes on, for a target that has the same foreign keys. The parent's change has a step of its own, in its place
         * in the log, and an update comes as a {@code MERGE} or a {@code MOVE}.
         */
        LEAVE_TO_TARGET,
        /** It goes on as if there were no foreign keys, so a copy keeps the child rows as they were. */
        IGNORE
    }
}
