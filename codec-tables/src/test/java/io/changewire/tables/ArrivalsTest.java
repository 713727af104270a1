package io.changewire.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TableId;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One log, delivered with replays, through partitions and across restarts. In a list of arrivals, {@code 1:3} brings the
 * event with the index 3 through the partition 1, {@code |} ends a batch, and {@code R} also saves and restores the fold.
 */
class ArrivalsTest {
    private static final String KEYED = "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)";
    private static final String KEYLESS = "CREATE TABLE t (a INT)";
    private static final String PARENT = "CREATE TABLE p (id INT PRIMARY KEY)";
    private static final String CHILD = "CREATE TABLE t (id INT PRIMARY KEY, p INT,"
            + " FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE)";

    private final Events log = new Events();

    private static Copy deliver(List<? extends ChangeEvent> events, String arrivals) throws IOException {
        Copy copy = new Copy();
        Fold fold = new Fold().onCascade(Fold.OnCascade.GIVE_STEPS);
        for (String arrival : (arrivals + " |").split(" ", -1)) {
            if (arrival.contains(":")) {
                fold.add(events.get(Integer.parseInt(arrival.substring(2))), arrival.charAt(0) - '0');
            } else {
                copy.apply(fold.drain());
            }
            if (arrival.equals("R")) {
                fold = Fold.restore(fold.save()).onCascade(Fold.OnCascade.GIVE_STEPS);
            }
        }
        return copy;
    }

    private static List<String> rowsAfter(List<? extends ChangeEvent> events, String arrivals) throws IOException {
        return deliver(events, arrivals).rows(Events.table("t")).stream()
                .map(row -> new TreeMap<>(row).toString())
                .sorted()
                .toList();
    }

    private static void assertStops(List<? extends ChangeEvent> events, String arrivals, String cause) {
        assertThatThrownBy(() -> deliver(events, arrivals))
                .isInstanceOf(FoldException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"| 0:1 0:3", "R 0:1 0:3"})
    void aReplayedInsertDoesNotBringBackARowThatMovedThroughAnotherPartition(String replay) throws IOException {
        List<ChangeEvent> events = List.of(
                log.ddl(KEYED),
                log.insert("t", "id=0 a=1 b=1"),
                log.update("t", "id=0 a=1 b=1", "id=1 a=1 b=1"),
                log.insert("t", "id=3 a=3 b=3"));

        assertThat(rowsAfter(events, "0:0 0:1 1:2 0:3 " + replay))
                .containsExactly("{a=1, b=1, id=1}", "{a=3, b=3, id=3}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0:2 0:3 R 0:2 0:3", "0:2 0:3 | 0:2 0:3", "0:2 R 0:3 0:2 0:3"})
    void aReplayedPartialMoveDoesNotTakeTheNextRowOfItsOldKey(String arrivals) throws IOException {
        List<ChangeEvent> events = List.of(
                log.ddl(KEYED),
                log.insert("t", "id=1 a=0 b=0"),
                log.update("t", "id=1", "id=4"),
                log.insert("t", "id=1 a=2 b=2"));

        assertThat(rowsAfter(events, "0:0 0:1 | " + arrivals)).containsExactly("{a=0, b=0, id=4}", "{a=2, b=2, id=1}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"| 0:3 | 0:4 0:5", "| 0:3 0:4 0:5", "R 0:3 0:4 R 0:5"})
    void aReplayedDeleteSparesTheRowThatAPartialMovePutAtItsKey(String replay) throws IOException {
        List<ChangeEvent> events = List.of(
                log.ddl(KEYED),
                log.insert("t", "id=3 a=0 b=0"),
                log.insert("t", "id=0 a=1 b=1"),
                log.update("t", "id=0", "id=0 b=2"),
                log.delete("t", "id=3"),
                log.update("t", "id=0", "id=3"));

        assertThat(rowsAfter(events, "0:0 0:1 0:2 0:3 0:4 | 0:5 " + replay)).containsExactly("{a=1, b=2, id=3}");
    }

    @Test
    void halvesOfDebeziumsChangeOfKeyStopIfDdlAndAnEarlierRowSeparateThem() throws IOException {
        ChangeEvent parent = log.ddl(PARENT);
        ChangeEvent child = log.ddl(CHILD);
        List<ChangeEvent> rows = List.of(log.insert("p", "id=2"), log.insert("t", "id=7 p=2"), log.insert("p", "id=0"));
        Source move =
                log.next().toBuilder().extras(Map.of("connector", "mysql")).build();
        List<ChangeEvent> events = List.of(
                parent,
                child,
                rows.get(0),
                rows.get(1),
                rows.get(2),
                log.delete("p", "id=2").toBuilder().source(move).build(),
                log.insert("p", "id=1").toBuilder().source(move).build(),
                log.ddl("CREATE TABLE other (id INT)"));

        assertThat(rowsAfter(events, "0:0 0:1 2:2 1:3 0:4 2:5 1:6 3:7")).containsExactly("{id=7, p=1}");
        assertStops(events, "0:0 0:1 2:2 1:3 1:6 3:7 0:4 2:5", "d.p");
    }

    @Test
    void aTruncateThatOvertakesItsTablesCreationEmptiesIt() throws IOException {
        List<ChangeEvent> events = List.of(
                log.ddl(KEYED),
                log.ddl("DROP TABLE t"),
                log.ddl(KEYED),
                log.insert("t", "id=2 a=0 b=0"),
                log.truncate("t"));

        assertThat(rowsAfter(events, "3:0 0:4 3:1 3:2 2:3")).isEmpty();
    }

    @Test
    void aTruncateAndARenameNeedTheirOrder() throws IOException {
        List<ChangeEvent> truncateFirst =
                List.of(log.ddl(KEYED), log.insert("t", "id=1"), log.truncate("t"), log.ddl("RENAME TABLE t TO u"));
        List<ChangeEvent> renameFirst =
                List.of(log.ddl(KEYED), log.insert("t", "id=1"), log.ddl("RENAME TABLE t TO u"), log.truncate("u"));

        assertThat(deliver(truncateFirst, "3:0 0:1 0:2 3:3").rows(Events.table("u")))
                .isEmpty();
        assertThat(deliver(renameFirst, "3:0 0:1 3:2 0:3").rows(Events.table("u")))
                .isEmpty();
        assertStops(truncateFirst, "3:0 0:1 3:3 0:2", "out of order");
        assertStops(renameFirst, "3:0 0:1 0:3 3:2", "out of order");
    }

    @Test
    void aCascadeThatOvertakesItsChildsTruncateStops() throws IOException {
        List<ChangeEvent> events = List.of(
                log.ddl(PARENT),
                log.ddl(CHILD),
                log.insert("p", "id=1"),
                log.insert("t", "id=0 p=1"),
                log.truncate("t"),
                log.update("p", "id=1", "id=2"));

        assertThat(rowsAfter(events, "0:0 0:1 1:2 0:3 0:4 1:5")).isEmpty();
        assertStops(events, "0:0 0:1 1:2 0:3 1:5 0:4", "cascade");
    }

    @Test
    void aReplayDoesNotHideThatARowWithoutAKeyOvertookATruncate() {
        List<ChangeEvent> events =
                List.of(log.ddl(KEYLESS), log.insert("t", "a=1"), log.truncate("t"), log.insert("t", "a=2"));

        assertStops(events, "0:0 1:1 1:3 1:1 0:2", "out of order");
    }

    @Test
    void aTruncateThatEveryPartitionBringsIsRecognisedInAReplay() throws IOException {
        List<ChangeEvent> events = List.of(
                log.ddl(KEYLESS), log.insert("t", "a=1"), log.truncate("t"), log.truncate("t"), log.insert("t", "a=2"));

        assertThat(rowsAfter(events, "0:0 1:1 0:2 1:2 1:3 0:3 1:4 1:1 0:2 1:2 0:3 1:3 1:4"))
                .containsExactly("{a=2}");
    }

    @Test
    void aReplayedCreationAndRenameLeaveNoTableUnderTheOldName() throws IOException {
        Copy copy = deliver(List.of(log.ddl(KEYED), log.ddl("RENAME TABLE t TO u")), "0:0 0:1 0:0 0:1");

        assertThat(copy.rows(Events.table("t"))).isNull();
        assertThat(copy.rows(Events.table("u"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"|", "R"})
    void aRollbackThatOvertakesItsRowStopsInALaterBatch(String between) {
        List<ChangeEvent> events = List.of(
                log.insertIn(1, "t"),
                log.insertIn(2, "t"),
                new SchemaChange(SchemaChange.Type.OTHER, TableId.UNKNOWN, "ROLLBACK", log.nextIn(2)));

        assertStops(events, "1:0 0:2 " + between + " 1:1", "rolled back");
    }

    @ParameterizedTest
    @CsvSource({"0:0 0:1 1:2 1:3", "0:0 1:1 1:2 0:3", "0:0 0:1 | 1:3"})
    void rowsWithoutAKeyThatARestartSendsThroughOtherPartitionsCountOnce(String arrivals) throws IOException {
        List<ChangeEvent> events =
                List.of(captured(1, 10, 0, 2), captured(2, 20, 0, 2), captured(1, 10, 0, 62), captured(2, 20, 0, 62));

        assertThat(rowsAfter(events, arrivals)).containsExactly("{a=1}", "{a=2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"|", "R"})
    void aRestartInTheMiddleOfAStatementsRowsCountsThemOnce(String between) throws IOException {
        List<ChangeEvent> events = List.of(captured(1, 4, 0, 2), captured(2, 4, 1, 2), captured(2, 4, 1, 62));

        assertThat(rowsAfter(events, "0:0 0:1 " + between + " 0:2")).containsExactly("{a=1}", "{a=2}");
    }

    @Test
    void aPauseInARunOfEqualRowsStops() throws IOException {
        List<ChangeEvent> events = List.of(captured(1, 4, 0, 2), captured(1, 4, 0, 2), captured(1, 4, 0, 62));

        assertThat(rowsAfter(events, "0:0 0:1")).hasSize(2);
        assertStops(events, "0:0 0:1 0:2", "paused between equal rows");
    }

    @Test
    void aPauseBetweenEqualRowsThatGoToTwoPartitionsStopsUnlessALaterRowShowsTheRestart() throws IOException {
        List<ChangeEvent> events = List.of(captured(1, 4, 0, 2), captured(1, 4, 0, 62), captured(2, 9, 0, 2));

        assertStops(events, "0:0 0:0 1:1", "paused between equal rows");
        assertThat(rowsAfter(events, "0:0 0:0 0:2 1:1 1:1")).containsExactly("{a=1}", "{a=1}", "{a=2}");
    }

    @Test
    void aPauseBetweenTheStatementsOfACompressedTransactionLosesNoRow() throws IOException {
        List<ChangeEvent> events = List.of(
                captured(1, 4, 0, 2),
                captured(2, 4, 1, 2),
                captured(3, 4, 2, 2),
                captured(4, 4, 0, 62),
                captured(5, 4, 1, 62));

        assertThat(rowsAfter(events, "0:0 0:1 0:2 1:3 0:4")).hasSize(5);
    }

    /** PostgreSQL numbers a change when it is made, and sends it when its transaction commits. */
    @Test
    void aLongTransactionsRowWithoutAKeyIsNoReplay() throws IOException {
        String insert = """
                {"op":"c","after":{"a":1},"ts_ms":%2$d000,"source":{"connector":"postgresql","lsn":%1$d,"ts_ms":%2$d000,
                "db":"d","schema":"s","table":"t"}}""";
        List<ChangeEvent> events = List.of(decode(insert.formatted(200, 100)), decode(insert.formatted(100, 115)));

        assertThat(deliver(events, "0:0 R 1:1").rows(new TableId("d", "s", "t")))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "| ", "R "})
    void aShiftOfPartialRowsKeysCanBeAppliedTwice(String between) throws IOException {
        List<ChangeEvent> start =
                List.of(log.ddl(KEYED), log.insert("t", "id=1 a=1 b=1"), log.insert("t", "id=2 a=2 b=2"));
        Source shift = log.next();
        List<ChangeEvent> events = List.of(
                start.get(0),
                start.get(1),
                start.get(2),
                log.update("t", "id=2", "id=3").toBuilder().source(shift).build(),
                log.update("t", "id=1", "id=2").toBuilder()
                        .source(shift)
                        .rowIndex(1)
                        .build());

        assertThat(rowsAfter(events, "0:0 0:1 0:2 0:3 0:4 " + between + "0:0 0:1 0:2 0:3 0:4"))
                .containsExactly("{a=1, b=1, id=2}", "{a=2, b=2, id=3}");
    }

    @Test
    void aReplayOfACompressedTransactionThatOverwritesAMovedRowStops() {
        List<ChangeEvent> start = List.of(log.ddl(KEYED), log.insert("t", "id=1 a=1 b=1"));
        Source transaction = log.next();
        List<ChangeEvent> events = List.of(
                start.get(0),
                start.get(1),
                log.insert("t", "id=2 a=2 b=2").toBuilder().source(transaction).build(),
                log.update("t", "id=2", "id=3").toBuilder().source(transaction).build(),
                log.update("t", "id=1", "id=2").toBuilder().source(transaction).build());

        assertStops(events, "0:0 0:1 | 0:2 0:3 0:4 | 0:2 0:3 0:4", "another row has the old key");
    }

    @Test
    void aSwapOfTablesThatArrivesTwiceAppliesOnceAfterAnEarlierReplay() throws IOException {
        String create = "CREATE TABLE n (id INT PRIMARY KEY)";
        List<ChangeEvent> events = List.of(
                log.ddl(KEYED),
                log.ddl(create),
                log.ddl("DROP TABLE n"),
                log.ddl(create),
                log.insert("n", "id=3"),
                log.ddl("RENAME TABLE t TO old, n TO t"));

        assertThat(rowsAfter(events, "0:0 0:1 0:2 0:3 0:4 0:1 0:2 0:3 0:4 R 0:5 0:5"))
                .containsExactly("{id=3}");
    }

    @Test
    void aSwapWithANewTableThatEveryPartitionBringsAppliesOnce() throws IOException {
        Copy copy = deliver(
                List.of(
                        log.ddl(KEYED),
                        log.ddl("CREATE TABLE n LIKE t"),
                        log.ddl("RENAME TABLE t TO old, n TO t"),
                        log.insert("t", "id=1 a=1 b=1")),
                "0:0 1:0 0:1 0:2 1:1 1:2 1:3");

        assertThat(copy.rows(Events.table("t"))).hasSize(1);
        assertThat(copy.rows(Events.table("n"))).isNull();
    }

    @ParameterizedTest
    @CsvSource({"0:1 | 1:4", "0:1 R 1:4", "0:2 R 1:4", "0:3 R 1:4"})
    void aRowAfterAResetOfTheLogIsNotDroppedAsLate(String arrivals) {
        Source afterReset = Source.builder()
                .position("log.1", 4)
                .serverId(1)
                .timeMillis(3_600_000)
                .build();
        List<ChangeEvent> events = List.of(
                log.ddl(KEYED),
                log.update("t", "id=1 a=1 b=1", "id=2 a=1 b=1"),
                log.truncate("t"),
                log.ddl("DROP TABLE t"),
                log.insert("t", "id=1 a=5 b=5").toBuilder().source(afterReset).build());

        assertStops(events, "0:0 " + arrivals, "log was reset");
    }

    /** Debezium's insert into a table without a key. */
    private static ChangeEvent captured(int value, int position, int row, int second) {
        String message = """
                {"op":"c","after":{"a":%d},"ts_ms":%d000,"source":{"connector":"mysql","server_id":1,"file":"log.1",
                "pos":%d,"row":%d,"ts_ms":1000,"db":"d","table":"t"}}""".formatted(value, second, position, row);
        return decode(message);
    }

    private static ChangeEvent decode(String message) {
        return Codecs.decoder("debezium-json", Map.of())
                .decode(message.getBytes(UTF_8))
                .get(0);
    }
}
