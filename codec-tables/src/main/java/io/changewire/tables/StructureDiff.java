package io.changewire.tables;

import io.changewire.ColumnType;
import io.changewire.TableId;
import io.changewire.tables.TableChange.AddColumn;
import io.changewire.tables.TableChange.ChangeKey;
import io.changewire.tables.TableChange.DropColumn;
import io.changewire.tables.TableChange.ModifyColumn;
import io.changewire.tables.TableChange.Place;
import io.changewire.tables.ddl.Clause;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The changes that lead from one structure to another, where the statement that made them is not at hand. */
final class StructureDiff {
    private StructureDiff() {}

    /** Whether one column went and another came, which a rename also looks like. */
    static boolean mayRename(TableStructure from, TableStructure to) {
        return !missing(from, to).isEmpty() && !missing(to, from).isEmpty();
    }

    /** Columns of the same name are the same column. The changes name the table of {@code from}. */
    static List<Clause> between(TableStructure from, TableStructure to) {
        TableId table = from.table();
        List<TableChange> changes = new ArrayList<>();
        missing(from, to).forEach(column -> changes.add(new DropColumn(table, column.name())));
        // The old columns that have not found their place yet, in their order.
        Set<String> waiting = new LinkedHashSet<>();
        from.columns().forEach(column -> waiting.add(column.name()));
        missing(from, to).forEach(column -> waiting.remove(column.name()));
        ColumnIndex indexes = new ColumnIndex(from);
        Place place = Place.FIRST;
        for (TableColumn column : to.columns()) {
            int index = indexes.of(column.name());
            if (index < 0) {
                changes.add(new AddColumn(table, column, place));
            } else {
                TableColumn old = from.columns().get(index);
                // A type that only rows can tell stays as they told it.
                TableColumn now = column.type().kind() == ColumnType.Kind.ANY ? old : column;
                boolean moves = waiting.isEmpty() || !waiting.iterator().next().equals(old.name());
                if (moves || !now.equals(old)) {
                    changes.add(new ModifyColumn(table, now, moves ? place : Place.UNSTATED));
                }
                waiting.remove(old.name());
            }
            place = new Place(false, column.name());
        }
        if (!Set.copyOf(from.key()).equals(Set.copyOf(to.key()))) {
            changes.add(new ChangeKey(table, to.key()));
        }
        return changes.stream().map(Clause::of).toList();
    }

    private static List<TableColumn> missing(TableStructure of, TableStructure in) {
        ColumnIndex indexes = new ColumnIndex(in);
        return of.columns().stream()
                .filter(column -> indexes.of(column.name()) < 0)
                .toList();
    }
}
