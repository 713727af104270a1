package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.RenameTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns each event at once into whole rows to put and keys to delete, for a streaming sink whose target cannot merge,
 * such as a table of Iceberg or Paimon. It stops at whatever {@link TargetRules} refuses. It is not safe for use by
 * several threads.
 */
public final class Upserts {
    private final TargetRules rules;
    private final Target target;
    private final Fold fold;
    private final Set<TableId> written;
    private final Set<TableId> created;
    private final Map<TableId, BeforeImages> beforeImages = new HashMap<>();

    /** A reader that goes on from this state, and keeps it up to date. */
    public Upserts(UpsertState state, TargetRules rules, Target target) {
        this.rules = rules;
        this.target = target;
        fold = state.fold;
        written = state.written;
        created = state.created;
    }

    /**
     * Takes the next event, as {@link Fold#add(ChangeEvent, int)} does, and hands its rows to the target.
     *
     * @throws FoldException if the target cannot follow the event
     */
    public void add(ChangeEvent event, int partition) {
        fold.add(event, partition);
        for (Step step : fold.drain()) {
            if (step instanceof Step.Rows rows) {
                write(rows, (RowChange) event);
            } else if (event instanceof RowChange row) {
                followRow((Step.Restructure) step, row);
            } else {
                followStatement((Step.Restructure) step);
            }
        }
    }

    private void write(Step.Rows rows, RowChange event) {
        TableStructure table = rows.structure();
        TargetRules.requireKey(table);
        // A change of key is a delete and a put, of which neither may be written without the other.
        for (NetChange change : rows.changes()) {
            if (change.kind() != NetChange.Kind.DELETE) {
                checkWhole(table, change, event);
            }
        }
        written.add(table.table());
        for (NetChange change : rows.changes()) {
            if (change.kind() == NetChange.Kind.DELETE) {
                target.delete(table, change.row());
                continue;
            }
            RowImage from = change.from();
            if (from != null) {
                target.delete(table, from);
            } else if (rows.changes().size() == 1 && target.wantsOldRows()) {
                retract(table, event);
            }
            target.put(table, change.row());
        }
    }

    private void checkWhole(TableStructure table, NetChange change, RowChange event) {
        RowSchema schema = event.schema();
        RowImage before = event.before();
        // MySQL's producers do not name the columns that were not logged, so only the old row shows a minimal image.
        boolean isMinimal = before != null && table.table().schema().isEmpty() && !Rows.isWhole(before);
        if (isMinimal && !table.declared() && !schema.hasWholeRows()) {
            throw TargetRules.minimalUpdate(table.table());
        }
        for (int index = 0; index < change.row().size(); index++) {
            if (!change.row().isPresent(index)) {
                TableColumn column = table.columns().get(index);
                boolean isNamed =
                        schema.columns().stream().anyMatch(c -> c.name().equalsIgnoreCase(column.name()));
                // Through another partition, a row can come after the DDL that added a column which it never had.
                boolean isOlder = schema.hasWholeRows() && column.defaultKnown() && column.defaultValue() == null;
                if (isNamed || isMinimal) {
                    throw TargetRules.partialRow(table.table(), column.name());
                }
                if (!isOlder && !rules.permits(TargetRules.IGNORE_DROP_COLUMN)) {
                    throw TargetRules.vanishedColumn(table.table(), column.name());
                }
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Rows of one layout share their schema, and steps their structure.
    private void retract(TableStructure table, RowChange event) {
        RowImage before = event.before();
        if (before == null || !Rows.isWhole(before)) {
            return;
        }
        BeforeImages known = beforeImages.get(table.table());
        if (known == null || known.table != table || known.schema != event.schema()) {
            known = new BeforeImages(table, event.schema(), new Projection(event.schema(), table, table.toSchema()));
            beforeImages.put(table.table(), known);
        }
        target.delete(table, known.projection.apply(before));
    }

    /** A step that a row's schema caused. */
    private void followRow(Step.Restructure step, RowChange row) {
        TableId table = step.table();
        TableChange change = step.change();
        if (change instanceof CreateTable create) {
            if (!Derivation.isDocument(row)) {
                checkHasStoredColumns(create.structure(), row.schema());
            }
        } else if (change instanceof RenameTable rename) {
            // The fold has met the table's name in the case that its rows spell it in.
            if (created.remove(table)) {
                created.add(rename.to());
            }
        } else if (!written.contains(table)) {
            return;
        } else if (change instanceof AddColumn add) {
            checkCanBeNull(row.schema(), add.column().name());
        } else if (change instanceof ModifyColumn modify) {
            checkType(step, modify);
        } else {
            rules.check(step);
        }
    }

    /** A job without state knows a table only by its first row, whose columns an earlier job's rows may not have. */
    private void checkHasStoredColumns(TableStructure table, RowSchema schema) {
        List<String> stored = target.storedColumns(table.table());
        for (String column : stored) {
            if (table.indexOf(column) < 0 && !schema.hasWholeRows() && !rules.permits(TargetRules.IGNORE_DROP_COLUMN)) {
                throw TargetRules.vanishedColumn(table.table(), column);
            }
        }
        for (TableColumn column : table.columns()) {
            if (!stored.isEmpty() && stored.stream().noneMatch(column.name()::equalsIgnoreCase)) {
                checkCanBeNull(schema, column.name());
            }
        }
    }

    /** Without DDL, only NOT NULL shows that the database has filled a new column in the old rows. */
    private void checkCanBeNull(RowSchema schema, String column) {
        if (!schema.column(column).type().nullable().orElse(true)) {
            rules.requireNullInOldRows(schema.table(), column);
        }
    }

    private void followStatement(Step.Restructure step) {
        TableId table = step.table();
        TableChange change = step.change();
        // Every row tells its key, so the reader that writes the rows notices a new one.
        if (written.contains(table)
                || (!(change instanceof ChangeKey) && target.mayHaveRows(table, created.contains(table)))) {
            rules.check(step);
            if (change instanceof ModifyColumn modify) {
                checkType(step, modify);
            }
        }
        if (change instanceof CreateTable) {
            created.add(table);
        } else if (change instanceof DropTable || change instanceof RenameTable) {
            beforeImages.remove(table);
            if (created.remove(table) && change instanceof RenameTable rename) {
                created.add(rename.to());
            }
        }
    }

    private void checkType(Step.Restructure step, ModifyColumn modify) {
        TableStructure before = step.before();
        if (before != null) {
            TableColumn column = before.column(modify.column().name());
            ColumnType from = column.type();
            ColumnType to = requireNonNull(step.after()).column(column.name()).type();
            if (!TargetRules.differInZoneAtMost(from, to)) {
                target.checkType(before, column, to);
            }
        }
    }

    private record BeforeImages(TableStructure table, RowSchema schema, Projection projection) {}

    /** The sink's side. A row has its structure's columns at the same indexes, as in a {@link NetChange}. */
    public interface Target {
        /** Inserts the row, or replaces the one that has its key. A column is absent only if it is to be NULL. */
        void put(TableStructure table, RowImage row);

        /** Deletes the row that has this key. Other columns can be absent. */
        void delete(TableStructure table, RowImage row);

        /**
         * Whether the target may hold rows of a table that this reader has not written to.
         *
         * @param table a table, or with an empty name all tables of a database
         * @param created whether this reader has seen the table's CREATE
         */
        boolean mayHaveRows(TableId table, boolean created);

        /** The columns of the table's copy, if that has rows and the sink can look. */
        default List<String> storedColumns(TableId table) {
            return List.of();
        }

        /** Throws {@link TargetRules#unchangeableType} if the column's copy cannot take values of its new type. */
        default void checkType(TableStructure table, TableColumn column, ColumnType type) {}

        /** Whether an update's old row, where it is whole, is to be deleted before the new one is put. */
        default boolean wantsOldRows() {
            return false;
        }
    }
}
