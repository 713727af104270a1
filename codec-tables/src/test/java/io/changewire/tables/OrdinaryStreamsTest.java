package io.changewire.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.Source;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Correct streams that resemble those at which the fold must stop. */
class OrdinaryStreamsTest {
    private static final String PARENT = "CREATE TABLE p (id INT PRIMARY KEY)";
    private static final String CHILD = "CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id)";

    private final Events log = new Events();

    @ParameterizedTest
    @ValueSource(
            strings = {"", "ON DELETE RESTRICT", "ON DELETE NO ACTION ON UPDATE NO ACTION", "ON UPDATE SET DEFAULT"})
    void aForeignKeyWithoutAnActionChangesNothing(String clause) {
        Fold fold = new Fold();
        List.of(
                        log.ddl(CHILD + " " + clause + ") ENGINE=InnoDB"),
                        log.insert("c", "id=7 p=1"),
                        log.ddl(PARENT),
                        log.ddl("ALTER TABLE c ENGINE=InnoDB"),
                        log.ddl("ALTER TABLE c ENGINE=InnoDB"),
                        log.update("p", "id=2", "id=3"),
                        log.delete("p", "id=3"))
                .forEach(fold::add);

        assertThat(fold.foreignKeys()).isEmpty();
        assertThat(fold.drain()).noneMatch(Cascade.class::isInstance).hasSize(4);
    }

    @Test
    void aDeleteThatCommitsAfterALaterChangeOfKeyIsNoReplay() {
        // MySQL gives a change the time at which its statement began, and logs it when its transaction commits.
        LatestState state = Events.stateOf(List.of(
                log.ddl(PARENT),
                log.ddl(CHILD + " ON DELETE CASCADE ON UPDATE CASCADE)"),
                log.insert("c", "id=7 p=1"),
                log.insert("c", "id=8 p=5"),
                at(3000, log.update("p", "id=1", "id=2")),
                at(2000, log.delete("p", "id=5"))));

        assertThat(state.rows(Events.table("c"))).map(RowImage::toString).containsExactly("{id=7, p=2}");
    }

    private static RowChange at(long millis, RowChange change) {
        return change.toBuilder()
                .source(Source.builder().timeMillis(millis).build())
                .build();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                // Canal restarts between the second batch and the third, a second later.
                "canal-json {'id':%d,'es':170000000%d000,'type':'INSERT','database':'d','table':'t','isDdl':false,"
                        + "'mysqlType':{'a':'int'},'data':[{'a':'1'}]}",
                "maxwell-json {'xid':7%2$d,'ts':170000000%2$d,'type':'insert','database':'d','table':'t','data':{'a':1}}",
                "debezium-json {'op':'c','after':{'a':1},'source':{'connector':'postgresql','lsn':7%2$d,"
                        + "'ts_ms':170000000%2$d000,'db':'d','schema':'s','table':'t'}}"
            })
    void equalRowsWithoutAKeyAllCount(String example) throws IOException {
        String[] parts = example.replace('\'', '"').split(" ", 2);
        int[] batches = {8, 9, 1, 2};
        for (boolean restores : List.of(false, true)) {
            Fold fold = new Fold();
            long rows = 0;
            for (int at = 0; at < batches.length; at++) {
                byte[] message = parts[1].formatted(batches[at], at / 2).getBytes(UTF_8);
                for (ChangeEvent event : Codecs.decoder(parts[0], Map.of()).decode(message)) {
                    fold.add(event);
                }
                for (Step step : fold.drain()) {
                    rows += step instanceof Step.Rows added
                            ? added.changes().get(0).count()
                            : 0;
                }
                fold = restores ? Fold.restore(fold.save()) : fold;
            }
            assertThat(rows).isEqualTo(batches.length);
        }
    }

    @Test
    void laggingPartitionsOfManyKeysNeedNoOrderIfNoKeyChanges() {
        List<RowChange> late = List.of(log.insert("t", "id=-1"), log.delete("t", "id=-1"), log.insert("t", "id=-2"));
        LatestState state = new LatestState();
        deleteManyKeys(state);
        late.forEach(change -> state.add(change, 9));

        assertThat(state.rows(Events.table("t"))).map(RowImage::toString).containsExactly("{id=-2}");
    }

    @Test
    void aRowThatMovedLongAgoSurvivesDdl() {
        LatestState state = new LatestState();
        state.add(log.ddl("CREATE TABLE t (id INT PRIMARY KEY)"), 0);
        state.add(log.update("t", "id=-1", "id=-2"), 9);
        deleteManyKeys(state);
        state.add(log.ddl("ALTER TABLE t ADD a INT DEFAULT 5"), 0);

        assertThat(state.rows(Events.table("t"))).map(RowImage::toString).containsExactly("{id=-2, a=5}");
    }

    private void deleteManyKeys(LatestState state) {
        RowChange first = log.delete("t", "id=0");
        for (int id = 0; id < 66_000; id++) {
            RowImage row = RowImage.builder(first.schema()).set(0, id).build();
            state.add(RowChange.delete(row).source(log.next()).build(), id % 8);
        }
    }

    /** Debezium reads one row of its log a second time a minute later, or two equal rows of one COPY or transaction at once. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            'connector':'mysql','file':'log.1','pos':4,'row':0 | 60000 | 1
            'connector':'mysql','file':'log.1','pos':4,'row':0 | 1     | 2
            'connector':'postgresql','schema':'s','lsn':7      | 60000 | 1
            'connector':'postgresql','schema':'s','lsn':7      | 1     | 2
            """)
    void aRestartThatSendsOnlyTheLastRowAgainDoesNotCountItTwice(String place, long pause, int rows) {
        LatestState state = new LatestState();
        for (long captured : List.of(2000L, 2000 + pause)) {
            String message = "{'op':'c','after':{'a':1},'ts_ms':%d,'source':{%s,'ts_ms':1000,'db':'d','table':'t'}}"
                    .formatted(captured, place)
                    .replace('\'', '"');
            Codecs.decoder("debezium-json", Map.of())
                    .decode(message.getBytes(UTF_8))
                    .forEach(state::add);
        }

        assertThat(state.rows(state.tables().get(0).table())).hasSize(rows);
    }

    @Test
    void anExpressionDefaultOnANullableColumnKeepsItsZeros() {
        LatestState state = Events.stateOf(List.of(
                log.ddl("CREATE TABLE t (id INT PRIMARY KEY, v INT)"),
                log.insert("t", "id=1 v=0"),
                log.ddl("ALTER TABLE t MODIFY v INT DEFAULT (id + 1)")));

        assertThat(state.rows(Events.table("t"))).singleElement().hasToString("{id=1, v=0}");
    }
}
