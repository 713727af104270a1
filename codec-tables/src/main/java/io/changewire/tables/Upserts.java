package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.ColumnType;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import io.changewire.internal.cell.CellSchema;
import io.changewire.internal.table.Producers;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.CreateTable;
import io.changewire.tables.TableChange.DropTable;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.RenameTable;
import java.util.List;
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
    private final RestoredOrder order;
    private final Set<TableId> written;
    private final Set<TableId> created;

    /** A reader that goes on from this state, and keeps it up to date. */
    public Upserts(UpsertState state, TargetRules rules, Target target) {
        this.rules = rules;
        this.target = target;
        fold = state.fold.onCascade(
                rules.permits(TargetRules.IGNORE_CASCADE) ? Fold.OnCascade.IGNORE : Fold.OnCascade.GIVE_STEPS);
        order = state.order;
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
        List<Step> steps = fold.drain();
        for (Step step : steps) {
            if (step instanceof Cascade cascade) {
                checkHasNoRows(cascade);
            }
        }
        for (Step step : steps) {
            if (step instanceof Step.Rows rows) {
                order.admit(rows.table(), new Delivery(event.source(), partition), changesKey(rows, (RowChange) event));
                write(rows, (RowChange) event);
            } else if (step instanceof Step.Restructure restructure) {
                if (event instanceof RowChange row) {
                    followRow(restructure, row);
                } else {
                    followStatement(restructure);
                }
            }
        }
    }

    /** Another reader can have written the children, so the fold alone cannot tell that there are none. */
    private void checkHasNoRows(Cascade cascade) {
        for (TableId table : cascade.children()) {
            if (written.contains(table)
                    || target.isWrittenElsewhere(table)
                    || target.mayHaveRows(table, created.contains(table))) {
                rules.requireCascadeIgnored(table, cascade.table());
            }
        }
    }

    /** Only an update of the key makes an update delete or move a row. */
    private static boolean changesKey(Step.Rows rows, RowChange event) {
        NetChange first = rows.changes().get(0);
        return event.operation() == Operation.UPDATE && (first.kind() == NetChange.Kind.DELETE || first.from() != null);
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
        boolean isMinimal = before != null && Producers.isMySql(table.table()) && !RowImages.isWhole(before);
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

    private void retract(TableStructure table, RowChange event) {
        RowImage before = event.before();
        if (before != null && RowImages.isWhole(before)) {
            target.delete(
                    table, requireNonNull(fold.tables.known.get(table.table())).layOut(event, before));
        }
    }

    /** A step that a row's schema caused. */
    private void followRow(Step.Restructure step, RowChange row) {
        TableId table = step.table();
        TableChange change = step.change();
        if (change instanceof CreateTable create) {
            if (!Producers.isDocument(row)) {
                checkHasStoredColumns(create.structure(), row);
            }
        } else if (change instanceof RenameTable rename) {
            // The fold has met the table's name in the case that its rows spell it in.
            renameCreated(rename);
        } else if (!written.contains(table)) {
            return;
        } else if (change instanceof AddColumn add) {
            checkIsNullInOldRows(row, add.column().name());
        } else if (change instanceof ModifyColumn modify) {
            checkType(step, modify);
        } else {
            rules.check(step);
        }
    }

    /** A job without state knows a table only by its first row, whose columns an earlier job's rows may not have. */
    private void checkHasStoredColumns(TableStructure table, RowChange row) {
        RowSchema schema = row.schema();
        List<String> stored = target.storedColumns(table.table());
        for (String column : stored) {
            if (table.indexOf(column) < 0 && !schema.hasWholeRows() && !rules.permits(TargetRules.IGNORE_DROP_COLUMN)) {
                throw TargetRules.vanishedColumn(table.table(), column);
            }
        }
        for (TableColumn column : table.columns()) {
            if (!stored.isEmpty() && stored.stream().noneMatch(column.name()::equalsIgnoreCase)) {
                checkIsNullInOldRows(row, column.name());
            }
        }
    }

    /** For a column that a row has brought without DDL. Only some formats' schemas tell that it has no default. */
    private void checkIsNullInOldRows(RowChange row, String column) {
        RowSchema schema = row.schema();
        if (!schema.column(column).type().nullable().orElse(true)) {
            rules.requireNullInOldRows(schema.table(), column);
        } else if (!Producers.isDocument(row)
                && !CellSchema.of(schema).nullByDefault().contains(column)
                && !target.getsDdlElsewhere(schema.table())) {
            rules.requireKnownDefault(schema.table(), column);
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
        } else if (change instanceof DropTable) {
            created.remove(table);
        } else if (change instanceof RenameTable rename) {
            renameCreated(rename);
        }
    }

    private void renameCreated(RenameTable rename) {
        if (created.remove(rename.table())) {
            created.add(rename.to());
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

        /** Whether another reader has the table's rows, so that {@link #mayHaveRows} does not answer for it. */
        default boolean isWrittenElsewhere(TableId table) {
            return false;
        }

        /** Whether another reader gets the table's DDL, and stops the job at a column that is added with a default. */
        default boolean getsDdlElsewhere(TableId table) {
            return false;
        }

        /** Throws {@link TargetRules#unchangeableType} if the column's copy cannot take values of its new type. */
        default void checkType(TableStructure table, TableColumn column, ColumnType type) {}

        /** Whether an update's old row, where it is whole, is to be deleted before the new one is put. */
        default boolean wantsOldRows() {
            return false;
        }
    }
}
