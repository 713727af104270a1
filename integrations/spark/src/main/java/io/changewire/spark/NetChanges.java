package io.changewire.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.internal.flat.FlatOptions;
import io.changewire.internal.guard.OnError;
import io.changewire.internal.table.TableFilter;
import io.changewire.tables.FoldException;
import io.changewire.tables.TableChange.RenameTable;
import io.changewire.tables.TargetRules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.Tuple3;

/**
 * What a batch of Kafka's rows does to its tables: each table's schema and typed net changes, in order with the changes
 * of its structure.
 *
 * <pre>{@code
 * try (NetChanges changes = NetChanges.of(batch, "canal-protobuf", options, folder, batchId)) {
 *     changes.mergeInto("lake");
 * }
 * }</pre>
 *
 * <p>The executors decode each message once, fold each table in one task, and keep the results until {@link #close()}.
 * The driver gets no rows.
 */
public final class NetChanges implements AutoCloseable {
    private static final List<Option<?>> OPTIONS = List.of(
            OnError.option("What becomes of a bad message.", OnError.FAIL, OnError.SKIP), TargetRules.IGNORE_CASCADE);
    private static final long BYTES_PER_TASK = 32 << 20;

    // Each run of a streaming query has a session of its own, whose micro-batches share their decoders.
    private static final Map<SparkSession, Map<CallOptions, UUID>> CALLS = new WeakHashMap<>();

    private final SparkSession spark;
    private final CallOptions options;
    private final TableFilter filter;
    private final @Nullable StateFolder folder;
    private final List<TableStep> steps = new ArrayList<>();
    private @Nullable JavaRDD<Tuple2<Long, byte[]>> folded;

    private NetChanges(Dataset<Row> batch, String format, Map<String, String> given, @Nullable StateFolder folder) {
        if (batch.isStreaming()) {
            throw new IllegalArgumentException("NetChanges takes one batch, so call it in the stream's foreachBatch");
        }
        spark = batch.sparkSession();
        options = CallOptions.of(spark, format, given, OPTIONS);
        if (!BatchDecoder.has(batch, "key")) {
            FlatOptions.refuseTombstones(options.decoder().options(), "a batch without the key", "keep its column key");
        }
        filter = options.tables();
        this.folder = folder;
    }

    /**
     * The changes of a batch that stands alone. What it knows of the tables comes from its own messages.
     *
     * @param batch rows with the columns of Spark's Kafka source, in any order. It needs {@code value}, {@code
     *     partition} and {@code offset}, and uses {@code key}, {@code topic} and {@code headers} if it has them.
     * @param options the decoder's options, {@code on-error} and {@code ignore-cascade}
     * @throws IllegalStateException in a streaming query, which needs the other overload
     */
    public static NetChanges of(Dataset<Row> batch, String format, Map<String, String> options) {
        if (batch.sparkSession().sparkContext().getLocalProperty("sql.streaming.queryId") != null) {
            throw new IllegalStateException("A micro-batch needs what the earlier ones told of its tables, so also"
                    + " give NetChanges.of a folder beside the query's checkpoint, and the batch's id");
        }
        NetChanges changes = new NetChanges(batch, format, options, null);
        changes.fold(batch, UUID.randomUUID(), SavedTables.none());
        return changes;
    }

    /**
     * The changes of one of a series of batches, as {@code foreachBatch} gives them. If an id comes again, so do its
     * steps, except those that were {@linkplain TableStep#markDone() done}.
     *
     * @param folder where the tables' structures are kept between batches, on any file system that Spark can write
     * @param batchId greater than that of the batch before
     * @see #of(Dataset, String, Map)
     */
    public static NetChanges of(
            Dataset<Row> batch, String format, Map<String, String> options, String folder, long batchId) {
        try {
            StateFolder files = new StateFolder(batch.sparkSession(), folder, batchId);
            SavedTables state = files.read();
            NetChanges changes = new NetChanges(batch, format, options, files);
            try {
                changes.fold(batch, callOf(changes.spark, changes.options), state);
                files.write(state);
            } catch (IOException e) {
                changes.close();
                throw e;
            }
            return changes;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private static synchronized UUID callOf(SparkSession spark, CallOptions options) {
        return CALLS.computeIfAbsent(spark, unused -> new HashMap<>())
                .computeIfAbsent(options, unused -> UUID.randomUUID());
    }

    /** Runs both stages, and takes the state to the end of the batch. */
    private void fold(Dataset<Row> batch, UUID call, SavedTables state) {
        JavaRDD<Tuple3<String, String, byte[]>> blocks =
                BatchDecoder.blocksOf(batch, options, call).persist(StorageLevel.MEMORY_AND_DISK());
        boolean succeeded = false;
        try {
            BatchDecoder.Contents contents = BatchDecoder.contentsOf(blocks);
            contents.offsets().keySet().stream()
                    .filter(partition -> !state.partitions().contains(partition))
                    .forEach(state.partitions()::add);
            List<List<String>> links = new ArrayList<>(contents.links());
            state.foreignKeys().addAll(contents.foreignKeys());
            if (!new Cascades(options).areIgnored()) {
                links.addAll(state.foreignKeys());
            }
            List<SortedSet<String>> groups = TableGroups.of(
                    contents.sizes().keySet(), links, state.folds().keySet());
            if (!groups.isEmpty()) {
                fold(blocks, contents, groups, state);
            }
            succeeded = true;
        } finally {
            blocks.unpersist(false);
            if (!succeeded) {
                close();
            }
        }
    }

    private void fold(
            JavaRDD<Tuple3<String, String, byte[]>> blocks,
            BatchDecoder.Contents contents,
            List<SortedSet<String>> groups,
            SavedTables state) {
        Map<String, Integer> groupOfKey = new HashMap<>();
        for (int group = 0; group < groups.size(); group++) {
            for (String key : groups.get(group)) {
                groupOfKey.put(key, group);
            }
        }
        long bytes = contents.sizes().values().stream().mapToLong(size -> size).sum();
        int tasks = (int)
                Math.min(groups.size(), Math.max(spark.sparkContext().defaultParallelism(), bytes / BYTES_PER_TASK));
        HashPartitioner partitioner = new HashPartitioner(tasks);
        JavaRDD<Tuple2<Long, byte[]>> output = blocks.filter(
                        block -> !block._1().equals(BatchDecoder.CONTENTS))
                .mapToPair(block -> new Tuple2<>(groupOfKey.get(block._1()), new Tuple2<>(block._2(), block._3())))
                .groupByKey(partitioner)
                .flatMap(new GroupFold(groups, state, options))
                .persist(StorageLevel.MEMORY_AND_DISK());
        folded = output;
        List<GroupFold.Result> results = output.filter(block -> block._1() == GroupFold.RESULT).collect().stream()
                .map(block -> Parcels.unpack(block._2(), GroupFold.Result.class))
                .sorted(Comparator.comparingInt(GroupFold.Result::group))
                .toList();
        state.foreignKeys().removeIf(link -> groupOfKey.containsKey(link.get(0)));
        Map<TableId, Integer> counts = new HashMap<>();
        for (GroupFold.Result result : results) {
            state.folds().putAll(result.folds());
            state.foreignKeys().addAll(result.foreignKeys());
            int task = partitioner.getPartition(result.group());
            for (int index = 0; index < result.steps().size(); index++) {
                GroupFold.Outline step = result.steps().get(index);
                long id = GroupFold.idOf(result.group(), index);
                // A step's mark stays the same if other tables are left out before the batch is repeated.
                String mark = "done-"
                        + UUID.nameUUIDFromBytes((contents.offsets() + " " + step.table()).getBytes(UTF_8)) + "-"
                        + counts.merge(step.table(), 1, Integer::sum);
                if (isWanted(step) && (folder == null || !folder.isDone(mark))) {
                    steps.add(new TableStep(spark, step, () -> StepRelation.blocksOf(output, task, id), folder, mark));
                }
            }
        }
    }

    /** The decoder's filter passes a statement that names several tables, if it may concern a wanted one. */
    private boolean isWanted(GroupFold.Outline step) {
        return filter.keeps(step.table())
                || (step.restructure() != null
                        && step.restructure().change() instanceof RenameTable rename
                        && filter.keeps(rename.to()));
    }

    /** The steps, in an order in which they can be applied. A table's own steps must keep that order. */
    public List<TableStep> steps() {
        return Collections.unmodifiableList(steps);
    }

    /**
     * Applies each step to an Iceberg table, and marks it done. The table {@code shop.orders} is kept as {@code
     * CATALOG.shop.orders}, with PostgreSQL's schema between.
     *
     * @param catalog the name of one of Spark's catalogs, which namespaces may follow: {@code lake} or {@code lake.raw}
     * @throws FoldException at a step that the copy cannot follow. The steps before it stay applied.
     */
    public void mergeInto(String catalog) {
        mergeInto(table -> IcebergCopy.nameIn(catalog, table));
    }

    /**
     * As {@link #mergeInto(String)}, under other names.
     *
     * @param names gives each table a name of its own, as SQL spells it, starting with the catalog's
     */
    public void mergeInto(Function<TableId, String> names) {
        IcebergCopy copy = new IcebergCopy(spark, names, filter);
        for (TableStep step : steps) {
            if (!step.isDone()) {
                copy.apply(step);
                step.markDone();
            }
        }
    }

    /** Frees the executors' memory. To read a step's rows after this is to fold them again. */
    @Override
    public void close() {
        if (folded != null) {
            folded.unpersist(false);
        }
    }
}
