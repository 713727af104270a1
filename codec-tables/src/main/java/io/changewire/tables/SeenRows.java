package io.changewire.tables;

import io.changewire.BinlogPosition;
import io.changewire.RowChange;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.internal.table.LogOrder;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the replayed changes of the tables that cannot take a change twice: those without a key, and those that
 * foreign keys link. A recent change is a replay if the same change came at the same place in the log, and other places
 * have come between. A place alone is no identity. For older changes, see {@link LogProgress} and {@link OfTable#landmarks}.
 */
final class SeenRows {
    private static final int CAPACITY = 1 << 14;
    private static final int CHANGES_BETWEEN_LANDMARKS = CAPACITY / 4;
    private static final int MAX_LANDMARKS = 1 << 10;
    private static final int NO_ROW = -1;

    /** By their fingerprints, the recent changes. */
    private final Map<Long, Count> seen = new RecentMap<>(CAPACITY, (fingerprint, count) -> count.forget());

    private final Map<Integer, Run> runs = new HashMap<>();
    private final ResentRows resentRows = new ResentRows(CAPACITY);
    private final Consumer<TableId> onProgress;
    private long tables;

    SeenRows(Consumer<TableId> onProgress) {
        this.onProgress = onProgress;
    }

    /** Notes an event that cannot come between the rows of one place. */
    void endRun(int partition) {
        runs.remove(partition);
    }

    /** The run that a change belongs to; null if the run has had that change already. */
    private @Nullable Run runOf(TableId table, String place, Run.Change change, int partition) {
        Run run = runs.get(partition);
        if (run == null || !run.place.equals(place) || run.startsAgainWith(table, change)) {
            run = new Run(place, change);
            runs.put(partition, run);
        } else if (run.hasPassed(change)) {
            return null;
        } else {
            run.add(change);
        }
        return run;
    }

    static FoldException replayedTooFar(TableId table) {
        return new FoldException(
                table,
                "the producer has replayed more changes than the fold remembers, and without a key they count twice",
                FoldException.KEY_CURE + "start again from a new snapshot");
    }

    /** The changes of one table. */
    final class OfTable {
        private final long number = tables++;
        private final Map<Log, LogProgress> progress = new HashMap<>();

        /**
         * Some old places that are not positions. They have no order, so a replay from before the recent changes is only
         * noticed when it passes one.
         */
        private final Map<Long, Boolean> landmarks = new RecentMap<>(MAX_LANDMARKS);

        private final Map<Integer, Run> lastRuns = new HashMap<>();
        private final ResentRows.OfTable resent = resentRows.new OfTable();
        private long changes;

        boolean isReplay(RowChange change, Delivery delivery, boolean hasKey) {
            if (change.isSnapshot()) {
                return false;
            }
            return isReplay(change.table(), delivery, change.rowIndex(), () -> Fingerprints.contentOf(change), hasKey);
        }

        /** A replayed TRUNCATE must not apply either, since the rows after it will not. */
        boolean isReplayedTruncate(TableId table, Delivery delivery, boolean hasKey) {
            return isReplay(table, delivery, NO_ROW, () -> "TRUNCATE", hasKey);
        }

        private boolean isReplay(TableId table, Delivery delivery, int row, Supplier<String> what, boolean hasKey) {
            Source source = delivery.source();
            // A table with a key survives a whole replay, but not one of which only a part is recognised.
            String place = hasKey && source.position().isEmpty() ? "" : Fingerprints.placeOf(source);
            if (place.isEmpty()) {
                return false;
            }
            onProgress.accept(table);
            String text = place + " " + what.get();
            Run.Change change = new Run.Change(Fingerprints.of(text), row, LogOrder.captureMillis(source));
            Run run = runOf(table, place, change, delivery.partition());
            if (run == null) {
                return true;
            }
            // Each table has its own number, so that one which was dropped and created again starts afresh.
            long ofTable = Fingerprints.of(number + " " + change.fingerprint());
            boolean isResent = !hasKey && resent.isResent(table, ofTable, row != NO_ROW, delivery);
            boolean isReplay = isReplayInPartition(table, delivery, run, ofTable, hasKey) || isResent;
            if (!isReplay) {
                resent.checkIsNew(table, delivery);
            }
            return isReplay;
        }

        @SuppressWarnings("ReferenceEquality") // A replay has the same place, and is another run.
        private boolean isReplayInPartition(TableId table, Delivery delivery, Run run, long change, boolean hasKey) {
            Source source = delivery.source();
            boolean startsRun = lastRuns.put(delivery.partition(), run) != run;
            LogProgress log = source.position().isPresent() ? progressOf(table, delivery) : null;
            if (log != null && log.hasForgotten(source)) {
                return true;
            }
            boolean isRepeat = seen.computeIfAbsent(
                            Fingerprints.of(delivery.partition() + " " + change),
                            unused -> new Count(log, source.position().orElse(null)))
                    .isRepeatIn(run);
            if (log != null) {
                return log.isReplay(table, source, isRepeat, startsRun, hasKey);
            }
            long landmark = landmark(delivery.partition(), run);
            if (!isRepeat && startsRun && landmarks.containsKey(landmark)) {
                throw replayedTooFar(table);
            }
            if (!isRepeat && changes++ % CHANGES_BETWEEN_LANDMARKS == 0) {
                landmarks.put(landmark, true);
            }
            return isRepeat;
        }

        private long landmark(int partition, Run run) {
            return Fingerprints.of(partition + " " + run.place);
        }

        private LogProgress progressOf(TableId table, Delivery delivery) {
            Log log = new Log(delivery);
            LogProgress known = progress.get(log);
            if (known == null || known.startsAgainAt(delivery.source())) {
                checkSkippedOnlyReplays(table);
                known = new LogProgress(delivery.source().position().orElseThrow());
                progress.put(log, known);
            }
            known.sawTime(delivery.source());
            return known;
        }

        /** Stops if changes were skipped as a replay, and nothing has confirmed that they were one. */
        void checkSkippedOnlyReplays(TableId table) {
            progress.values().forEach(log -> log.checkConfirmed(table));
        }

        /** Takes these for the last changes of a table whose changes were not noted until now. */
        void startAfter(Collection<Delivery> lastChanges) {
            for (Delivery last : lastChanges) {
                if (last.source().position().isPresent()) {
                    progress.putIfAbsent(new Log(last), LogProgress.after(last.source()));
                }
            }
        }

        @SuppressWarnings("ReferenceEquality") // A run is open while it is its partition's last.
        void write(DataOutput out) throws IOException {
            resent.write(out);
            out.writeInt(progress.size());
            for (Map.Entry<Log, LogProgress> entry : progress.entrySet()) {
                out.writeInt(entry.getKey().partition);
                out.writeLong(entry.getKey().server);
                entry.getValue().write(out);
            }
            out.writeInt(lastRuns.size());
            for (Map.Entry<Integer, Run> last : lastRuns.entrySet()) {
                out.writeInt(last.getKey());
                last.getValue().write(out);
                out.writeBoolean(runs.get(last.getKey()) == last.getValue());
            }
        }

        void read(DataInputStream in) throws IOException {
            resent.read(in);
            for (int count = in.readInt(); count > 0; count--) {
                progress.put(new Log(in.readInt(), in.readLong()), LogProgress.read(in));
            }
            for (int count = in.readInt(); count > 0; count--) {
                int partition = in.readInt();
                Run run = Run.read(in);
                if (in.readBoolean()) {
                    // Tables that share the open run must share its instance.
                    run = runs.merge(partition, run, (open, saved) -> open.place.equals(saved.place) ? open : saved);
                }
                lastRuns.put(partition, run);
                landmarks.put(landmark(partition, run), true);
            }
        }
    }

    /** One server's log, as one partition delivers it. */
    private record Log(int partition, long server) {
        Log(Delivery delivery) {
            this(delivery.partition(), delivery.source().serverId().orElse(0));
        }
    }

    /** How often one change has come. */
    private static final class Count {
        private final @Nullable LogProgress log;
        private final @Nullable BinlogPosition position;
        private @Nullable Run run;
        private int inRun;
        private int applied;

        Count(@Nullable LogProgress log, @Nullable BinlogPosition position) {
            this.log = log;
            this.position = position;
        }

        @SuppressWarnings("ReferenceEquality") // A replay has the same place, and is another run.
        boolean isRepeatIn(Run now) {
            inRun = now == run ? inRun + 1 : 1;
            run = now;
            boolean isRepeat = inRun <= applied;
            applied = Math.max(applied, inRun);
            return isRepeat;
        }

        void forget() {
            if (log != null && position != null) {
                log.forget(position);
            }
        }
    }
}
