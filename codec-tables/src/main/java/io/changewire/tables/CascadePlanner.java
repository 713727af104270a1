package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.TableId;
import io.changewire.internal.cell.CellRow;
import io.changewire.internal.table.LogOrder;
import io.changewire.tables.Fold.OnCascade;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out the cascade that a change of one table's row sets off, and whether the fold can follow it. */
final class CascadePlanner {
    private final Tables fold;
    private final Table table;
    private final OnCascade mode;

    /** The columns that foreign keys with an action refer to. */
    private final Set<String> referenced = new HashSet<>();

    private final Map<@Nullable Set<String>, CascadeReach> reaches = new HashMap<>();

    /** By column and value, the time of the last update that moved children there. */
    private final Map<String, Long> movedIn = new RecentMap<>(1 << 10, (value, millis) -> forgetMove(millis));

    private long forgottenMoveMillis;
    private long lastMoveMillis;

    CascadePlanner(Tables fold, Table table, OnCascade mode) {
        this.fold = fold;
        this.table = table;
        this.mode = mode;
        fold.foreignKeys
                .to(table.id())
                .forEach(declared -> referenced.addAll(CascadeReach.referenced(declared.key(), table.structure())));
    }

    /** Whether no foreign key with an action refers to the table. */
    boolean isChildOnly() {
        return referenced.isEmpty();
    }

    private CascadeReach reach(@Nullable Set<String> changed) {
        return reaches.computeIfAbsent(changed, unused -> new CascadeReach(table, changed, fold));
    }

    boolean hasChildRows() {
        return reach(null).mayHaveRows() || reach(referenced).mayHaveRows();
    }

    /** The row before a change, as far as the change or the state tells it. */
    RowImage oldRow(RowChange change) {
        RowImage before = change.before();
        return table.rows()
                .oldRow(before == null ? null : table.layOut(change, before), table.layOut(change, change.row()));
    }

    @Nullable
    Plan of(RowChange change, Delivery delivery) {
        boolean isDelete = change.operation() == Operation.DELETE;
        return of(oldRow(change), isDelete ? null : table.layOut(change, change.row()), delivery);
    }

    /** What a change sets off, or null for nothing. It throws if that cannot be followed, and changes no row. */
    @Nullable
    Plan of(RowImage old, @Nullable RowImage now, Delivery delivery) {
        Map<String, @Nullable Object> changes = now == null ? null : valuesOf(now, old);
        if (changes != null && changes.isEmpty()) {
            return null;
        }
        CascadeReach reach = reach(changes == null ? null : Set.copyOf(changes.keySet()));
        if (reach.tables.isEmpty() && (reach.unknown.isEmpty() || mode != OnCascade.GIVE_STEPS)) {
            return null;
        }
        Map<String, @Nullable Object> row = valuesOf(old, null);
        if (mode != OnCascade.LEAVE_TO_TARGET) {
            check(reach, row, changes == null ? null : changes.keySet(), delivery);
        }
        if (changes != null && delivery.source().position().isEmpty()) {
            lastMoveMillis = Math.max(lastMoveMillis, LogOrder.millis(delivery.source()));
            changes.forEach((column, value) ->
                    movedIn.merge(cell(column, value), LogOrder.millis(delivery.source()), Math::max));
        }
        return new Plan(new Cascade(table.id(), row, changes, reach, delivery.source()), reach, delivery);
    }

    /** The values that a row has in the referenced columns, but for those that surely are as in {@code old}. */
    private Map<String, @Nullable Object> valuesOf(RowImage row, @Nullable RowImage old) {
        Map<String, @Nullable Object> values = new HashMap<>();
        for (String name : referenced) {
            int column = table.structure().indexOf(name);
            boolean isTold = column >= 0 && row.isPresent(column);
            if (isTold && !(old != null && old.isPresent(column) && Keys.isSame(old, row, column))) {
                values.put(name, CellRow.of(row).held(column));
            }
        }
        return values;
    }

    private void check(
            CascadeReach reach, Map<String, @Nullable Object> row, @Nullable Set<String> changed, Delivery delivery) {
        for (Table child : reach.tables) {
            TableId childId = child.id();
            if (!child.mayHaveRows()) {
                continue;
            }
            if (mode == OnCascade.STOP) {
                throw new FoldException(
                        childId,
                        CascadeFollower.unlogged(table.id()),
                        "call the fold's onCascade with GIVE_STEPS and apply each Cascade, or with LEAVE_TO_TARGET"
                                + " if your target has the same foreign keys");
            }
            child.order.checkCascade(childId, delivery);
            if (mayBeHarmfulReplay(row, changed == null, delivery)) {
                throw replayed(childId);
            }
        }
        reach.effects.forEach(
                effect -> fold.cascadeOrder.admitCascaded(effect.table().id(), effect.changed(), delivery));
        checkFollowable(reach.broken);
        if (fold.use == Tables.Use.BATCHES) {
            checkFollowable(reach.doubts);
        }
        for (ForeignKey key : reach.keysByParent.getOrDefault(table.id(), List.of())) {
            if (key.actionFor(changed) != ForeignKey.Action.NONE
                    && !row.keySet().containsAll(key.parentColumns())) {
                checkFollowable(Map.of(key, "a change of the parent does not tell the old values that it refers to"));
            }
        }
    }

    /**
     * Without a position, a change from before the last cascading update may be a replay. It may also be new, since MySQL's
     * time is that of a statement's start. A delete is harmless either way, unless children were moved to its values since.
     */
    private boolean mayBeHarmfulReplay(Map<String, @Nullable Object> row, boolean isDelete, Delivery delivery) {
        long millis = LogOrder.millis(delivery.source());
        if (delivery.source().position().isPresent() || millis == 0 || millis >= lastMoveMillis) {
            return false;
        }
        return !isDelete
                || row.keySet().stream()
                        .anyMatch(column ->
                                millis < movedIn.getOrDefault(cell(column, row.get(column)), forgottenMoveMillis));
    }

    private void forgetMove(long millis) {
        forgottenMoveMillis = Math.max(forgottenMoveMillis, millis);
    }

    private static String cell(String column, @Nullable Object value) {
        return column + " " + ForeignKeyIndex.groupOf(Collections.singletonList(value));
    }

    private void checkFollowable(Map<ForeignKey, String> problems) {
        problems.forEach((key, reason) -> {
            if (requireNonNull(fold.known.get(key.table())).mayHaveRows()) {
                throw CascadeReach.cannotFollow(key, reason);
            }
        });
    }

    /** A replay that drops and creates a child brings its rows again, but not the cascades that changed them. */
    void checkWasFollowed(RowChange change) {
        if (mode == OnCascade.LEAVE_TO_TARGET || referenced.isEmpty() || change.operation() == Operation.INSERT) {
            return;
        }
        for (Table child : reach(change.operation() == Operation.DELETE ? null : referenced).tables) {
            if (child.mayHaveRows() && child.history.wasCreatedByReplay()) {
                throw replayed(child.id());
            }
        }
    }

    private FoldException replayed(TableId child) {
        return new FoldException(
                child,
                "a change of " + table.id() + " that cascades to its rows was replayed",
                FoldException.REPLAY_CURE);
    }

    /** A cascade that has passed every check, and has changed no row yet. */
    record Plan(Cascade cascade, CascadeReach reach, Delivery delivery) {}
}
