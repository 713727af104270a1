package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.tables.Step.Restructure;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The steps that a sink gets. */
class FoldTest {
    private final Events log = new Events();
    private final Fold fold = new Fold();

    private List<String> drain(ChangeEvent... events) {
        Stream.of(events).forEach(fold::add);
        return fold.drain().stream()
                .map(step -> step instanceof Step.Rows rows
                        ? rows.changes().stream().map(FoldTest::text).collect(Collectors.joining("; "))
                        : ((Restructure) step).change().getClass().getSimpleName() + " "
                                + step.table().name())
                .toList();
    }

    private static String text(NetChange change) {
        return change.kind()
                + (change.count() == 1 ? " " : " " + change.count() + " ")
                + (change.from() == null ? "" : change.from().get("id") + " to ")
                + change.row();
    }

    private void start() {
        drain(log.ddl("CREATE TABLE t (id INT PRIMARY KEY, a INT DEFAULT 7, b TEXT)"));
    }

    @Test
    void eachKeyHasOneNetChangeAndRemovalsComeFirst() {
        start();

        assertThat(drain(
                        log.insert("t", "id=1"),
                        log.update("t", "id=1", "b=x"),
                        log.update("t", "id=2", "a=1"),
                        log.update("t", "id=2", "b=y"),
                        log.update("t", "id=4", "a=1"),
                        log.insert("t", "id=3"),
                        log.delete("t", "id=3")))
                .containsExactly("DELETE {id=3}; PUT {id=1, a=7, b=x}; PUT {id=2, a=1, b=y}; MERGE {id=4, a=1}");
    }

    @Test
    void aSwapOfKeysThatOnlyTheSinkCanCompleteIsMovedInOrder() {
        start();

        assertThat(drain(
                        log.update("t", "id=1", "id=9"),
                        log.update("t", "id=5", "id=6"),
                        log.update("t", "id=2", "id=1"),
                        log.update("t", "id=9", "id=2")))
                .containsExactly("MOVE 1 to {id=9}; MOVE 5 to {id=6}", "MOVE 2 to {id=1}", "MOVE 9 to {id=2}");
    }

    @Test
    void rowsAndChangesOfStructureKeepTheirOrder() {
        start();

        assertThat(drain(
                        log.insert("t", "id=1"),
                        log.truncate("t"),
                        log.insert("t", "id=2"),
                        log.ddl("ALTER TABLE t DROP b, RENAME u"),
                        log.insert("u", "id=3"),
                        log.ddl("DROP DATABASE d")))
                .containsExactly(
                        "TruncateTable t",
                        "PUT {id=2, a=7, b=NULL}",
                        "DropColumn t",
                        "RenameTable t",
                        "PUT {id=3, a=7}",
                        "DropTable u",
                        "DropDatabase ");
    }

    @Test
    void minimalImagesOfAnUnknownTableNeverReplaceARow() {
        assertThat(drain(log.update("t", "id=1", "id=2"), log.update("t", "id=3", "a=1")))
                .containsExactly("CreateTable t", "MOVE 1 to {id=2}", "AddColumn t", "MERGE {id=3, a=1}");
    }

    @Test
    void aTableWithoutAKeyIsAMultiset() {
        assertThat(drain(
                        log.insert("t", "a=1"),
                        log.insert("t", "a=1"),
                        log.insert("t", "a=2"),
                        log.delete("t", "a=2"),
                        log.update("t", "a=3", "a=1")))
                .containsExactly("CreateTable t", "REMOVE {a=3}; ADD 3 {a=1}");
    }

    @Test
    void ddlOnATableThatTheFoldDoesNotKnowIsPassedOn() {
        assertThat(drain(
                        log.ddl("ALTER TABLE t ADD c INT"),
                        log.ddl("ALTER TABLE t DROP PARTITION p"),
                        log.ddl("ALTER TABLE t FROBNICATE")))
                .containsExactly("AddColumn t", "RemovePartition t", "Unknown t");
    }

    @Test
    void aStatementThatStopsTheFoldLeavesNoPartOfItApplied() {
        start();
        fold.add(log.insert("t", "id=1"));
        List<TableStructure> before = fold.tables();

        assertThatThrownBy(() -> fold.add(log.ddl("ALTER TABLE t DROP b, ADD a INT")))
                .isInstanceOf(FoldException.class);
        assertThat(fold.tables()).isEqualTo(before);
        assertThat(drain()).containsExactly("PUT {id=1, a=7, b=NULL}");
    }

    @Test
    void aFirstRowThatStopsTheFoldCreatesNoTable() {
        RowChange withoutOldRow =
                log.update("t", "a=1", "a=2").toBuilder().before(null).build();

        assertThatThrownBy(() -> fold.add(withoutOldRow)).hasMessageContaining("table-keys");
        assertThat(fold.tables()).isEmpty();
        assertThat(drain()).isEmpty();
    }

    @Test
    void aSeededTableGivesItsKeyToRowsThatTellNone() {
        ColumnType integer = ColumnType.of(ColumnType.Kind.INT);
        fold.seed(new TableStructure(
                Events.table("t"),
                List.of(TableColumn.of("k", integer), TableColumn.of("a", integer)),
                List.of("k"),
                false));

        assertThat(drain(log.insert("t", "k=1 a=1"), log.insert("t", "k=1 a=2")))
                .containsExactly("PUT {k=1, a=2}");
    }

    @Test
    void aRestoredFoldKnowsTheStructureAndTheStatementsThatItApplied() throws IOException {
        SchemaChange swap = log.ddl("ALTER TABLE t CHANGE a b BLOB DEFAULT 0x01, CHANGE b a SET('x') DEFAULT 'x'");
        start();
        drain(swap);
        byte[] saved = fold.save();
        Fold restored = Fold.restore(saved);
        restored.add(swap);

        assertThat(restored.tables()).isEqualTo(fold.tables());
        assertThat(restored.drain()).isEmpty();
        for (int length = 0; length < saved.length; length++) {
            byte[] cut = Arrays.copyOf(saved, length);
            assertThatThrownBy(() -> Fold.restore(cut)).isInstanceOf(IOException.class);
        }
    }

    @Test
    void aLateChangeOfKeySparesTheRowThatHasTheOldKeyByThen() {
        start();
        RowChange move = log.update("t", "id=1 a=1 b=old", "id=2 a=1 b=old");
        fold.add(log.insert("t", "id=1 a=2 b=new"), 0);
        fold.drain();
        fold.add(move, 1);

        assertThat(drain()).containsExactly("PUT {id=2, a=1, b=old}");
    }

    @Test
    void aTruncateThatRowsOvertookInAnEarlierBatchStopsTheFold() {
        start();
        Truncate truncate = log.truncate("t");
        fold.add(log.insert("t", "id=1"), 1);
        fold.drain();

        assertThatThrownBy(() -> fold.add(truncate, 0)).hasMessageContaining("out of order");
    }

    @Test
    void debeziumsDeleteAndInsertBecomeAMoveThatKeepsALargeValue() {
        List<RowChange> rows = TestData.rows(TestData.decodeAll(
                Codecs.decoder("auto", Map.of("include-tables", ".*toast_scalar", "table-keys", "toast_scalar(id)")),
                TestData.messages(TestData.capture("pg-identity", "debezium-json.jsonl"))));
        drain(rows.get(0), rows.get(1));
        fold.add(rows.get(2));

        assertThat(fold.awaitsInsert()).isTrue();
        assertThat(drain(rows.get(3))).containsExactly("MOVE 1 to {id=2, n=1}");
        assertThat(Events.stateOf(rows.subList(0, 4)).rows(rows.get(0).table()))
                .singleElement()
                .matches(row -> row.getString("c_text").equals("t".repeat(2100)));
    }

    @Test
    void aLoggedRollbackStopsTheFoldUnlessItTakesBackNoRow() {
        start();
        drain(
                log.insert("t", "id=1"),
                new Statement(TableId.UNKNOWN, "SAVEPOINT `a`", false, log.next()),
                log.ddl("ROLLBACK TO `a`"),
                new TransactionMark(TransactionMark.Type.COMMIT, "", log.next()),
                log.ddl("ROLLBACK"),
                new Statement(TableId.UNKNOWN, "SAVEPOINT `a`", false, log.next()),
                log.insert("t", "id=2"),
                new Statement(TableId.UNKNOWN, "SAVEPOINT `b`", false, log.next()));

        assertThatThrownBy(() -> fold.add(log.ddl("ROLLBACK TO `a`")))
                .hasMessageContaining("rolled back after its rows were sent");
    }

    @Test
    void theRollbackOfAnXaTransactionStopsTheFoldUnlessItHadNoRows() {
        start();
        drain(
                log.insert("t", "id=1"),
                new TransactionMark(TransactionMark.Type.PREPARE, "a", log.next()),
                new TransactionMark(TransactionMark.Type.PREPARE, "b", log.next()),
                new TransactionMark(TransactionMark.Type.ROLLBACK, "b", log.next()));

        assertThatThrownBy(() -> fold.add(new TransactionMark(TransactionMark.Type.ROLLBACK, "a", log.next())))
                .hasMessageContaining("rolled back after its rows were sent");
    }

    @Test
    void aRollbackStopsAFoldWithoutRowsOnlyIfAnotherPartitionCanHaveThem() {
        ChangeEvent rollback = new TransactionMark(TransactionMark.Type.ROLLBACK, "a", log.next());

        assertThat(drain(rollback)).isEmpty();
        assertThatThrownBy(() -> fold.add(rollback, 0)).hasMessageContaining("rolled back after its rows were sent");
    }
}
