package io.changewire.tables;

import io.changewire.RowChange;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Notices a likely replay in Canal's JSON, which has no positions: its batch numbers start again, and then a change has
 * the time and the values of one from before. That can also be an equal row of the same second, so it is not skipped.
 */
final class CanalRestarts {
    private static final int CAPACITY = 1 << 14;
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    /** By their fingerprints, the number of restarts before each of the recent changes. */
    private final Map<Long, Long> seen = new RecentMap<>(CAPACITY);

    private long generations;

    /** The changes of one table without a key, since it was last empty. */
    final class OfTable {
        private final long generation = generations++;
        private final Map<Integer, Long> lastBatches = new HashMap<>();
        private long restarts;

        void check(RowChange change, Delivery delivery) {
            // Extras are built when they are asked for, which a change with a position need not pay.
            if (change.source().position().isPresent()) {
                return;
            }
            String batchId = change.source().extras().getOrDefault("batchId", "");
            if (!NUMBER.matcher(batchId).matches()) {
                return;
            }
            long batch = Long.parseLong(batchId);
            Long last = lastBatches.put(delivery.partition(), batch);
            if (last != null && batch < last) {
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
