package io.changewire.tables;

import io.changewire.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing for a sink to do. Apply the steps of {@link Fold#drain()} in order. */
public sealed interface Step permits Step.Restructure, Step.Rows, Cascade {
    /** The table, under the name that it has before this step. */
    TableId table();

    /**
     * A change of a table as a whole.
     *
     * <p>The fold resolves what it can. A table's first row gives a {@code CreateTable} if no DDL did, so the sink may
     * have that table already. {@code CreateTableLike} of a known table becomes {@code CreateTable}, and {@code
     * DropDatabase} follows a {@code DropTable} for each known table. {@code RemovePartition} and {@code Unknown} stop
     * the fold if it knows their table, so they come here only if it does not.
     *
     * @param before the table before the change; null if it did not exist, or the fold does not know it
     * @param after the table after the change; null if it is gone, or the fold does not know it
     */
    record Restructure(
            TableChange change,
            @Nullable TableStructure before,
            @Nullable TableStructure after) implements Step {
        @Override
        public TableId table() {
            return change.table();
        }
    }

    /**
     * Net changes of one table's rows. No key occurs twice, not even as a move's old key, so they can be written in
     * bulk. Removals come first, for a target that takes the keys {@code 'a'} and {@code 'A'} for the same.
     */
    record Rows(TableStructure structure, List<NetChange> changes) implements Step {
        @Override
        public TableId table() {
            return structure.table();
        }
    }
}
