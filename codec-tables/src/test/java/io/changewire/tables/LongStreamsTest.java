package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Replays and late changes that reach further back than the fold remembers. It must be right, or stop. */
class LongStreamsTest {
    private static final TableId T = Events.table("t");
    private static final RowSchema KEYLESS =
            RowSchema.builder(T).column("a", ColumnType.Kind.INT).build();
    private static final RowSchema KEYED = RowSchema.builder(T)
            .key(List.of("id"))
            .column("id", ColumnType.Kind.INT)
            .build();

    private final Events log = new Events();
    private final LatestState state = new LatestState();

    private static RowImage row(RowSchema schema, Object value) {
        return RowImage.builder(schema).set(0, value).build();
    }

    private RowChange insert(RowSchema schema, Object value) {
        return RowChange.insert(row(schema, value)).source(log.next()).build();
    }

    private List<RowChange> inserts(int count) {
        return IntStream.range(0, count).mapToObj(n -> insert(KEYLESS, n % 7)).toList();
    }

    private static RowChange with(RowChange change, Map<String, String> extras) {
        return change.toBuilder()
                .source(Source.builder().extras(extras).build())
                .build();
    }

    private static long added(Fold fold) {
        return fold.drain().stream()
                .filter(Step.Rows.class::isInstance)
                .flatMap(step -> ((Step.Rows) step).changes().stream())
                .mapToLong(NetChange::count)
                .sum();
    }

    @Test
    void aReplayOfAnyLengthCountsOnceWithoutAKey() {
        List<RowChange> rows = inserts(20_001);
        rows.subList(0, 20_000).forEach(state::add);
        rows.forEach(state::add);

        assertThat(state.rows(T)).hasSize(20_001);
    }

    @Test
    void aReplayAfterARestoreCountsOnceFromWhereverItStarts() throws IOException {
        List<RowChange> rows = inserts(5);
        Fold fold = new Fold();
        rows.subList(0, 3).forEach(fold::add);
        fold.add(new TransactionMark(TransactionMark.Type.COMMIT, "1", log.next()));
        fold.drain();
        assertThat(fold.unsavedTables()).containsExactly(T);
        byte[] saved = fold.save();
        assertThat(fold.unsavedTables()).isEmpty();

        for (int start = 0; start <= 3; start++) {
            Fold restored = Fold.restore(saved);
            rows.subList(start, 5).forEach(restored::add);
            assertThat(added(restored)).isEqualTo(2);
        }
    }

    @Test
    void theRowsOfOnePositionGoOnAfterARestore() throws IOException {
        RowChange row = insert(KEYLESS, 1);
        Fold fold = new Fold();
        fold.add(row);
        fold.drain();
        fold = Fold.restore(fold.save());
        fold.add(row.toBuilder().rowIndex(1).build());

        assertThat(added(fold)).isEqualTo(1);
    }

    @Test
    void aLogThatWasResetIsNoReplay() throws IOException {
        Fold fold = new Fold();
        inserts(3).forEach(fold::add);
        fold.drain();
        fold = Fold.restore(fold.save());
        fold.add(RowChange.insert(row(KEYLESS, 0))
                .source(new Events().next().toBuilder().timeMillis(9000).build())
                .build());

        assertThat(added(fold)).isEqualTo(1);
    }

    @Test
    void oldChangesThatAreNoReplayStopTheFold() {
        RowChange late = insert(KEYLESS, 1);
        inserts(20_000).forEach(state::add);
        state.add(late);

        assertThatThrownBy(() -> state.rows(T)).hasMessageContaining("went back in the log");
        assertThatThrownBy(() -> state.add(insert(KEYLESS, 2))).hasMessageContaining("went back in the log");
    }

    @Test
    void aSequenceNumberRevealsARecentReplayAndStopsALongOne() {
        List<RowChange> rows = IntStream.range(0, 20_000)
                .mapToObj(n -> with(insert(KEYLESS, 1), Map.of("lsn", Integer.toString(n))))
                .toList();
        rows.forEach(state::add);
        rows.subList(19_000, 20_000).forEach(state::add);
        assertThat(state.rows(T)).hasSize(20_000);

        assertThatThrownBy(() -> rows.subList(5, 20_000).forEach(state::add)).hasMessageContaining("count twice");
    }

    @Test
    void anEqualChangeAfterARestartOfCanalStops() {
        state.add(with(insert(KEYLESS, 1), Map.of("batchId", "7")));
        state.add(with(insert(KEYLESS, 1), Map.of("batchId", "8")));
        state.add(with(insert(KEYLESS, 2), Map.of("batchId", "1")));
        assertThat(state.rows(T)).hasSize(3);

        assertThatThrownBy(() -> state.add(with(insert(KEYLESS, 1), Map.of("batchId", "2"))))
                .hasMessageContaining("Canal has restarted");
    }

    @Test
    void aSecondSnapshotOfATableWithoutAKeyStopsUnlessItWasEmptied() {
        RowChange first = with(insert(KEYLESS, 1), Map.of("snapshot", "first")).toBuilder()
                .snapshot(true)
                .build();
        state.add(first);
        assertThatThrownBy(() -> state.add(first)).hasMessageContaining("a snapshot brings rows");

        state.add(log.truncate("t"));
        state.add(first);
        assertThat(state.rows(T)).hasSize(1);
    }

    @Test
    void aChangeOfKeyOrdersLateChangesHoweverManyKeysComeBetween() {
        state.add(log.ddl("CREATE TABLE t (id INT PRIMARY KEY)"));
        RowChange early = insert(KEYED, -1);
        state.add(
                RowChange.update(row(KEYED, -1), row(KEYED, -2))
                        .source(log.next())
                        .build(),
                1);
        deleteManyKeys(1);
        state.add(early, 0);

        assertThat(state.rows(T)).containsExactly(row(KEYED, -2));
    }

    @Test
    void aChangeOfKeyThatAForgottenChangeMayHaveOvertakenStops() {
        RowChange plain = insert(KEYED, -3);
        RowChange move = RowChange.update(row(KEYED, -1), row(KEYED, 0))
                .source(log.next())
                .build();
        deleteManyKeys(1);
        state.add(plain, 0);

        assertThatThrownBy(() -> state.add(move, 0)).hasMessageContaining("lags by more keys");
    }

    @Test
    void twoTablesThatShiftTheirKeysInOneLongTransactionKeepAllRows() {
        int rows = 140_000;
        List<RowSchema> tables = Stream.of("a", "b")
                .map(name -> RowSchema.builder(new TableId("d", "public", name))
                        .key("id")
                        .column("id", ColumnType.Kind.INT)
                        .column("n", ColumnType.Kind.INT)
                        .build())
                .toList();
        Source transaction = Source.builder().timeMillis(1000).build();
        Fold fold = new Fold();
        for (int id = 0; id < rows; id++) {
            for (RowSchema table : tables) {
                RowImage before = RowImage.builder(table).set(0, id).set(1, id).build();
                RowImage after =
                        RowImage.builder(table).set(0, id + 1).set(1, id).build();
                fold.add(RowChange.update(before, after).source(transaction).build());
            }
        }

        assertThat(fold.drain())
                .filteredOn(Step.Rows.class::isInstance)
                .map(step -> ((Step.Rows) step)
                        .changes().stream()
                                .filter(change -> change.kind() == NetChange.Kind.PUT)
                                .count())
                .containsExactly((long) rows, (long) rows);
    }

    private void deleteManyKeys(int partition) {
        for (int id = 0; id < 70_000; id++) {
            state.add(RowChange.delete(row(KEYED, id)).source(log.next()).build(), partition);
        }
    }

    @Test
    void aTypeThatRoundsItsOldValuesStopsWithoutDdlUnlessItIsReplayed() {
        RowChange narrow = insert(decimals(1), new BigDecimal("1.5"));
        List.of(narrow, insert(decimals(2), new BigDecimal("2.25")), narrow).forEach(state::add);
        assertThat(state.rows(T)).hasSize(2);

        assertThatThrownBy(() -> state.add(insert(decimals(1), new BigDecimal("3.5"))))
                .hasMessageContaining("without DDL its old values are not known");
    }

    private static RowSchema decimals(int scale) {
        return RowSchema.builder(T)
                .key(List.of("id"))
                .column(
                        "id",
                        ColumnType.builder(ColumnType.Kind.DECIMAL).scale(scale).build())
                .build();
    }
}
