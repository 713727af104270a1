package io.changewire.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.iceberg.example.DatabaseToIceberg;
import io.changewire.testing.flink.Cluster;
import io.changewire.testing.flink.RestoredJob;
import io.changewire.testing.flink.TrueTables;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's program, at parallelism 2 and across a restore from a checkpoint. */
class TruthTest {
    @TempDir
    Path folder;

    private Map<String, List<String>> tablesAfter(RestoredJob job) throws Exception {
        Warehouse warehouse = new Warehouse(folder.resolve("warehouse"));
        return job.run(
                env -> DatabaseToIceberg.build(
                        env, Cluster.broker().address(), job.topic(), RestoredJob.OPTIONS, warehouse.uri()),
                warehouse::tables);
    }

    @Test
    void threeDatabasesInThreeFormatsEndEqualToTheTruth() throws Exception {
        assertThat(tablesAfter(RestoredJob.ofThreeDatabases(folder)))
                .isEqualTo(TrueTables.of("updates", "timezone", "pg-perf"));
    }

    @Test
    @Tag("full")
    void twoHundredTablesEndEqualToTheTruth() throws Exception {
        assertThat(tablesAfter(new RestoredJob("many", folder).withTablesSpread("perf-many-tables")))
                .hasSize(200)
                .isEqualTo(TrueTables.of("perf-many-tables"));
    }
}
