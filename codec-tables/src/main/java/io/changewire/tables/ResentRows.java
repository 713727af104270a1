package io.changewire.tables;

import io.changewire.TableId;
import io.changewire.internal.table.LogOrder;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the changes of a table without a key that a restarted producer sends again through another partition. Kafka
 * can pick any partition for a message without a key, so only the capture time tells such a change from an equal one.
 */
final class ResentRows {
    private static final long RESTART_MILLIS = 10_000;

    private final Map<Long, Sendings> recent;

    ResentRows(int capacity) {
        recent = new RecentMap<>(capacity, (change, sendings) -> sendings.table.forget(sendings.first));
    }

    /** Whether a producer can have restarted between these capture times. It reads the rows of one place at once. */
    static boolean isPause(long earlier, long later) {
        return earlier != 0 && later - earlier >= RESTART_MILLIS;
    }

    static FoldException pausedBetweenEqualRows(TableId table) {
        return new FoldException(
                table,
                "the producer paused between equal rows, and nothing tells whether it has sent one of them again",
                FoldException.KEY_CURE + "start again from a new snapshot");
    }

    /** By position and by time. A log that was reset has low positions at later times. */
    private static boolean isAtOrBefore(Delivery one, Delivery other) {
        return LogOrder.compare(one.source(), other.source()) <= 0
                && LogOrder.millis(one.source()) <= LogOrder.millis(other.source());
    }

    private static long captured(Delivery delivery) {
        return LogOrder.captureMillis(delivery.source());
    }

    /** The changes of one table. */
    final class OfTable {
        private @Nullable Delivery furthest;
        private @Nullable Delivery lastForgotten;

        /**
         * Takes a change, whose fingerprint is the same in every partition. True if another partition has brought it.
         *
         * @param isRow false for a TRUNCATE, whose copies are all one statement
         */
        boolean isResent(TableId table, long change, boolean isRow, Delivery delivery) {
            if (delivery.partition() == Delivery.ONLY_PARTITION || captured(delivery) == 0) {
                return false;
            }
            furthest = furthest != null && isAtOrBefore(delivery, furthest) ? furthest : delivery;
            Sendings sendings = recent.computeIfAbsent(change, unused -> new Sendings(this, delivery.compact()));
            boolean isResent = sendings.isRepeat(delivery);
            if (isResent && isRow && sendings.mostCopies > 1 && !followsRestart(delivery)) {
                throw pausedBetweenEqualRows(table);
            }
            return isResent;
        }

        /** Whether the producer has gone back to this change from a later one. */
        private boolean followsRestart(Delivery delivery) {
            return furthest != null
                    && isAtOrBefore(delivery, furthest)
                    && !isAtOrBefore(furthest, delivery)
                    && isPause(captured(furthest), captured(delivery));
        }

        /** Stops at a change that was not recognised, if it was captured after later ones and may have been forgotten. */
        void checkIsNew(TableId table, Delivery delivery) {
            if (lastForgotten != null
                    && furthest != null
                    && furthest.overtook(delivery)
                    && followsRestart(delivery)
                    && isAtOrBefore(delivery, lastForgotten)) {
                throw SeenRows.replayedTooFar(table);
            }
        }

        private void forget(Delivery delivery) {
            lastForgotten = lastForgotten != null && isAtOrBefore(delivery, lastForgotten) ? lastForgotten : delivery;
        }

        void write(DataOutput out) throws IOException {
            Delivery.write(furthest, out);
        }

        void read(DataInput in) throws IOException {
            furthest = Delivery.read(in);
            lastForgotten = furthest;
        }
    }

    /** The copies of one change, counted apart for each time that the producer read its place. */
    private static final class Sendings {
        final OfTable table;
        final Delivery first;
        private final List<Sending> sendings = new ArrayList<>(1);
        int mostCopies;

        Sendings(OfTable table, Delivery first) {
            this.table = table;
            this.first = first;
        }

        boolean isRepeat(Delivery delivery) {
            int copies = ++sendingAt(captured(delivery)).copies;
            boolean isRepeat = copies <= mostCopies;
            mostCopies = Math.max(mostCopies, copies);
            // Within one partition, the order of arrival tells more than the times.
            return isRepeat && delivery.partition() != first.partition();
        }

        private Sending sendingAt(long captured) {
            for (Sending sending : sendings) {
                if (!isPause(sending.captured, captured) && !isPause(captured, sending.captured)) {
                    return sending;
                }
            }
            Sending next = new Sending(captured);
            sendings.add(next);
            return next;
        }
    }

    private static final class Sending {
        final long captured;
        int copies;

        Sending(long captured) {
            this.captured = captured;
        }
    }
}
