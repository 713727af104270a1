package io.changewire.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.TransactionMark;
import io.changewire.flink.ChangeTypes;
import io.changewire.tables.FoldException;
import io.changewire.testing.Manual;
import io.changewire.testing.TestData;
import io.changewire.testing.flink.Cluster;
import io.changewire.testing.flink.TrueTables;
import io.changewire.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Short jobs, each of which commits once, at its end. */
class IcebergTablesTest {
    @TempDir
    Path folder;

    private Warehouse warehouse() {
        return new Warehouse(folder);
    }

    private IcebergTables tables() {
        return IcebergTables.in(warehouse().loader());
    }

    private static void run(IcebergTables tables, List<ChangeEvent> events) throws Exception {
        StreamExecutionEnvironment env = Cluster.streams();
        tables.sink(env.fromData(events, ChangeTypes.EVENT)).append();
        env.execute();
    }

    private static List<ChangeEvent> events(String scenario, Map<String, String> options) {
        return TestData.decodeAll(
                Codecs.decoder("canal-protobuf", options),
                TestData.messages(TestData.capture(scenario, "canal-protobuf.frames")));
    }

    @Test
    void aKeyWrittenUnderTwoSchemasInOneCheckpointEndsWithItsLastRow() throws Exception {
        TestTable old = TestTable.of("shop", "t", "id int primary key", "n decimal(4,1)");
        TestTable wide = TestTable.of("shop", "t", "id bigint primary key", "n decimal(9,1)", "c varchar(9)");

        run(
                tables(),
                List.of(
                        old.insert(1, "1.5"),
                        old.insert(2, "2.5"),
                        old.insert(3, "3.5"),
                        wide.schemaChange(SchemaChange.Type.ALTER, "ALTER TABLE t ADD c VARCHAR(9)"),
                        wide.update(wide.row(1L, "1.5", null), wide.row(1L, "12345678.5", "new")),
                        wide.delete(2L, "2.5", null),
                        wide.insert(1L << 40, "4.5", "far")));

        assertThat(warehouse().tables().get("shop.t"))
                .containsExactlyInAnyOrder(
                        "{c=new, id=1, n=12345678.5}", "{c=NULL, id=3, n=3.5}", "{c=far, id=1099511627776, n=4.5}");
    }

    @Test
    void oddNamesAndPartitionsSurviveALaterJobThatAddsAColumn() throws Exception {
        TestTable old = TestTable.of("a.b", "../x y%2F#?'\n", "`i.d` int primary key", "`价格` int");
        TestTable wide = TestTable.of("a.b", "../x y%2F#?'\n", "`i.d` int primary key", "`价格` int", "`say\"q.r` int");

        run(
                tables().withCreator((catalog, name, schema, spec) -> catalog.createTable(
                        name,
                        schema,
                        PartitionSpec.builderFor(schema).bucket("i.d", 2).build())),
                List.of(old.insert(1, 1), old.insert(2, 2), old.insert(3, 3)));
        List<ChangeEvent> later =
                List.of(wide.update(wide.row(1, 1, null), wide.row(1, 1, 7)), wide.delete(2, 2, null));
        assertThatThrownBy(() -> run(tables(), later)).hasStackTraceContaining("is NULL in the old rows");
        run(tables().withOptions(Map.of("ignore-column-default", "true")), later);

        assertThat(warehouse().tables())
                .isEqualTo(Map.of(
                        "a_b.___x y%2F#?'_", List.of("{i.d=1, say\"q.r=7, 价格=1}", "{i.d=3, say\"q.r=NULL, 价格=3}")));
        assertThat(warehouse().table("a_b.___x y%2F#?'_").spec().isPartitioned())
                .isTrue();
        assertThatThrownBy(() -> run(tables(), List.of(wide.truncate()))).hasStackTraceContaining("ignore-truncate");
    }

    @Test
    void maxwellsSpellingsAreReadAsTheTypesOfItsDdl() throws Exception {
        List<byte[]> messages = Stream.of(
                        "'type':'table-create','sql':'CREATE TABLE t (id INT PRIMARY KEY, b BLOB, made TIMESTAMP NULL)'",
                        "'type':'insert','data':{'id':1,'b':'/wA=','made':'2024-01-02 03:04:05'}")
                .map(rest -> ("{'database':'shop','table':'t','ts':1," + rest + "}")
                        .replace('\'', '"')
                        .getBytes(UTF_8))
                .toList();

        run(tables(), TestData.decodeAll(Codecs.decoder("maxwell-json"), messages));

        assertThat(warehouse().tables().get("shop.t")).containsExactly("{b=ff00, id=1, made=2024-01-02T03:04:05Z}");
    }

    @Test
    void everyTypeOfMySqlEndsEqualToTheTruth() throws Exception {
        run(tables(), events("types", Map.of("time-zone", "UTC")));

        assertThat(warehouse().tables()).isEqualTo(TrueTables.of("types"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ddl           | the new column color has a value in the old rows
            minimal-image | and writing the row would erase it
            """)
    void whatIcebergCannotFollowStopsTheJobBeforeItCommits(String scenario, String problem) throws IOException {
        assertThatThrownBy(() -> run(tables(), events(scenario, Map.of())))
                .hasStackTraceContaining(FoldException.class.getName())
                .hasStackTraceContaining(problem);
        assertThat(warehouse().tables().values()).containsOnly(List.of());
    }

    @Test
    void aChangeOfKeyThatOvertakesItsRowIsOrderedByPartitionsAndStopsWithoutThem() throws Exception {
        TestTable table = TestTable.of("shop", "t", "id int primary key", "n int");
        ChangeEvent insert = table.insert(1, 7).toBuilder().source(at(10)).build();
        ChangeEvent move = table.update(table.row(1, 7), table.row(2, 7)).toBuilder()
                .source(at(20))
                .build();

        assertThatThrownBy(() -> run(tables(), List.of(move, insert))).hasStackTraceContaining("withPartitions()");

        runFromPartitions(List.of(Tuple2.of(0, move), Tuple2.of(1, insert)));
        assertThat(warehouse().tables().get("shop.t")).containsExactly("{id=2, n=7}");
    }

    @Test
    void aCascadeStopsTheJobThoughAnotherSubtaskHasTheChildUnlessItIsIgnored() throws Exception {
        TestTable parent = TestTable.of("shop", "orders", "id int primary key");
        String name = IntStream.range(0, 99)
                .mapToObj(n -> "line" + n)
                .filter(other -> subtaskOf(other) != subtaskOf("orders"))
                .findFirst()
                .orElseThrow();
        TestTable child = TestTable.of("shop", name, "id int primary key", "o int");
        List<ChangeEvent> events = List.of(
                parent.schemaChange(SchemaChange.Type.CREATE, "CREATE TABLE orders (id INT PRIMARY KEY)"),
                child.schemaChange(
                        SchemaChange.Type.ALTER,
                        "ALTER TABLE " + name + " ADD FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE"),
                parent.insert(1),
                child.insert(10, 1),
                parent.delete(1));

        assertThatThrownBy(() -> runInTwoSubtasks(tables(), events))
                .hasStackTraceContaining("can cascade")
                .hasStackTraceContaining("ignore-cascade=true");
        runInTwoSubtasks(tables().withOptions(Map.of("ignore-cascade", "true")), events);
        assertThat(warehouse().tables())
                .isEqualTo(Map.of("shop.orders", List.of(), "shop." + name, List.of("{id=10, o=1}")));
    }

    @Test
    void aChildWhoseParentTheJobDoesNotReadStops() {
        TestTable child = TestTable.of("shop", "line", "id int primary key", "o int");
        String sql = "ALTER TABLE line ADD FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE";

        assertThatThrownBy(() ->
                        run(tables(), List.of(child.schemaChange(SchemaChange.Type.ALTER, sql), child.insert(10, 1))))
                .hasStackTraceContaining("no events of the parent shop.orders");
    }

    @Test
    void aDeleteThatOvertakesTheDdlOfItsForeignKeyStops() {
        TestTable parent = TestTable.of("shop", "orders", "id int primary key");
        TestTable child = TestTable.of("shop", "line", "id int primary key", "o int");
        String sql = "ALTER TABLE line ADD FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE";
        // In the database, the delete has taken line 10 with it.
        List<Tuple2<Integer, ChangeEvent>> events = List.of(
                Tuple2.of(1, parent.withSource(at(10)).insert(1)),
                Tuple2.of(1, parent.withSource(at(40)).delete(1)),
                Tuple2.of(0, child.withSource(at(20)).insert(10, 1)),
                Tuple2.of(0, child.withSource(at(30)).schemaChange(SchemaChange.Type.ALTER, sql)));

        assertThatThrownBy(() -> runFromPartitions(events))
                .hasStackTraceContaining("a change of shop.orders can cascade");
    }

    @Test
    void theRollbackOfAnXaTransactionStops() {
        List<ChangeEvent> events = List.of(
                TestTable.of("shop", "t", "id int primary key").insert(1),
                TransactionMark.builder(TransactionMark.Type.PREPARE, "x").build(),
                TransactionMark.builder(TransactionMark.Type.ROLLBACK, "x").build());

        assertThatThrownBy(() -> run(tables(), events)).hasStackTraceContaining("XA transaction was rolled back");
    }

    private void runFromPartitions(List<Tuple2<Integer, ChangeEvent>> events) throws Exception {
        StreamExecutionEnvironment env = Cluster.streams();
        tables().sinkFromPartitions(env.fromData(events, Types.TUPLE(Types.INT, ChangeTypes.EVENT)))
                .append();
        env.execute();
    }

    private static int subtaskOf(String table) {
        return Router.subtask(Router.group(TableIdentifier.of("shop", table)), 2);
    }

    private static void runInTwoSubtasks(IcebergTables tables, List<ChangeEvent> events) throws Exception {
        StreamExecutionEnvironment env = Cluster.streams().setParallelism(2);
        tables.sink(env.fromData(events, ChangeTypes.EVENT)
                        .setParallelism(1)
                        .global()
                        .map(event -> event, ChangeTypes.EVENT))
                .append();
        env.execute();
    }

    private static Source at(long offset) {
        return Source.builder().position("log.1", offset).build();
    }

    @Test
    void anOptionOfTheDecoderIsRefused() {
        assertThatThrownBy(() -> tables().withOptions(Map.of("time-zone", "UTC")))
                .hasMessageContainingAll("Unknown option 'time-zone'", "KafkaChangeEventSchema");
    }

    @Test
    void theManualShowsTheProgramAndTheOptions() throws IOException {
        assertThat(Manual.snippetsMissingFrom("iceberg.md", "integrations/iceberg/src/test"))
                .isEmpty();
        Manual.table("iceberg.md", "options", Manual.options("", IcebergTables.OPTIONS));
    }
}
