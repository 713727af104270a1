package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.testing.database.Database;
import io.changewire.testing.database.Server;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random changes and DDL on a real MariaDB, delivered in random ways. Both uses of the fold must end with its table. */
class RandomHistoriesTest {
    static Stream<Arguments> producers() {
        return Stream.of(
                Arguments.of(RandomHistory.Style.WHOLE, true),
                Arguments.of(RandomHistory.Style.MINIMAL, true),
                Arguments.of(RandomHistory.Style.SPLIT, true),
                Arguments.of(RandomHistory.Style.WHOLE, false));
    }

    @ParameterizedTest
    @MethodSource("producers")
    void everyDeliveryEndsWithTheDatabasesTableOrStops(RandomHistory.Style style, boolean hasKey) throws IOException {
        check(style, hasKey, 0, 10);
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("producers")
    void soDoManyMore(RandomHistory.Style style, boolean hasKey) throws IOException {
        check(style, hasKey, 10, 150);
    }

    private static void check(RandomHistory.Style style, boolean hasKey, int firstSeed, int lastSeed)
            throws IOException {
        try (Database database = Server.MARIADB.newDatabase()) {
            for (int seed = firstSeed; seed < lastSeed; seed++) {
                Random random = new Random(seed);
                boolean hasDdl = seed % 2 == 0;
                RandomHistory history = new RandomHistory(database, random, style, hasKey, hasDdl);
                List<ChangeEvent> events = history.run(50);
                Check check = new Check(
                        "seed " + seed,
                        history.table(),
                        database.rows(history.table().name()),
                        random);
                boolean isPartial = style == RandomHistory.Style.MINIMAL;

                check.restarting(events);
                for (int round = 0; round < 5; round++) {
                    check.state(inOnePartition(events), false);
                    check.batches(inOnePartition(events), false);
                    List<Delivery> replayed = inOnePartition(replayed(events, random));
                    check.state(replayed, hasDdl);
                    check.batches(replayed, hasDdl || isPartial);
                    // Without positions, and within one second, less can be recognised.
                    if (hasKey && !hasDdl && !isPartial) {
                        List<Delivery> blind = inOnePartition(replayed(withoutPositions(events), random));
                        check.state(blind, false);
                        check.batches(blind, false);
                    }
                    List<Delivery> inStep = partitioned(events, random, true);
                    check.state(inStep, isPartial);
                    check.batches(inStep, isPartial);
                    List<Delivery> lagging = partitioned(events, random, false);
                    check.state(lagging, isPartial || hasDdl || !hasKey);
                    check.batches(lagging, true);
                }
            }
        }
    }

    private static List<Delivery> inOnePartition(List<ChangeEvent> events) {
        return events.stream().map(event -> new Delivery(event, 0)).toList();
    }

    /** As after a producer's restart: it goes back to an earlier event, and on from there. */
    static List<ChangeEvent> replayed(List<ChangeEvent> events, Random random) {
        int reached = 1 + random.nextInt(events.size());
        return Stream.concat(
                        events.stream().limit(reached),
                        events.stream().skip(Math.max(0, reached - 2 - random.nextInt(20))))
                .toList();
    }

    private static List<ChangeEvent> withoutPositions(List<ChangeEvent> events) {
        return events.stream()
                .map(event -> event instanceof RowChange row
                        ? row.toBuilder().source(Source.UNKNOWN).build()
                        : event)
                .toList();
    }

    /**
     * Rows go to the partition of their new key, and all else to the first. The partitions advance at random, and wait for
     * each other at DDL and TRUNCATE if {@code inStep}.
     */
    private static List<Delivery> partitioned(List<ChangeEvent> events, Random random, boolean inStep) {
        List<Delivery> deliveries = new ArrayList<>();
        List<Deque<ChangeEvent>> partitions = List.of(new ArrayDeque<>(), new ArrayDeque<>(), new ArrayDeque<>());
        for (ChangeEvent event : events) {
            if (event instanceof RowChange change) {
                RowImage holder = change.row().isPresent("id") ? change.row() : change.before();
                partitions.get(holder.getInt("id") % partitions.size()).add(event);
            } else if (inStep || deliveries.isEmpty()) {
                interleave(partitions, deliveries, random);
                deliveries.add(new Delivery(event, 0));
            } else {
                partitions.get(0).add(event);
            }
        }
        interleave(partitions, deliveries, random);
        return deliveries;
    }

    private static void interleave(List<Deque<ChangeEvent>> partitions, List<Delivery> deliveries, Random random) {
        while (!partitions.stream().allMatch(Deque::isEmpty)) {
            int partition = random.nextInt(partitions.size());
            if (!partitions.get(partition).isEmpty()) {
                deliveries.add(new Delivery(partitions.get(partition).remove(), partition));
            }
        }
    }

    private record Delivery(ChangeEvent event, int partition) {
        @Override
        public String toString() {
            return "\n" + partition + " " + event;
        }
    }

    /** A fold may stop where the manual says so, and may never end with another table. */
    private record Check(String name, TableId table, List<Map<String, String>> truth, Random random) {
        void state(List<Delivery> deliveries, boolean mayStop) {
            verify(deliveries, mayStop, () -> {
                LatestState state = new LatestState();
                deliveries.forEach(delivery -> state.add(delivery.event, delivery.partition));
                assertThat(state.tables()).hasSize(1);
                return Texts.of(state, table);
            });
        }

        void batches(List<Delivery> deliveries, boolean mayStop) {
            verify(deliveries, mayStop, () -> {
                Fold fold = new Fold();
                Copy copy = new Copy();
                int size = 1 + random.nextInt(30);
                for (Delivery delivery : deliveries) {
                    fold.add(delivery.event, delivery.partition);
                    if (random.nextInt(size) == 0) {
                        copy.apply(fold.drain());
                    }
                }
                copy.apply(fold.drain());
                return copy.rows(table);
            });
        }

        void restarting(List<ChangeEvent> events) throws IOException {
            Fold fold = new Fold();
            Copy copy = new Copy();
            for (ChangeEvent event : events) {
                fold.add(event);
                if (random.nextInt(4) == 0) {
                    copy.apply(fold.drain());
                    fold = Fold.restore(fold.save());
                }
            }
            copy.apply(fold.drain());
            assertThat(copy.rows(table)).as(name).containsExactlyInAnyOrderElementsOf(truth);
        }

        private void verify(List<Delivery> deliveries, boolean mayStop, Supplier<List<Map<String, String>>> run) {
            try {
                assertThat(run.get()).containsExactlyInAnyOrderElementsOf(truth);
            } catch (FoldException | AssertionError e) {
                if (!(mayStop && e instanceof FoldException)) {
                    throw new AssertionError(name + ": " + e.getMessage() + deliveries, e);
                }
            }
        }
    }
}
