package io.changewire.paimon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.SchemaChange;
import io.changewire.testing.Manual;
import io.changewire.testing.TestData;
import io.changewire.testing.flink.Cluster;
import io.changewire.testing.flink.RestoredJob;
import io.changewire.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.flink.action.ActionBase;
import org.apache.paimon.flink.action.ActionFactory;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's commands, at parallelism 2 and across a restore from a checkpoint. */
class ActionsTest {
    @TempDir
    Path folder;

    private String warehouse() {
        return folder.resolve("warehouse").toUri().toString();
    }

    /** The manual's command for an action, on the test's broker and folder, with more options of the format. */
    private void build(StreamExecutionEnvironment env, String action, String topic, Map<String, String> options)
            throws Exception {
        Matcher command = Pattern.compile("(?s)\\.jar (" + action + " .*?)\n```")
                .matcher(Files.readString(TestData.root().resolve("docs/paimon.md")));
        assertThat(command.find()).isTrue();
        List<String> args = new ArrayList<>(List.of(command.group(1)
                .replace("localhost:9092", Cluster.broker().address())
                .replace("file:///data/warehouse", warehouse())
                .replace("=cdc", "=" + topic)
                .split("[\\s\\\\]+")));
        options.forEach((key, value) -> args.addAll(List.of("--kafka_conf", Settings.PREFIX + key + "=" + value)));
        ((ActionBase) ActionFactory.createAction(args.toArray(String[]::new)).orElseThrow())
                .withStreamExecutionEnvironment(env)
                .build();
    }

    private Map<String, List<String>> tablesAfter(RestoredJob job, String action, Map<String, String> options)
            throws Exception {
        return job.run(env -> build(env, action, job.topic(), options), () -> PaimonRows.of(warehouse(), "lake"));
    }

    @Test
    void threeDatabasesInThreeFormatsEndEqualToTheTruth() throws Exception {
        assertThat(tablesAfter(RestoredJob.ofThreeDatabases(folder), "kafka_sync_database", RestoredJob.OPTIONS))
                .isEqualTo(PaimonRows.truth("updates", "timezone", "pg-perf"));
    }

    @Test
    @Tag("full")
    void twoHundredTablesEndEqualToTheTruth() throws Exception {
        RestoredJob job = new RestoredJob("many", folder).withTablesSpread("perf-many-tables");

        assertThat(tablesAfter(job, "kafka_sync_database", Map.of()))
                .hasSize(200)
                .isEqualTo(PaimonRows.truth("perf-many-tables"));
    }

    @Test
    @Tag("full")
    void everyTypeOfMySqlEndsEqualToTheTruth() throws Exception {
        RestoredJob job = new RestoredJob("types", folder).withTablesSpread("types");

        assertThat(tablesAfter(job, "kafka_sync_database", Map.of())).isEqualTo(PaimonRows.truth("types"));
    }

    @Test
    void oneTableEndsEqualToTheTruth() throws Exception {
        RestoredJob job = new RestoredJob("one", folder)
                .with(TestData.messages(TestData.capture("updates", "canal-entry.frames")), 0);

        assertThat(tablesAfter(job, "kafka_sync_table", Map.of()))
                .isEqualTo(Map.of("item", PaimonRows.truth("updates").get("item")));
    }

    @Test
    @Tag("full")
    void addedAndWidenedColumnsKeepEveryValue() throws Exception {
        TestTable old = TestTable.of("shop", "t", "id int primary key", "n int", "d decimal(3,1)", "at datetime");
        TestTable wide = TestTable.of(
                "shop", "t", "id int primary key", "n bigint", "d decimal(9,1)", "at datetime(6)", "c blob");
        RestoredJob job = new RestoredJob("wider", folder)
                .with(
                        Messages.of(
                                old.insert(1, 1, "1.5", "2024-01-02 03:04:05"),
                                old.insert(2, 2, "2.5", null),
                                wide.schemaChange(SchemaChange.Type.ALTER, "ALTER TABLE t ADD c BLOB"),
                                wide.insert(3, 1L << 40, "12345678.5", "2024-01-02 03:04:05.678", new byte[] {-1, 0}),
                                wide.delete(2, 2L, "2.5", null, null)),
                        0);

        assertThat(tablesAfter(job, "kafka_sync_database", Map.of()).get("t"))
                .containsExactlyInAnyOrder(
                        "{at=2024-01-02T03:04:05, c=NULL, d=1.5, id=1, n=1}",
                        "{at=2024-01-02T03:04:05.678, c=ff00, d=12345678.5, id=3, n=1099511627776}");
    }

    @Test
    @Tag("full")
    void tablesOfOneNameStopTheJobThoughDifferentSubtasksReadThem() throws Exception {
        RestoredJob job = new RestoredJob("twins", folder);
        for (int partition = 0; partition < 2; partition++) {
            TestTable table = TestTable.of("shop" + partition, "t", "id int primary key");
            job.with(Messages.of(table.insert(1), table.insert(2)), partition);
        }

        assertThatThrownBy(() -> tablesAfter(job, "kafka_sync_database", Map.of()))
                .hasStackTraceContaining("it would share the Paimon table t");
    }

    @Test
    @Tag("full")
    void aRestoredJobStillKnowsTheColumnsThatARowWouldErase() throws Exception {
        TestTable whole = TestTable.of("shop", "t", "id int primary key", "body text");
        TestTable partial = TestTable.of("shop", "t", "id int primary key");
        TestTable other = TestTable.of("shop", "u", "id int primary key");
        RestoredJob job = new RestoredJob("state", folder)
                .with(Messages.of(whole.insert(1, "a"), whole.insert(2, "b"), other.insert(1), partial.insert(1)), 0);

        assertThatThrownBy(() -> tablesAfter(job, "kafka_sync_database", Map.of()))
                .hasStackTraceContaining("a change lacks the column body");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka_sync_database", "kafka_sync_table"})
    void anExistingTableThatWouldMakeNullOfADecimalStopsTheJob(String action) throws Exception {
        try (Catalog catalog =
                CatalogFactory.createCatalog(CatalogContext.create(new org.apache.paimon.fs.Path(warehouse())))) {
            catalog.createDatabase("lake", true);
            catalog.createTable(
                    Identifier.create("lake", "item"),
                    Schema.newBuilder()
                            .column("id", DataTypes.INT())
                            .column("price", DataTypes.DECIMAL(6, 4))
                            .primaryKey("id")
                            .option("bucket", "2")
                            .build(),
                    false);
        }
        TestTable table = TestTable.of("updates", "item", "id int primary key", "price decimal(9,2)");
        RestoredJob job = new RestoredJob("existing-" + action, folder)
                .with(Messages.of(table.insert(1, "1234.56"), table.insert(2, "1.00")), 0);

        assertThatThrownBy(() -> tablesAfter(job, action, Map.of()))
                .hasStackTraceContaining("price as DECIMAL(6, 4)")
                .hasStackTraceContaining("change the Paimon column to DECIMAL(38, 2)");
    }

    @Test
    @Tag("full")
    void anUpdateOfAKeyStopsTheJobIfItsTableHadAnotherPartitionBeforeARestore() throws Exception {
        TestTable table = TestTable.of("shop", "t", "id int primary key", "n int");
        TestTable other = TestTable.of("shop", "u", "id int primary key");
        RestoredJob job = new RestoredJob("moves", folder)
                .with(Messages.of(table.insert(1, 0), other.insert(1), other.insert(2), other.insert(3)), 0)
                .with(
                        Messages.of(
                                table.insert(2, 0),
                                table.insert(3, 0),
                                table.insert(4, 0),
                                table.update(table.row(1, 0), table.row(5, 0))),
                        1);

        assertThatThrownBy(() -> tablesAfter(job, "kafka_sync_database", Map.of()))
                .hasStackTraceContaining("restore the job with parallelism 1");
    }

    @Test
    @Tag("full")
    void aColumnIsAddedThoughAnotherSubtaskGetsItsDdl() throws Exception {
        TestTable old = TestTable.of("shop", "t", "id int primary key");
        TestTable wide = TestTable.of("shop", "t", "id int primary key", "c int");
        ChangeEvent alter = wide.schemaChange(SchemaChange.Type.ALTER, "ALTER TABLE t ADD c INT");
        ChangeEvent index = wide.schemaChange(SchemaChange.Type.OTHER, "CREATE INDEX i ON t (c)");
        RestoredJob job = new RestoredJob("beside", folder)
                .with(Messages.of(alter, index), 0)
                .with(Messages.of(old.insert(1), old.insert(2), old.insert(3), wide.insert(4, 7)), 1);

        assertThat(tablesAfter(job, "kafka_sync_database", Map.of()).get("t"))
                .hasSize(4)
                .contains("{c=NULL, id=1}", "{c=7, id=4}");
    }

    @Test
    @Tag("full")
    void aCascadeStopsTheJobThoughAnotherSubtaskGotTheForeignKeyBeforeARestore() throws Exception {
        TestTable parent = TestTable.of("shop", "orders", "id int primary key");
        TestTable child = TestTable.of("shop", "line", "id int primary key", "o int");
        ChangeEvent alter = child.schemaChange(
                SchemaChange.Type.ALTER,
                "ALTER TABLE line ADD FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE");
        RestoredJob job = new RestoredJob("cascade", folder)
                .with(Messages.of(alter, child.insert(10, 1)), 0)
                .with(Messages.of(parent.insert(1), parent.insert(2), parent.insert(3), parent.delete(1)), 1);

        assertThatThrownBy(() -> tablesAfter(job, "kafka_sync_database", Map.of()))
                .hasStackTraceContaining("Cannot follow shop.line")
                .hasStackTraceContaining("ignore-cascade=true");
    }

    @Test
    void theManualShowsTheOptions() throws IOException {
        Manual.table("paimon.md", "options", Manual.options(Settings.PREFIX, Settings.OPTIONS));
    }
}
