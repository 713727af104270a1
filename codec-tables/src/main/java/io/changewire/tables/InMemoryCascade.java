package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.value.Conversions;
import io.changewire.tables.Cascade.Children;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies a cascade to the rows that a {@link LatestState} holds. */
final class InMemoryCascade implements Cascade.Store<RuntimeException> {
    private final Tables fold;
    private final CascadeReach reach;
    private final Delivery delivery;

    InMemoryCascade(Tables fold, CascadeReach reach, Delivery delivery) {
        this.fold = fold;
        this.reach = reach;
        this.delivery = delivery;
    }

    void apply(Cascade cascade) {
        for (Table middle : reach.tables) {
            if (!middle.history.hasAllRows()) {
                for (ForeignKey key : reach.keysByParent.getOrDefault(middle.id(), List.of())) {
                    if (!table(key.table()).index(key.columns()).isEmpty()) {
                        throw CascadeReach.cannotFollow(
                                key, "the input does not have all rows of that table, a child itself");
                    }
                }
            }
        }
        cascade.applyTo(this);
    }

    private Table table(TableId id) {
        return requireNonNull(fold.known.get(id));
    }

    @Override
    public List<Map<String, @Nullable Object>> select(Children rows, List<String> columns) {
        List<Map<String, @Nullable Object>> selected = new ArrayList<>();
        for (RowImage row : find(rows)) {
            Map<String, @Nullable Object> values = new HashMap<>();
            for (String name : columns) {
                int column = rows.table().indexOf(name);
                if (!row.isPresent(column)) {
                    throw CascadeReach.cannotFollow(rows.key(), "no event told the column " + name + " of some rows");
                }
                values.put(name, CellRow.of(row).held(column));
            }
            selected.add(values);
        }
        return selected;
    }

    @Override
    public void delete(Children rows) {
        Table table = table(rows.key().table());
        find(rows).forEach(row -> table.rows().delete(row, delivery));
    }

    @Override
    public void update(Children rows, Map<String, @Nullable Object> values) {
        Table table = table(rows.key().table());
        RowImages.Builder changes = new RowImages.Builder(table.schema());
        values.forEach((name, value) -> changes.set(
                rows.table().indexOf(name),
                value == null
                        ? null
                        : Conversions.toKind(value, rows.table().column(name).type())));
        RowImage changed = changes.build();
        for (RowImage row : find(rows)) {
            table.rows().update(row, RowImages.over(changed, row, table.schema()), false, delivery);
        }
    }

    private List<RowImage> find(Children rows) {
        ForeignKey key = rows.key();
        ForeignKeyIndex index = table(key.table()).index(key.columns());
        if (index.hasUntoldRows()) {
            throw CascadeReach.cannotFollow(key, "no event told those columns of some rows");
        }
        List<@Nullable Object> values = new ArrayList<>();
        key.columns().forEach(name -> values.add(rows.where().get(name)));
        String ownSpelling = Keys.of(values);
        List<RowImage> found = new ArrayList<>();
        Set<String> otherParents = null;
        for (RowImage row : index.alike(values)) {
            String spelling = Keys.of(index.valuesOf(row));
            if (!spelling.equals(ownSpelling)) {
                otherParents = otherParents == null ? spellingsOfParents(key, values) : otherParents;
                if (otherParents.contains(spelling)) {
                    continue;
                }
                checkIsOnlyParent(key, otherParents);
            }
            found.add(row);
        }
        String doubt = reach.doubts.get(key);
        if (doubt != null && !found.isEmpty()) {
            throw CascadeReach.cannotFollow(key, doubt);
        }
        return found;
    }

    private Set<String> spellingsOfParents(ForeignKey key, List<@Nullable Object> values) {
        ForeignKeyIndex index = table(key.parent()).index(key.parentColumns());
        return index.alike(values).stream()
                .map(row -> Keys.of(index.valuesOf(row)))
                .collect(Collectors.toSet());
    }

    /**
     * Stops unless a child that spells its parent's text otherwise, as 'ABC' for 'abc', must be that parent's. The collation
     * decides that. The fold does not know it, but every child has a parent.
     */
    private void checkIsOnlyParent(ForeignKey key, Set<String> otherParents) {
        if (!otherParents.isEmpty() || !table(key.parent()).history.hasAllRows()) {
            throw CascadeReach.cannotFollow(
                    key, "only the collation tells the parent of a row that differs in case or accents");
        }
    }
}
