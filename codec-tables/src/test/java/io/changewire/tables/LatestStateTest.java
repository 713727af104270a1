package io.changewire.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.ColumnType;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.testing.TestData;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that no capture shows. */
class LatestStateTest {
    private static final TableId T = Events.table("t");
    private static final String CREATE = "CREATE TABLE t (id INT PRIMARY KEY, a INT)";

    private final Events log = new Events();
    private final LatestState state = new LatestState();

    private String rowsAfter(ChangeEvent... events) {
        Stream.of(events).forEach(state::add);
        return state.rows(T).toString();
    }

    private void assertStops(String words, ChangeEvent... events) {
        assertThatThrownBy(() -> rowsAfter(events))
                .isInstanceOf(FoldException.class)
                .hasMessageContaining(words)
                .hasMessageNotContaining("secret");
    }

    @Test
    void aCellThatNoEventToldIsNeverNull() {
        assertStops(
                "no event told the column made",
                log.ddl(CREATE),
                log.insert("t", "id=1 a=1"),
                log.ddl("ALTER TABLE t ADD made TEXT DEFAULT (UUID())"));
        assertThat(state.rowsAsTold(T)).hasToString("[{id=1, a=1}]");
        assertThat(rowsAfter(log.update("t", "id=1", "made=x"))).isEqualTo("[{id=1, a=1, made=x}]");
    }

    @Test
    void aKeyOfZeroThatAutoIncrementRenumbersStops() {
        assertStops(
                "no event told the key column id",
                log.ddl(CREATE),
                log.insert("t", "id=0 a=1"),
                log.ddl("ALTER TABLE t MODIFY id INT AUTO_INCREMENT"));
    }

    @Test
    void aMinimalInsertTakesTheLatestDefault() {
        assertThat(rowsAfter(
                        log.ddl(CREATE),
                        log.insert("t", "id=1"),
                        log.ddl("ALTER TABLE t ALTER a SET DEFAULT -5"),
                        log.insert("t", "id=2")))
                .isEqualTo("[{id=1, a=NULL}, {id=2, a=-5}]");
    }

    @Test
    void withoutDdlAMinimalInsertHasNoDefault() {
        assertStops("no event told the column a", log.insert("t", "id=1 a=1"), log.insert("t", "id=2"));
    }

    @Test
    void rowsAddAndWidenColumnsAndNeverDropOne() {
        rowsAfter(
                log.insert("t", "id=1 a=1"),
                log.update("t", "id=1 a=1.0 b=x", "id=1 a=2.5 b=x"),
                log.update("t", "id=1", "a=3"));

        assertThat(state.structure(T).orElseThrow().columns()).hasToString("[id INT, a DECIMAL, b TEXT]");
        assertThat(state.rows(T)).hasToString("[{id=1, a=3, b=x}]");
    }

    @Test
    void aColumnThatVanishesAsAnotherAppearsStops() {
        assertStops(
                "a vanished as the column b appeared",
                log.insert("t", "id=1 a=secret"),
                log.delete("t", "id=1"),
                log.insert("t", "id=2 b=secret"));
    }

    @Test
    void aRowWithoutAKeyIsFoundAfterAColumnWasAddedWithoutDdl() {
        assertThat(rowsAfter(log.insert("t", "a=1"), log.update("t", "a=1 b=x", "a=2 b=x")))
                .isEqualTo("[{a=2, b=x}]");
    }

    @Test
    void aRowWithoutAKeyIsNeverLeftBehindAfterAColumnWasDroppedWithoutDdl() {
        assertStops("table-keys", log.insert("t", "a=1 b=x"), log.insert("t", "a=2"), log.delete("t", "a=1"));
    }

    @Test
    void aTimestampWithoutAZoneOutlivesItsRedeclaration() {
        TableId moment = TableId.of("timezone", "moment");
        TestData.decodeAll(Codecs.decoder("auto"), TestData.messages(TestData.capture("timezone", "canal-json.jsonl")))
                .forEach(state::add);
        List<RowImage> before = state.rows(moment);
        state.add(new SchemaChange(
                SchemaChange.Type.ALTER, moment, "ALTER TABLE moment MODIFY ts TIMESTAMP(3) NULL", log.next()));

        assertThat(state.rows(moment)).hasSize(4).isEqualTo(before);
    }

    @Test
    void rowsThatStopNamingTheirKeyAreNoLongerMerged() {
        RowSchema keyless =
                RowSchema.builder(T).column("id", ColumnType.Kind.INT).build();
        RowChange twin =
                RowChange.insert(RowImage.builder(keyless).set("id", 1).build()).build();

        assertThat(rowsAfter(log.insert("t", "id=1"), twin)).isEqualTo("[{id=1}, {id=1}]");
    }

    @Test
    void aRowThatContradictsTheDdlStops() {
        assertStops("a row has the column b", log.ddl(CREATE), log.insert("t", "id=1 b=secret"));
        assertStops("column a, sent as TEXT,", log.insert("t", "id=1 a=secret"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t ADD a INT",
                "ALTER TABLE t DROP b",
                "ALTER TABLE t CHANGE a id INT",
                "CREATE TABLE t (b INT)",
                "RENAME TABLE u TO t",
                "ALTER TABLE t DROP PARTITION p",
                "ALTER TABLE t FROBNICATE 'secret'"
            })
    void ddlThatContradictsTheTableOrHidesItsEffectStops(String sql) {
        assertStops("d.t", log.ddl(CREATE), log.ddl(sql));
    }

    @Test
    void aStatementWithoutItsRowsStopsUnlessItIsTheHostsOwn() {
        TestData.decodeAll(Codecs.decoder("auto"), TestData.caseMessages("canal-rds-heartbeat.jsonl"))
                .forEach(state::add);

        assertStops(
                "binlog_format",
                Statement.withRowsMissing(T, "UPDATE t SET a = 'secret'").build());
    }

    @Test
    void withoutAKeyAPartOfARowIdentifiesNothing() {
        assertStops("table-keys", log.insert("t", "a=1 b=2"), log.delete("t", "a=1"));
    }

    @Test
    void aReplayAcrossAnAddedColumnEndsTheSame() {
        ChangeEvent[] events = {
            log.ddl(CREATE),
            log.insert("t", "id=1 a=1"),
            log.ddl("ALTER TABLE t ADD b INT DEFAULT 2"),
            log.update("t", "id=1", "id=2")
        };

        assertThat(rowsAfter(events)).isEqualTo("[{id=2, a=1, b=2}]").isEqualTo(rowsAfter(events));
    }

    @Test
    void withoutPositionsAReplayedSwapOfColumnsIsKnownByItsTime() {
        SchemaChange swap = new SchemaChange(
                SchemaChange.Type.ALTER,
                T,
                "ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a",
                Source.builder().timeMillis(5000).build());
        RowChange later = log.insert("t", "id=2 b=3 a=4").toBuilder()
                .source(Source.builder().timeMillis(6000).build())
                .build();

        assertThat(rowsAfter(log.insert("t", "id=1 a=1 b=2"), swap, later, swap, later))
                .isEqualTo("[{id=1, b=1, a=2}, {id=2, b=3, a=4}]");
    }

    @Test
    void aMinimalInsertThatIsReplayedAcrossANewDefaultStops() {
        rowsAfter(log.ddl(CREATE));
        ChangeEvent[] events = {log.insert("t", "id=1"), log.ddl("ALTER TABLE t MODIFY a INT DEFAULT 2")};

        assertThat(rowsAfter(events)).isEqualTo("[{id=1, a=NULL}]");
        assertStops("replayed", events);
    }

    @Test
    void aReplayedSwapOfTablesIsNotUndone() {
        rowsAfter(log.ddl(CREATE), log.ddl("CREATE TABLE u LIKE t"), log.insert("u", "id=1 a=1"));
        ChangeEvent[] swap = {log.ddl("RENAME TABLE t TO old, u TO t"), log.ddl("DROP TABLE old")};

        assertThat(rowsAfter(swap)).isEqualTo("[{id=1, a=1}]").isEqualTo(rowsAfter(swap));
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-json.jsonl", "canal-protobuf.frames", "maxwell-json.jsonl", "debezium-json.jsonl"})
    void aWholeLogThatComesTwiceEndsTheSameWithAndWithoutKeys(String name) {
        List<ChangeEvent> events =
                TestData.decodeAll(Codecs.decoder("auto"), TestData.messages(TestData.capture("updates", name)));
        LatestState once = Events.stateOf(events);
        LatestState twice =
                Events.stateOf(Stream.concat(events.stream(), events.stream()).toList());

        assertThat(twice.tables())
                .hasSize(5)
                .allSatisfy(table -> assertThat(twice.rows(table.table()))
                        .containsExactlyInAnyOrderElementsOf(once.rows(table.table())));
    }

    @Test
    void withinAPartitionArrivalCountsAlsoWherePositionsStartAgain() {
        rowsAfter(log.ddl(CREATE), log.insert("t", "id=1 a=1"), log.truncate("t"), log.insert("t", "id=1 a=2"));

        assertThat(rowsAfter(new Events().update("t", "id=1", "a=3"))).isEqualTo("[{id=1, a=3}]");
    }

    @Test
    void ddlFindsATableThatRowsSpellInLowerCase() {
        assertThat(rowsAfter(
                        log.ddl("CREATE TABLE T (id INT PRIMARY KEY)"),
                        log.insert("t", "id=1"),
                        log.truncate("T"),
                        log.insert("t", "id=2"),
                        log.ddl("ALTER TABLE T ADD a INT")))
                .isEqualTo("[{id=2, a=NULL}]");
        assertThat(state.tables()).hasSize(1);
    }

    @Test
    void aDropSparesATableWhoseNameDiffersInCase() {
        assertThat(rowsAfter(
                        log.insert("t", "id=1"),
                        log.ddl("DROP TABLE IF EXISTS `T`"),
                        log.ddl("CREATE TABLE T (a INT)"),
                        log.truncate("T")))
                .isEqualTo("[{id=1}]");
    }

    @Test
    void aRenameIntoAnotherDatabaseFindsItsTable() {
        TableId moved = TableId.of("archive", "t");
        rowsAfter(
                log.insert("t", "id=1"),
                new SchemaChange(SchemaChange.Type.RENAME, moved, "RENAME TABLE t TO archive.t", log.next()));

        assertThat(state.tables()).map(TableStructure::table).containsExactly(moved);
    }

    @Test
    void aMongoDbDocumentReplacesTheStoredOne() {
        List<RowChange> rows = TestData.rows(
                TestData.decodeAll(Codecs.decoder("auto"), TestData.caseMessages("debezium-mongodb.jsonl")));
        RowChange replacement = RowChange.update(null, rows.get(1).row().without("tons"))
                .source(rows.get(1).source())
                .build();

        assertThat(Events.stateOf(List.of(rows.get(0), replacement)).rows(replacement.table()))
                .singleElement()
                .matches(row -> row.isNull("tons") && row.getString("name").equals("Skua"));
    }
}
