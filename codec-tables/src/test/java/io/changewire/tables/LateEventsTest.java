package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements come through the partition 0 and rows through 1. What is right in the log's order stops in another. */
class LateEventsTest {
    private static final String LINK = "CONSTRAINT f FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE";

    private final Events log = new Events();
    private final List<ChangeEvent> start = new ArrayList<>();

    private LatestState stateAfter(ChangeEvent... arrivals) {
        List<ChangeEvent> events = new ArrayList<>(start);
        events.addAll(List.of(arrivals));
        LatestState state = new LatestState();
        events.forEach(event -> state.add(event, event instanceof RowChange ? 1 : 0));
        return state;
    }

    private void start(ChangeEvent... events) {
        start.addAll(List.of(events));
    }

    private void assertNeedsOrder(ChangeEvent first, ChangeEvent second, int childrenLeft) {
        assertThat(stateAfter(first, second).rows(Events.table("c"))).hasSize(childrenLeft);
        assertThatThrownBy(() -> stateAfter(second, first)).hasMessageContaining("out of order with the DDL");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCascadeThroughAMiddleTableNeedsTheDdlOfItsLastForeignKey(boolean adds) {
        start(
                log.ddl("CREATE TABLE a (id INT PRIMARY KEY)"),
                log.ddl(
                        "CREATE TABLE p (id INT PRIMARY KEY, a INT, FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE)"),
                log.ddl("CREATE TABLE c (id INT PRIMARY KEY, p INT" + (adds ? "" : ", " + LINK) + ")"),
                log.insert("a", "id=1"),
                log.insert("p", "id=2 a=1"),
                log.insert("c", "id=3 p=2"));

        assertNeedsOrder(
                log.ddl("ALTER TABLE c " + (adds ? "ADD " + LINK : "DROP FOREIGN KEY f")),
                log.delete("a", "id=1"),
                adds ? 0 : 1);
    }

    @Test
    void theSwapOfAnOnlineSchemaChangeBringsAForeignKey() {
        start(
                log.ddl("CREATE TABLE p (id INT PRIMARY KEY)"),
                log.ddl("CREATE TABLE c (id INT PRIMARY KEY, p INT)"),
                log.insert("p", "id=1"),
                log.insert("c", "id=7 p=1"),
                log.ddl("CREATE TABLE _c_new (id INT PRIMARY KEY, p INT, " + LINK + ")"));

        assertNeedsOrder(log.ddl("RENAME TABLE c TO _c_old, _c_new TO c"), log.delete("p", "id=1"), 0);
    }

    @Test
    void aParentThatDdlSpellsInAnotherCaseKeepsItsOrder() {
        start(
                log.ddl("CREATE TABLE P (id INT PRIMARY KEY)"),
                log.ddl("CREATE TABLE c (id INT PRIMARY KEY, p INT, " + LINK + ")"));
        ChangeEvent insert = log.insert("p", "id=1");
        ChangeEvent delete = log.delete("p", "id=1");

        assertThatThrownBy(() -> stateAfter(log.ddl("ALTER TABLE c DROP FOREIGN KEY f"), insert, delete))
                .hasMessageContaining("out of order with the DDL");
    }

    @Test
    void aRedeliveryDoesNotHideAChangeThatCameEarly() {
        ChangeEvent before = log.delete("p", "id=1");
        ChangeEvent ddl = log.ddl("ALTER TABLE c ADD " + LINK);

        assertThatThrownBy(() -> stateAfter(before, log.delete("p", "id=2"), before, ddl))
                .hasMessageContaining("out of order with the DDL");
    }

    /** The transaction 2 has rolled its row back. Without that row, the rollback concerns tables that were left out. */
    @ParameterizedTest
    @CsvSource({"1 2 R 3, true", "1 R 2 3, true", "1 2 3 R, true", "1 R 3, false"})
    void aLoggedRollbackStopsWhereverItsRowsArrive(String arrivals, boolean stops) {
        List<ChangeEvent> events = List.of(
                log.insertIn(1, "c"),
                log.insertIn(2, "c"),
                new SchemaChange(SchemaChange.Type.OTHER, TableId.UNKNOWN, "ROLLBACK TO `s`", log.nextIn(2)),
                log.insertIn(3, "c"));

        assertStops(stops, "12R3", events, arrivals);
    }

    @ParameterizedTest
    @CsvSource({"0 B 1 P R, true", "0 B P R 1, true", "0 B P 1 R, true", "0 1 B P R, true", "0 B P R, false"})
    void anXaRollbackStopsWhereverItsRowsArrive(String arrivals, boolean stops) {
        List<ChangeEvent> events = List.of(
                log.insertIn(0, "c"),
                new TransactionMark(TransactionMark.Type.BEGIN, "x", log.next()),
                log.insertIn(1, "c"),
                new TransactionMark(TransactionMark.Type.PREPARE, "x", log.next()),
                new TransactionMark(TransactionMark.Type.ROLLBACK, "x", log.next()));

        assertStops(stops, "0B1PR", events, arrivals);
    }

    /** Each letter of {@code names} names one of the events. */
    private void assertStops(boolean stops, String names, List<ChangeEvent> events, String arrivals) {
        ChangeEvent[] arrived = arrivals.replace(" ", "")
                .chars()
                .mapToObj(name -> events.get(names.indexOf(name)))
                .toArray(ChangeEvent[]::new);
        if (stops) {
            assertThatThrownBy(() -> stateAfter(arrived)).hasMessageContaining("rolled back");
        } else {
            assertThat(stateAfter(arrived).rows(Events.table("c"))).isNotEmpty();
        }
    }
}
