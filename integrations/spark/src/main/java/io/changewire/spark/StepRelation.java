package io.changewire.spark;

import java.io.Serializable;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Tuple2;

/** One step's blocks of rows, as a table that knows its size, so that a MERGE can broadcast it. */
final class StepRelation extends BaseRelation implements TableScan {
    private final SparkSession spark;
    private final JavaRDD<byte[]> blocks;
    private final StructType type;
    private final long bytes;

    private StepRelation(SparkSession spark, JavaRDD<byte[]> blocks, StructType type, long bytes) {
        this.spark = spark;
        this.blocks = blocks;
        this.type = type;
        this.bytes = bytes;
    }

    static Dataset<Row> rowsOf(SparkSession spark, JavaRDD<byte[]> blocks, StructType type, long bytes) {
        return spark.baseRelationToDataFrame(new StepRelation(spark, blocks, type, bytes));
    }

    /** The blocks of one step, from the one task that folded it. */
    static JavaRDD<byte[]> blocksOf(JavaRDD<Tuple2<Long, byte[]>> folded, int task, long step) {
        Function1<Object, Object> isWanted = (Function1<Object, Object> & Serializable) number -> number.equals(task);
        return new PartitionPruningRDD<>(folded.rdd(), isWanted, folded.classTag())
                .toJavaRDD()
                .filter(block -> block._1() == step)
                .map(Tuple2::_2);
    }

    @Override
    public SQLContext sqlContext() {
        return spark.sqlContext();
    }

    @Override
    public StructType schema() {
        return type;
    }

    @Override
    public long sizeInBytes() {
        return bytes;
    }

    /** False tells Spark that the scan gives its internal rows, whatever the type of {@link #buildScan} says. */
    @Override
    public boolean needConversion() {
        return false;
    }

    @Override
    @SuppressWarnings("unchecked")
    public RDD<Row> buildScan() {
        return (RDD<Row>) (RDD<?>) blocks.flatMap(NetRows::read).rdd();
    }

    @Override
    public String toString() {
        return "NetChanges";
    }
}
