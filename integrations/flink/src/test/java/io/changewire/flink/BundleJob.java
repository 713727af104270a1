package io.changewire.flink;

import io.changewire.testing.flink.Cluster;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;

/** Runs SQL statements, and prints the rows of the queries among them. It uses nothing but Flink and the cluster. */
final class BundleJob {
    private BundleJob() {}

    public static void main(String[] statements) throws Exception {
        TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(Cluster.LOOPBACK));
        for (String sql : statements) {
            if (sql.startsWith("SELECT")) {
                Cluster.materialize(Cluster.rows(tables.sqlQuery(sql)))
                        .forEach(row -> System.out.println("row " + row));
            } else {
                tables.executeSql(sql).await();
            }
        }
    }
}
