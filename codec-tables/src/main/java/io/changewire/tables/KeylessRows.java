package io.changewire.tables;

import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The rows of a table without a key, as a multiset: each distinct row, with the number of its copies. */
final class KeylessRows implements FoldedRows {
    private final TableId table;
    private final RowSchema schema;
    private final boolean keepsState;
    private final boolean wasSeenCreated;
    private final Runnable endStep;
    private final List<ForeignKeyIndex> indexes = new ArrayList<>();
    private Map<String, Copies> rows = new LinkedHashMap<>();

    /** The sets of columns that the rows so far have had present. */
    private final Set<BitSet> shapes = new LinkedHashSet<>();

    KeylessRows(TableStructure structure, RowSchema schema, Tables.Use use, boolean wasSeenCreated, Runnable endStep) {
        this.endStep = endStep;
        this.wasSeenCreated = wasSeenCreated;
        table = structure.table();
        this.schema = schema;
        keepsState = use == Tables.Use.STATE;
    }

    @Override
    public void insert(RowImage row, Delivery delivery) {
        BitSet shape = shape(row);
        shapes.add(shape);
        count(identity(row, shape), row, 1, delivery);
    }

    @Override
    public void update(@Nullable RowImage before, RowImage after, boolean mayLackColumns, Delivery delivery) {
        delete(oldRow(before, after), delivery);
        insert(RowImages.over(after, before, schema), delivery);
    }

    @Override
    public RowImage oldRow(@Nullable RowImage before, RowImage after) {
        if (before == null) {
            throw unidentified();
        }
        return before;
    }

    @Override
    public void delete(RowImage before, Delivery delivery) {
        BitSet shape = shape(before);
        if (shape.isEmpty()) {
            throw unidentified();
        }
        String identity = identity(before, shape);
        if (!isLive(identity)) {
            for (BitSet other : shapes) {
                // A stored row can lack a cell that this image has, as after a column was added without DDL.
                if (!other.equals(shape) && other.stream().allMatch(shape::get) && isLive(identity(before, other))) {
                    count(identity(before, other), before, -1, delivery);
                    return;
                }
            }
            // A stored row can also have a cell that this image lacks. Only a sink can search by the other columns.
            if (shapes.stream().anyMatch(other -> !other.stream().allMatch(shape::get))) {
                if (keepsState) {
                    throw unidentified();
                }
                endStep.run();
            }
            if (keepsState && delivery.partition() == Delivery.ONLY_PARTITION) {
                checkCanBeOlderThanInput();
                return;
            }
        }
        count(identity, before, -1, delivery);
    }

    /** Checks that the table can have had a row which no event inserted. */
    private void checkCanBeOlderThanInput() {
        if (wasSeenCreated) {
            throw new FoldException(
                    table,
                    "a change is about a row that the table does not have, and no event has told the table's key",
                    FoldException.KEY_CURE + "start again from a new snapshot");
        }
    }

    FoldException unidentified() {
        return new FoldException(
                table,
                "a change does not hold its whole old row, and no event has told the table's key",
                FoldException.KEY_CURE + "have the database log whole rows and list the table in full-row-tables");
    }

    private boolean isLive(String identity) {
        Copies copies = rows.get(identity);
        return copies != null && copies.count > 0;
    }

    private void count(String identity, RowImage row, int change, Delivery delivery) {
        Copies copies = rows.computeIfAbsent(identity, unused -> new Copies(row, delivery));
        if (keepsState && change > 0 && copies.count < 0 && !copies.delivery.overtook(delivery)) {
            copies.count = 0; // What was deleted is older than the input, and is not this row.
        }
        copies.count += change;
        if (change < 0 || copies.count >= 0) {
            copies.delivery = keepsState ? delivery.compact() : delivery;
        }
        if (copies.count == 0) {
            rows.remove(identity);
        }
        for (ForeignKeyIndex index : indexes) {
            index.put(identity, copies.row, copies.count);
        }
    }

    @Override
    public void keep(ForeignKeyIndex index) {
        indexes.add(index);
        rows.forEach((identity, copies) -> index.put(identity, copies.row, copies.count));
    }

    private static BitSet shape(RowImage row) {
        BitSet present = new BitSet(row.size());
        for (int column = 0; column < row.size(); column++) {
            present.set(column, row.isPresent(column));
        }
        return present;
    }

    private static String identity(RowImage row, BitSet shape) {
        StringBuilder identity = new StringBuilder();
        for (int column = 0; column < row.size(); column++) {
            if (shape.get(column)) {
                Keys.append(identity, row, column);
            } else {
                identity.append('?');
            }
        }
        return identity.toString();
    }

    @Override
    public void truncate(Delivery delivery) {
        rows.clear();
        indexes.clear();
    }

    @Override
    public List<NetChange> drain() {
        List<NetChange> changes = rows.values().stream()
                .sorted(Comparator.comparing(copies -> copies.count > 0))
                .map(copies -> new NetChange(
                        copies.count > 0 ? NetChange.Kind.ADD : NetChange.Kind.REMOVE,
                        copies.row,
                        null,
                        Math.abs(copies.count),
                        copies.delivery.source()))
                .toList();
        rows = new LinkedHashMap<>();
        shapes.clear();
        return changes;
    }

    @Override
    public void forEach(BiConsumer<RowImage, Delivery> action) {
        for (Copies copies : rows.values()) {
            if (copies.count < 0) {
                checkCanBeOlderThanInput();
            }
            for (long copy = 0; copy < copies.count; copy++) {
                action.accept(copies.row, copies.delivery);
            }
        }
    }

    private static final class Copies {
        final RowImage row;
        Delivery delivery;
        long count;

        Copies(RowImage row, Delivery delivery) {
            this.row = row;
            this.delivery = delivery;
        }
    }
}
