package io.changewire.tables;

import io.changewire.RowChange;
import java.util.HashMap;
import java.util.Map;

/**
 * Notices a likely replay in Canal's JSON, which has no positions: its batch numbers start again, and then a change has
 * the time and the values of one from before. That can also be an equal row of the same second, so it is not skipped.
 */
final class CanalRestarts {
    private static final int CAPACITY = 1 << 14;

    /** By their fingerprints, the number of restarts before each of the recent changes. */
    private final Map<Long, Long> seen = new RecentMap<>(CAPACITY);

    private long generations;

    /** The changes of one table without a key, since it was last empty. */
    final class OfTable {
        private final long generation = generations++;
        private final Map<Integer, Long> lastBatches = new HashMap<>();
        private long restarts;

        void check(RowChange change, Delivery delivery) {
            String batch = change.source().extras().getOrDefault("batchId", "");
            if (change.source().position().isPresent() || !batch.matches("\\d{1,18}")) {
                return;
            }
            Long last = lastBatches.put(delivery.partition(), Long.valueOf(batch));
            if (last != null && Long.parseLong(batch) < last) {
                restarts++;
            }
            Long earlier = seen.put(
                    Fingerprints.of(
                            generation + Fingerprints.originOf(change.source()) + " " + Fingerprints.contentOf(change)),
                    restarts);
            if (earlier != null && earlier != restarts) {
                throw new FoldException(
                        change.table(),
                        "Canal has restarted and seems to replay changes, and without a key they count twice",
                        FoldException.KEY_CURE + "have Canal send protobuf, whose"
                                + " positions reveal a replay, and start again from a new snapshot");
            }
        }
    }
}
