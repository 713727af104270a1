package io.changewire.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEncoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.ColumnType;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.tables.FoldException;
import io.changewire.tables.TableChange;
import io.changewire.testing.KeyedTopic;
import io.changewire.testing.KeyedTopic.Message;
import io.changewire.testing.TestData;
import io.changewire.testkit.TestTable;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The steps that a batch gives, whatever partitions and micro-batches its messages came through. */
class NetChangesTest extends Batches {
    private static final String CREATE = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))";

    /** Each step of the next batch as text, with a line for each of its rows. */
    private List<String> steps(Message... messages) {
        try (NetChanges changes = next(List.of(messages))) {
            return print(changes);
        }
    }

    private static List<String> print(NetChanges changes) {
        return changes.steps().stream()
                .flatMap(step -> step.kind().equals("rows")
                        ? step.rows().collectAsList().stream()
                                .map(row -> row.mkString(" "))
                                .sorted()
                        : Stream.of(step.toString()))
                .map(line -> line.replaceAll(" \\w+\\(\\)$", "").replaceAll("\\w+\\(", "absent("))
                .toList();
    }

    @Test
    void eachKeyGivesOneTypedChange() {
        try (NetChanges changes = next(List.of(
                ddl(0, "t", "CREATE TABLE t (id INT PRIMARY KEY, price DECIMAL(6,2), made DATETIME)"),
                insert(0, "t", "{'id':1,'price':1.50,'made':'2024-01-02 03:04:05'}"),
                insert(1, "t", "{'id':2,'price':2.00,'made':null}"),
                update(0, "t", "{'price':1.50}", "{'id':1,'price':9.99,'made':'2024-01-02 03:04:05'}"),
                delete(1, "t", "{'id':2,'price':2.00,'made':null}")))) {
            TableStep rows = changes.steps().get(1);

            assertThat(print(changes))
                    .containsExactly("create-table shop.t", "delete [2] null", "put [1] [1,9.99,2024-01-02T03:04:05]");
            assertThat(rows.table()).isEqualTo(TableId.of("shop", "t"));
            assertThat(rows.schema()).isEqualTo(StructType.fromDDL("id INT, price DECIMAL(6,2), made TIMESTAMP_NTZ"));
            assertThat(rows.key()).containsExactly("id");
            assertThat(rows.count()).isEqualTo(2);
            assertThat(rows.isWhole()).isTrue();
            assertThat(rows.rows().columns()).containsExactly("op", "key", "row", "absent");
        }
    }

    @Test
    void changesOfStructureComeInOrderWithTheRows() {
        List<Message> messages =
                KeyedTopic.of(TestData.capture("ddl", "canal-protobuf.frames"), "canal-protobuf", options, 2);
        format = "canal-protobuf";

        try (NetChanges changes = next(messages)) {
            assertThat(changes.steps())
                    .extracting(TableStep::kind)
                    .containsSubsequence(("create-table rows add-column rows add-column rows drop-column rows"
                                    + " rename-column rows modify-column rows modify-column rows rename-table"
                                    + " truncate-table rows drop-table create-table rows drop-table")
                            .split(" "));
            assertThat(((TableChange.AddColumn) changes.steps().get(2).change())
                            .column()
                            .defaultValue())
                    .isEqualTo("red");
        }
    }

    @Test
    void eachMessageIsDecodedOnceAndItsRowsCanBeReadTwice() {
        Dataset<Row> batch = batch(IntStream.range(0, 6)
                .mapToObj(i -> new Message(i % 2, new byte[] {1}))
                .toList());
        int before = ProbeProvider.DECODED.get();

        try (NetChanges changes = NetChanges.of(batch, "probe", Map.of())) {
            Dataset<Row> rows = changes.steps().get(1).rows().select("op", "copies", "row.seen");

            assertThat(rows.first().mkString(" ")).isEqualTo("add 6 cdc|no key");
            assertThat(rows.count()).isEqualTo(1);
        }
        assertThat(ProbeProvider.DECODED.get() - before).isEqualTo(6);
    }

    @Test
    void offsetsOrderABatchThatWasShuffled() {
        List<Message> messages = new ArrayList<>(List.of(ddl(0, "t", CREATE)));
        IntStream.range(0, 30).forEach(i -> messages.add(insert(0, "t", "{'id':1,'v':'v" + i + "'}")));

        try (NetChanges changes =
                NetChanges.of(batch(messages).orderBy(functions.desc("offset")).repartition(3), format, options)) {
            assertThat(print(changes)).containsExactly("create-table shop.t", "put [1] [1,v29]");
        }
    }

    @Test
    void aLaterBatchKnowsTheTypesAndDefaultsOfEarlierDdlAndFollowsARename() {
        steps(ddl(0, "t", "CREATE TABLE t (id INT PRIMARY KEY, n DECIMAL(4,1) DEFAULT 7)"));
        steps();
        steps(ddl(0, "t", "RENAME TABLE t TO u"));

        assertThat(steps(insert(1, "u", "{'id':1}"))).containsExactly("put [1] [1,7.0]");
    }

    @Test
    void aMoveIsOrderedAgainstItsOldKeyInTheSameBatch() {
        steps(ddl(0, "t", CREATE));
        Message first = insert(1, "t", "{'id':1,'v':'a'}");
        Message move = update(0, "t", "{'id':1}", "{'id':2,'v':'a'}");
        Message other = insert(1, "t", "{'id':3,'v':'b'}");
        Message otherMove = update(0, "t", "{'id':3}", "{'id':4,'v':'b'}");
        Message reuse = insert(1, "t", "{'id':3,'v':'c'}");

        assertThat(steps(move, otherMove, first, other, reuse))
                .containsExactly("delete [1] null", "put [2] [2,a]", "put [3] [3,c]", "put [4] [4,b]");
    }

    @Test
    void aChangeThatComesABatchAfterItsRowMovedDoesNotBringTheRowBack() {
        steps(ddl(0, "t", CREATE));
        Message late = insert(1, "t", "{'id':1,'v':'a'}");
        steps(update(0, "t", "{'id':1}", "{'id':2,'v':'a'}"));

        assertThat(steps(late)).isEmpty();
        assertThat(steps(insert(1, "t", "{'id':1,'v':'b'}"))).containsExactly("put [1] [1,b]");
    }

    @Test
    void aMoveThatComesABatchAfterItsOldKeyWasReusedSparesTheNewRow() {
        steps(ddl(0, "t", CREATE), insert(1, "t", "{'id':1,'v':'a'}"));
        Message late = update(0, "t", "{'id':1}", "{'id':2,'v':'a'}");
        steps(insert(1, "t", "{'id':1,'v':'b'}"));

        assertThat(steps(late)).containsExactly("put [2] [2,a]");
    }

    @Test
    void aMoveThatIsLaterThanTheRememberedKeysStops() {
        steps(ddl(0, "t", CREATE));
        Message late = update(0, "t", "{'id':1}", "{'id':-1,'v':'a'}");
        next(IntStream.rangeClosed(1, 3000)
                        .mapToObj(i -> insert(1, "t", "{'id':" + i + ",'v':'b'}"))
                        .toList())
                .close();

        assertFailure(() -> steps(late))
                .isInstanceOf(FoldException.class)
                .hasMessageContainingAll("shop.t", "long after", "partition by table");
    }

    @Test
    void aRowAfterAResetOfTheLogIsNotDroppedAsLate() {
        steps(ddl(0, "t", CREATE), update(0, "t", "{'id':1}", "{'id':2,'v':'a'}"));
        Message afterReset = new Message(1, """
                {"database":"shop","table":"t","type":"insert","ts":1700003600,"position":"bin.000000:4",\
                "primary_key_columns":["id"],"data":{"id":1,"v":"b"}}""".getBytes(UTF_8));

        assertFailure(() -> steps(afterReset)).hasMessageContainingAll("shop.t", "log was reset");
    }

    @Test
    void aMoveThatNothingOrdersStops() {
        format = "canal-json";
        Message move = canal(0, 5, "UPDATE", "'data':[{'id':'2','v':'a'}],'old':[{'id':'1'}]");

        assertFailure(() -> steps(move, canal(1, 5, "INSERT", "'data':[{'id':'1','v':'a'}]")))
                .hasMessageContainingAll("shop.t", "two partitions", "partition by table");
    }

    @Test
    void canalsOwnClockOrdersTheChangesOfOneSecond() {
        format = "canal-json";
        Message move = canal(0, 5, "UPDATE", "'data':[{'id':'2','v':'a'}],'old':[{'id':'1'}]");

        assertThat(steps(move, canal(1, 4, "INSERT", "'data':[{'id':'1','v':'a'}]")))
                .containsExactly("create-table shop.t", "delete [1] null", "put [2] [2,a]");
    }

    @Test
    void aTruncateSparesOnlyTheLaterRowsOfOtherPartitions() {
        steps(ddl(0, "t", CREATE));
        Message earlier = insert(1, "t", "{'id':1,'v':'a'}");
        Message late = insert(2, "t", "{'id':2,'v':'b'}");
        Message truncate = ddl(0, "t", "TRUNCATE TABLE t");

        assertThat(steps(earlier, insert(1, "t", "{'id':3,'v':'c'}"), truncate))
                .containsExactly("truncate-table shop.t", "put [3] [3,c]");
        assertThat(steps(late, insert(2, "t", "{'id':4,'v':'d'}"))).containsExactly("put [4] [4,d]");
    }

    @Test
    void aTruncateThatComesABatchAfterLaterRowsStops() {
        steps(ddl(0, "t", CREATE));
        Message truncate = ddl(0, "t", "TRUNCATE TABLE t");
        steps(insert(1, "t", "{'id':1,'v':'a'}"));

        assertFailure(() -> steps(truncate)).hasMessageContainingAll("shop.t", "TRUNCATE", "one partition");
    }

    @Test
    void aTruncateThatNothingOrdersStops() {
        format = "canal-json";

        assertFailure(() -> steps(
                        canal(0, 5, "TRUNCATE", "'isDdl':true,'sql':'TRUNCATE TABLE t'"),
                        canal(1, 5, "INSERT", "'data':[{'id':'1','v':'a'}]")))
                .hasMessageContainingAll("shop.t", "TRUNCATE", "one partition");
    }

    @Test
    void rowsThatComeABatchAfterTheirTableWasDroppedDoNotBringItBack() {
        steps(ddl(0, "t", CREATE));
        Message late = insert(1, "t", "{'id':1,'v':'a'}");
        steps(ddl(0, "t", "DROP TABLE t"));

        assertThat(steps(late)).isEmpty();
    }

    @Test
    void anAlterIsOrderedAgainstTheRowsOfOtherPartitions() {
        steps(ddl(1, "t", CREATE));
        Message old = insert(0, "t", "{'id':1,'v':'a'}");
        Message late = insert(2, "t", "{'id':2,'v':'b'}");
        Message alter = ddl(1, "t", "ALTER TABLE t ADD n INT DEFAULT 7");

        assertThat(steps(old, insert(0, "t", "{'id':3,'v':'c','n':8}"), alter))
                .containsExactly("put [1] [1,a]", "add-column shop.t", "put [3] [3,c,8]");
        assertThat(steps(late)).containsExactly("put [2] [2,b,7]");
    }

    @Test
    void aStatementThatEveryPartitionCarriesIsAppliedOnce() {
        steps(ddl(0, "t", CREATE));
        Message alter = ddl(0, "t", "ALTER TABLE t ADD n INT");
        Message truncate = ddl(0, "t", "TRUNCATE TABLE t");
        steps(alter, truncate, insert(0, "t", "{'id':1,'v':'a','n':1}"));

        assertThat(steps(new Message(1, alter.value()), new Message(1, truncate.value())))
                .isEmpty();
    }

    @Test
    void aRowThatComesABatchAfterItsColumnWasRenamedStops() {
        steps(ddl(0, "t", CREATE));
        Message late = insert(1, "t", "{'id':1,'v':'a'}");
        steps(ddl(0, "t", "ALTER TABLE t RENAME COLUMN v TO w"));

        assertFailure(() -> steps(late)).isInstanceOf(FoldException.class).hasMessageContaining("partition");
    }

    @Test
    void aNewColumnOfPostgresIsNullInOldRowsOnlyIfItsSchemaShowsNoDefault() {
        format = "debezium-json";
        options.put("table-keys", "t(id)");
        String insert = """
                {"schema":{"type":"struct","fields":[{"field":"after","type":"struct","fields":[
                  {"field":"id","type":"int32"}%s]}]},
                 "payload":{"op":"c","after":{"id":1%s},
                  "source":{"connector":"postgresql","db":"shop","schema":"public","table":"t"}}}""";
        String added = """
                ,{"field":"a","type":"int32","optional":true},{"field":"b","type":"int32","optional":true,"default":7}""";

        try (NetChanges changes = next(Stream.of(insert.formatted("", ""), insert.formatted(added, ",\"a\":1,\"b\":2"))
                .map(json -> new Message(0, json.getBytes(UTF_8)))
                .toList())) {
            assertThat(changes.steps())
                    .filteredOn(step -> step.kind().equals("add-column"))
                    .map(step ->
                            ((TableChange.AddColumn) step.change()).column().defaultKnown())
                    .containsExactly(true, false);
        }
    }

    @Test
    void aRepeatedBatchGivesTheStepsThatAreNotDone() {
        steps(ddl(0, "t", CREATE));
        Dataset<Row> batch = batch(List.of(
                insert(0, "t", "{'id':1,'v':'a'}"),
                ddl(0, "t", "ALTER TABLE t RENAME COLUMN v TO w"),
                insert(0, "t", "{'id':2,'w':'b'}")));
        try (NetChanges changes = NetChanges.of(batch, format, options, state, 1)) {
            changes.steps().get(0).markDone();
        }

        try (NetChanges changes = NetChanges.of(batch, format, options, state, 1)) {
            assertThat(print(changes)).containsExactly("rename-column shop.t", "put [2] [2,b]");
        }
        assertThatThrownBy(() -> NetChanges.of(batch, format, options, state, 0))
                .hasMessageContainingAll("is at batch 1", "its own folder");
    }

    @Test
    void aStatementAboutSeveralTablesGivesNoStepForOneThatIsLeftOut() {
        options.put("exclude-tables", "shop.u");

        assertThat(steps(ddl(0, "t", CREATE), ddl(0, "t", "DROP TABLE t, u")))
                .containsExactly("create-table shop.t", "drop-table shop.t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CREATE TABLE u (id INT PRIMARY KEY, t INT, %s)", "ALTER TABLE u ADD %s"})
    void aCascadeInALaterBatchStopsUnlessItIsIgnoredOrTheChildIsLeftOut(String statement) {
        steps(
                ddl(0, "t", CREATE),
                ddl(0, "u", statement.formatted("CONSTRAINT f FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE")));
        steps(insert(1, "t", "{'id':1,'v':'a'}"));
        Dataset<Row> delete = batch(List.of(delete(1, "t", "{'id':1,'v':'a'}")));

        assertFailure(() -> NetChanges.of(delete, format, options, state, 2))
                .hasMessageContainingAll("shop.u", "ignore-cascade=true");
        assertFailure(() -> NetChanges.of(
                        batch(List.of(insert(0, "u", "{'id':1,'t':1}"))),
                        format,
                        Map.of("exclude-tables", "shop.t"),
                        state,
                        2))
                .hasMessageContaining("no events of the parent shop.t");
        for (var cure : List.of(Map.of("ignore-cascade", "true"), Map.of("exclude-tables", "shop.u"))) {
            try (NetChanges changes = NetChanges.of(delete, format, cure, state, 2)) {
                assertThat(print(changes)).containsExactly("delete [1] null");
            }
        }
        batchId = 3;
        assertThat(steps(ddl(0, "u", "ALTER TABLE u DROP FOREIGN KEY f"), delete(1, "t", "{'id':2,'v':'b'}")))
                .containsExactly("delete [2] null");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCascadeStopsThoughItPassesTheDdlOfItsForeignKey(boolean comesEarly) {
        steps(ddl(0, "t", CREATE), insert(1, "t", "{'id':1,'v':'a'}"), insert(0, "u", "{'id':10,'t':1}"));
        // In the database, the delete has taken the row 10 of u with it.
        Message add = ddl(0, "u", "ALTER TABLE u ADD CONSTRAINT f FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE");
        Message delete = delete(1, "t", "{'id':1,'v':'a'}");
        Message drop = ddl(0, "u", "ALTER TABLE u DROP FOREIGN KEY f");
        Message[] ddl = {add, drop};
        Message[] rows = {delete};

        steps(comesEarly ? rows : ddl);
        assertFailure(() -> steps(comesEarly ? ddl : rows)).hasMessageContainingAll("shop.u", "can cascade");
    }

    /** The events as messages of the format json, which keeps all of an event. */
    private Message[] asJson(ChangeEvent... events) {
        format = "json";
        options.clear();
        ChangeEncoder encoder = Codecs.encoder(format, Map.of());
        return Stream.of(events)
                .map(event -> new Message(0, encoder.encode(event).get(0).toByteArray()))
                .toArray(Message[]::new);
    }

    @Test
    void theRollbackOfAnXaTransactionStops() {
        steps(asJson(TestTable.of("shop", "t", "id int primary key").insert(1)));
        Message[] rollback = asJson(
                TransactionMark.builder(TransactionMark.Type.ROLLBACK, "x").build());

        assertFailure(() -> steps(rollback)).hasMessageContaining("XA transaction was rolled back");
    }

    @Test
    void aReplayedRowWithoutAKeyCountsOnce() {
        TestTable table = TestTable.of("shop", "t", "n int");
        ChangeEvent first = table.withSource(
                        Source.builder().extras(Map.of("xid", "1")).build())
                .insert(1);
        ChangeEvent second = table.withSource(
                        Source.builder().extras(Map.of("xid", "2")).build())
                .insert(2);

        assertThat(steps(asJson(first, second, first, second)))
                .containsExactly("create-table shop.t", "add 1 [1]", "add 1 [2]");
    }

    @Test
    void nanosecondsAreTextWhereTheTypeTellsThemAndOtherwiseStop() {
        Function<ColumnType, Message[]> ofType =
                type -> asJson(RowChange.insert(RowImage.builder(RowSchema.builder(TableId.of("shop", "t" + batchId))
                                        .column("at", type)
                                        .key("at")
                                        .build())
                                .set(0, LocalDateTime.of(2024, 1, 2, 3, 4, 5, 123_456_700))
                                .build())
                        .build());

        assertThat(steps(ofType.apply(
                        ColumnType.builder(ColumnType.Kind.DATETIME).scale(7).build())))
                .contains("put [2024-01-02 03:04:05.1234567] [2024-01-02 03:04:05.1234567]");
        assertFailure(() -> steps(ofType.apply(ColumnType.of(ColumnType.Kind.DATETIME))))
                .hasMessageContaining("nanoseconds");
    }

    @Test
    void aBadMessageStopsUnlessItIsToBeSkipped() {
        Message bad = new Message(0, "garbage".getBytes(UTF_8));
        Message create = ddl(0, "t", CREATE);
        assertThatThrownBy(() -> NetChanges.of(batch(List.of(bad)), format, options))
                .hasCauseInstanceOf(DecodeException.class);

        options.put("on-error", "skip");
        assertThat(steps(bad, create)).containsExactly("create-table shop.t");
    }

    @Test
    void aBatchWithoutAnOrderIsRefused() {
        Dataset<Row> batch = batch(List.of(insert(0, "t", "{'id':1}"), insert(0, "t", "{'id':2}")));

        assertThatThrownBy(() -> NetChanges.of(batch.drop("offset"), format, options))
                .hasMessageContaining("needs the columns value, partition and offset");
        assertFailure(() -> NetChanges.of(batch.withColumn("offset", functions.lit(0)), format, options))
                .hasMessageContaining("same topic, partition and offset");
    }
}
