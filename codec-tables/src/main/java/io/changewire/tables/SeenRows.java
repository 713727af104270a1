package io.changewire.tables;

import io.changewire.Operation;
import io.changewire.RowChange;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the replayed changes of tables without a key, which would count twice. A change is a replay if the same
 * change came at the same log position, and other positions have come between. A position alone is no identity.
 */
final class SeenRows {
    // A longer replay pushes its own originals out before it reaches them, and so is not recognised at all.
    private static final int CAPACITY = 1 << 14;

    private final Map<Change, Count> seen = new Recent<>(CAPACITY);

    private final Map<Integer, Run> runs = new HashMap<>();

    /** Notes an event that cannot come between the rows of one position. */
    void endRun(int partition) {
        runs.remove(partition);
    }

    /** The changes of one table. */
    final class OfTable {

        boolean isReplay(RowChange change, Stamp stamp) {
            if (stamp.source().position().isEmpty() || change.isSnapshot()) {
                return false;
            }
            long values =
                    (long) change.row().hashCode() << 32 | Integer.toUnsignedLong(Objects.hashCode(change.before()));
            return isReplay(stamp, change.rowIndex(), change.operation(), values);
        }

        /** A replayed TRUNCATE must not apply either, since the rows after it will not. */
        boolean isReplayedTruncate(Stamp stamp) {
            return stamp.source().position().isPresent() && isReplay(stamp, -1, Operation.DELETE, 0);
        }

        private boolean isReplay(Stamp stamp, int index, Operation operation, long values) {
            String place = Stamp.identity(stamp.source());
            Run run = runs.compute(
                    stamp.partition(),
                    (unused, last) -> last != null && last.place.equals(place) ? last : new Run(place));
            return seen.computeIfAbsent(
                            new Change(this, stamp.partition(), run.place, index, operation, values),
                            unused -> new Count())
                    .isRepeatIn(run);
        }
    }

    private record Change(OfTable table, int partition, String place, int index, Operation operation, long values) {}

    /** Changes that follow each other at one position, as the equal rows of one statement do. */
    private static final class Run {
        final String place;

        Run(String place) {
            this.place = place;
        }
    }

    private static final class Count {
        private @Nullable Run run;
        private int inRun;
        private int applied;

        @SuppressWarnings("ReferenceEquality") // A replay has the same place, and is another run.
        boolean isRepeatIn(Run now) {
            inRun = now == run ? inRun + 1 : 1;
            run = now;
            boolean isRepeat = inRun <= applied;
            applied = Math.max(applied, inRun);
            return isRepeat;
        }
    }
}
