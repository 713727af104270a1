package io.changewire.tables;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.mysql.SqlWords;
import io.changewire.internal.table.DdlExtras;
import io.changewire.internal.table.Producers;
import io.changewire.tables.CascadePlanner.Plan;
import io.changewire.tables.Fold.OnCascade;
import io.changewire.tables.ddl.DeclaredKey;
import io.changewire.tables.ddl.ForeignKeyEdits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Takes the changes of tables that foreign keys link, and sets off the cascades that the database did not log. */
final class CascadeFollower {
    private final Tables fold;
    private OnCascade mode;

    /** What is worked out from the structures, until one of them changes. */
    private Map<Table, Parent> parents = new HashMap<>();

    /** The parent whose last deletes can still turn out to be changes of key. */
    private @Nullable Parent waiting;

    private boolean isInReplay;

    CascadeFollower(Tables fold) {
        this.fold = fold;
        mode = fold.use == Tables.Use.STATE ? OnCascade.GIVE_STEPS : OnCascade.STOP;
    }

    static String unlogged(TableId parent) {
        return "a change of " + parent + " can cascade to its rows through a foreign key, and the database does not log"
                + " those rows";
    }

    /** Whether the changes of linked tables must come here. */
    boolean areFollowed() {
        return mode != OnCascade.IGNORE;
    }

    /** Whether it is for the fold to tell which cascades there were. */
    boolean areWorkedOut() {
        return mode == OnCascade.STOP || mode == OnCascade.GIVE_STEPS;
    }

    void setMode(OnCascade mode) {
        if (requireNonNull(mode, "mode") != this.mode) {
            sawRestructure();
            this.mode = mode;
        }
    }

    /** Stops at a foreign key whose parent the decoder's filters leave out, unless cascades are not the fold's to follow. */
    void checkReadsParents(ForeignKeyEdits edits, Source source) {
        if (areWorkedOut()) {
            Set<TableId> unread = new HashSet<>();
            SqlWords words = new SqlWords(source.extras().getOrDefault(DdlExtras.UNREAD_PARENTS, ""));
            for (; words.hasMore(); words.take(",")) {
                unread.add(words.table());
            }
            for (DeclaredKey added : edits.added()) {
                if (added.key().acts() && unread.contains(added.key().parent())) {
                    throw unreadParent(added.key(), fold.use);
                }
            }
        }
    }

    static FoldException unreadParent(ForeignKey key, Tables.Use use) {
        return new FoldException(
                key.table(),
                "MySQL does not log the rows that its foreign key changes, and there are no events of the parent "
                        + key.parent(),
                "include that table too" + howToIgnore(use));
    }

    /** The end of a cure. A state has no such option. */
    static String howToIgnore(Tables.Use use) {
        return use == Tables.Use.STATE
                ? ""
                : "; to go on regardless, set ignore-cascade=true (in a program, Fold.OnCascade.IGNORE)";
    }

    void sawRestructure() {
        if (!parents.isEmpty()) {
            settle();
            parents = new HashMap<>();
        }
    }

    /** Whether a delete may yet get its insert, although other halves or a replay have come since. */
    boolean awaitsInsertAfter(@Nullable ChangeEvent last) {
        return waiting != null
                && (isInReplay || (last instanceof RowChange change && waiting.isAtSplit(change)))
                && waiting.splits.values().stream().anyMatch(split -> split.inserted == null);
    }

    /** Carries out the cascades of the deletes that have waited for an insert. */
    void settle() {
        Parent parent = waiting;
        waiting = null;
        if (parent != null) {
            parent.settle();
        }
    }

    void add(Table table, RowChange change, Delivery delivery) {
        Parent parent = parents.computeIfAbsent(table, Parent::new);
        isInReplay = table.isReplay(change, delivery);
        if (isInReplay) {
            parent.planner.checkWasFollowed(change);
            return;
        }
        fold.cascadeOrder.admit(change, delivery);
        if (!(parent.equals(waiting) && parent.isAtSplit(change))) {
            settle();
        }
        if (mode != OnCascade.LEAVE_TO_TARGET && !change.isSnapshot()) {
            table.order.checkFollowsCascades(parent.id, delivery);
        }
        if (parent.planner.isChildOnly() || change.isSnapshot()) {
            table.add(change, delivery, false);
        } else if (change.operation() != Operation.UPDATE && Producers.maySplit(change)) {
            parent.addHalf(change, delivery);
        } else if (Producers.isHalfOfUpdate(change)) {
            parent.addHalfOfUpdate(change, delivery);
        } else {
            Plan plan = change.operation() == Operation.INSERT ? null : parent.planner.of(change, delivery);
            isolate(plan);
            table.add(change, delivery, plan != null && mode == OnCascade.LEAVE_TO_TARGET);
            carryOut(plan);
        }
    }

    /** Gives a parent's change a step of its own, so that a target's foreign keys meet the rows as the database's did. */
    private void isolate(@Nullable Plan plan) {
        if (plan != null && mode == OnCascade.LEAVE_TO_TARGET) {
            fold.endSteps();
        }
    }

    /** Call it after the parent's own change is folded in. */
    private void carryOut(@Nullable Plan plan) {
        isolate(plan);
        if (plan == null || mode == OnCascade.LEAVE_TO_TARGET) {
            return;
        }
        plan.reach().tables.forEach(table -> table.order.sawCascade(plan.delivery()));
        if (fold.use == Tables.Use.STATE) {
            new InMemoryCascade(fold, plan.reach(), plan.delivery()).apply(plan.cascade());
        } else if (mode == OnCascade.GIVE_STEPS) {
            plan.reach().tables.forEach(Table::endStep);
            fold.emit(plan.cascade());
        }
    }

    /** The delete and the insert that Debezium has sent for one row number, which together are a change of key. */
    private static final class Split {
        @Nullable
        RowImage deleted;

        @Nullable
        RowImage inserted;

        @Nullable
        Plan plan;

        boolean hasCascaded;
    }

    /** A linked table in its role as a parent, if it has one. It pairs the halves of changes that came as two events. */
    private final class Parent {
        final Table table;
        final TableId id;
        final CascadePlanner planner;

        /** By their update's number, the old rows that came as a {@linkplain Producers#isHalfOfUpdate half of it}. */
        final Map<String, RowImage> oldRows = new RecentMap<>(1 << 10);

        /** By row number, the halves at the last position. Partitions can deliver those of one position in any order. */
        private final Map<Integer, Split> splits = new TreeMap<>();

        private @Nullable Delivery splitsAt;

        Parent(Table table) {
            this.table = table;
            id = table.id();
            planner = new CascadePlanner(fold, table, mode);
        }

        boolean isAtSplit(RowChange change) {
            return splitsAt != null
                    && change.operation() != Operation.UPDATE
                    && change.source().position().equals(splitsAt.source().position());
        }

        void addHalf(RowChange change, Delivery delivery) {
            boolean isDelete = change.operation() == Operation.DELETE;
            if (table.halves.isLate(delivery)) {
                boolean mayBeHalf = isDelete || table.halves.mayHaveDeleteOf(delivery);
                if (mayBeHalf && mode != OnCascade.LEAVE_TO_TARGET && planner.hasChildRows()) {
                    throw PartitionOrder.cascadeOutOfOrder(id);
                }
                table.add(change, delivery, false);
                return;
            }
            Split split = isAtSplit(change) ? splits.get(change.rowIndex()) : null;
            // In a compressed transaction, several statements share a position.
            boolean startsStatement = split != null && (isDelete ? split.deleted : split.inserted) != null;
            if (startsStatement) {
                table.halves.clear();
            }
            if (startsStatement || !isAtSplit(change)) {
                CascadeFollower.this.settle();
                splits.clear();
                splitsAt = delivery;
            }
            split = splits.computeIfAbsent(change.rowIndex(), unused -> new Split());
            RowImage deleted = isDelete ? planner.oldRow(change) : split.deleted;
            RowImage inserted = isDelete ? split.inserted : table.layOut(change, change.row());
            boolean isMove = deleted != null && inserted != null && table.rows().changesKey(deleted, inserted);
            boolean isOtherHalfLost = table.halves.pair(change, delivery) && (deleted == null || inserted == null);
            if ((isMove && split.hasCascaded) || (isOtherHalfLost && planner.hasChildRows())) {
                throw new FoldException(
                        id,
                        "a change of key came as a delete and an insert, and a batch ended between them",
                        "while awaitsInsert() is true, add the next event before you drain; "
                                + FoldException.SNAPSHOT_CURE);
            }
            if (isMove || isDelete) {
                split.plan = planner.of(requireNonNull(deleted), isMove ? inserted : null, delivery);
                waiting = this;
            }
            split.deleted = deleted;
            split.inserted = inserted;
            if (isDelete && planner.hasChildRows()) {
                isolate(split.plan);
            }
            table.add(change, delivery, isMove && mode == OnCascade.LEAVE_TO_TARGET);
        }

        void addHalfOfUpdate(RowChange change, Delivery delivery) {
            String number = change.source().extras().getOrDefault("sequenceId", "");
            Plan plan = null;
            if (change.operation() == Operation.DELETE) {
                oldRows.put(number, planner.oldRow(change));
            } else {
                RowImage old = oldRows.remove(number);
                plan = planner.of(
                        old != null ? old : planner.oldRow(change), table.layOut(change, change.row()), delivery);
            }
            table.add(change, delivery, false);
            carryOut(plan);
        }

        void settle() {
            for (Split split : splits.values()) {
                Plan plan = split.plan;
                split.plan = null;
                split.hasCascaded |= plan != null && plan.reach().mayHaveRows();
                carryOut(plan);
            }
        }
    }
}
