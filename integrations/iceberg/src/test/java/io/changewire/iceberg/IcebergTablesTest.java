package io.changewire.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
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
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.PartitionSpec;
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
                        wide.update(wide.row(1L, "1.5", null), wide.row(1L, "12345678.5", "new")),
                        wide.delete(2L, "2.5", null),
                        wide.insert(1L << 40, "4.5", "far")));

        assertThat(warehouse().tables().get("shop.t"))
                .containsExactlyInAnyOrder(
                        "{c=new, id=1, n=12345678.5}", "{c=NULL, id=3, n=3.5}", "{c=far, id=1099511627776, n=4.5}");
    }

    @Test
    void oddNamesAndPartitionsSurviveALaterJobThatAddsAColumn() throws Exception {
        TestTable old = TestTable.of("a.b", "../x y", "`i.d` int primary key", "`价格` int");
        TestTable wide = TestTable.of("a.b", "../x y", "`i.d` int primary key", "`价格` int", "`say\"q.r` int");

        run(
                tables().withCreator((catalog, name, schema, spec) -> catalog.createTable(
                        name,
                        schema,
                        PartitionSpec.builderFor(schema).bucket("i.d", 2).build())),
                List.of(old.insert(1, 1), old.insert(2, 2), old.insert(3, 3)));
        run(tables(), List.of(wide.update(wide.row(1, 1, null), wide.row(1, 1, 7)), wide.delete(2, 2, null)));

        assertThat(warehouse().tables())
                .isEqualTo(Map.of("a_b.___x y", List.of("{i.d=1, say\"q.r=7, 价格=1}", "{i.d=3, say\"q.r=NULL, 价格=3}")));
        assertThat(warehouse().table("a_b.___x y").spec().isPartitioned()).isTrue();
        assertThatThrownBy(() -> run(tables(), List.of(wide.truncate()))).hasStackTraceContaining("ignore-truncate");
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
    void anOptionOfTheDecoderIsRefused() {
        assertThatThrownBy(() -> tables().withOptions(Map.of("time-zone", "UTC")))
                .hasMessageContainingAll("no option time-zone", "KafkaChangeEventSchema");
    }

    @Test
    void theManualShowsTheProgramAndTheOptions() throws IOException {
        assertThat(Manual.snippetsMissingFrom("iceberg.md", "integrations/iceberg/src/test"))
                .isEmpty();
        Manual.table("iceberg.md", "options", Manual.options("", IcebergTables.OPTIONS));
    }
}
