package io.changewire.benchmarks;

import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Runs a query's physical plan, with the code that Spark generates for it, as one endless task on the calling thread. So
 * it times what a task spends on each message, without planning or scheduling.
 */
final class PlanContender implements Contender {
    // Static, since Spark wants a source's function to be serializable. A plan takes each message before read returns.
    private static final Queue<InternalRow> INPUT = new ArrayDeque<>();

    private static final UnaryOperator<String> HMAC = HidingSuite.hmac();

    private final IdentityHashMap<byte[], Integer> rowCounts = new IdentityHashMap<>();
    private final Function<byte[], Integer> rowCount;
    private final scala.collection.Iterator<InternalRow> output;

    /** The count is asked once for each message, in the warm-up. */
    PlanContender(String query, Function<byte[], Integer> rowCount) {
        this.rowCount = rowCount;
        var spark = (org.apache.spark.sql.classic.SparkSession) newSession();
        JavaRDD<InternalRow> source = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(List.of(0), 1)
                .flatMap(only -> Stream.generate(INPUT::remove).iterator());
        spark.internalCreateDataFrame(source.rdd(), StructType.fromDDL("value BINARY"), false)
                .createOrReplaceTempView("messages");
        CanalClientUdfs.register(spark);
        spark.udf().register("hmac", (UDF1<String, String>) text -> HMAC.apply(text), DataTypes.StringType);
        if (query.contains("hash-columns")) {
            spark.conf().set("changewire.secret.hash-key", HidingSuite.KEY);
        }
        RDD<InternalRow> plan = spark.sql(query).queryExecution().toRdd();
        TaskContext task = TaskContext$.MODULE$.empty();
        output = plan.iterator(plan.partitions()[0], task);
    }

    static SparkSession newSession() {
        return SparkSession.builder()
                .master("local[1]")
                .config("spark.sql.extensions", "io.changewire.spark.ChangewireExtensions")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.mapKeyDedupPolicy", "LAST_WIN")
                .getOrCreate()
                .newSession();
    }

    /** Every message must have rows: the plan reads on until it has one. */
    @Override
    public void read(byte[] message, Sink sink) {
        int rows = rowCounts.computeIfAbsent(message, rowCount);
        INPUT.add(new GenericInternalRow(new Object[] {message}));
        for (int row = 0; row < rows && output.hasNext(); row++) {
            sink.accept(output.next());
        }
    }
}
