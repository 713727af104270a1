package io.changewire.iceberg;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.flink.ChangeTypes;
import io.changewire.flink.row.StoredColumns;
import io.changewire.internal.option.OptionKeys;
import io.changewire.tables.TargetRules;
import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.sink.dynamic.DynamicIcebergSink;
import org.apache.iceberg.flink.sink.dynamic.TableCreator;

/**
 * Keeps an Iceberg table for each table of a stream of events. It is immutable.
 *
 * <pre>{@code
 * IcebergTables.in(catalogLoader).sinkFromPartitions(events).append();
 * }</pre>
 *
 * <p>It creates the tables, upserts and deletes their rows, and follows added and widened columns. Whatever else would
 * leave a table wrong stops the job with a {@link io.changewire.tables.FoldException} that names the cure.
 */
public final class IcebergTables implements Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    private static final String UID = "changewire";

    static final List<Option<?>> OPTIONS = Stream.concat(
                    Stream.<Option<?>>of(StoredColumns.TEXT_COLUMNS), TargetRules.OPTIONS.stream())
            .toList();

    final CatalogLoader catalog;
    final Map<String, String> options;
    final SerializableFunction<TableId, TableIdentifier> names;
    final TableCreator creator;

    private IcebergTables(
            CatalogLoader catalog,
            Map<String, String> options,
            SerializableFunction<TableId, TableIdentifier> names,
            TableCreator creator) {
        this.catalog = requireNonNull(catalog, "catalog");
        this.options = Map.copyOf(options);
        this.names = requireNonNull(names, "names");
        this.creator = requireNonNull(creator, "creator");
    }

    /** Tables in this catalog. A table keeps its name, in the namespace {@code database} or {@code database_schema}. */
    public static IcebergTables in(CatalogLoader catalog) {
        return new IcebergTables(catalog, Map.of(), TableNames::usual, TableCreator.DEFAULT);
    }

    /**
     * With these options of the sink. The decoder's options go to the source.
     *
     * @throws IllegalArgumentException for an unknown key or a bad value
     */
    public IcebergTables withOptions(Map<String, String> given) {
        OptionKeys.requireKnown(
                given,
                "",
                "the Iceberg sink (the decoder's go to the source's KafkaChangeEventSchema)",
                List.of(OPTIONS));
        OPTIONS.forEach(option -> option.valueIn(given));
        return new IcebergTables(catalog, given, names, creator);
    }

    /** With other names for the Iceberg tables. Each source table needs one of its own. */
    public IcebergTables withNames(SerializableFunction<TableId, TableIdentifier> other) {
        return new IcebergTables(catalog, options, other, creator);
    }

    /** With another way to create a table, for example with properties, or in partitions of its key. */
    public IcebergTables withCreator(TableCreator other) {
        return new IcebergTables(catalog, options, names, other);
    }

    /**
     * Iceberg's dynamic sink for the events, with its generator and catalog set. Call {@code append()} on it. The job
     * needs checkpoints, at which Iceberg commits.
     *
     * @param events each event after the number of its partition, as {@code KafkaChangeEventSchema.withPartitions()}
     *     gives them. The log's positions order the changes of one key between partitions.
     */
    public DynamicIcebergSink.Builder<?> sinkFromPartitions(DataStream<Tuple2<Integer, ChangeEvent>> events) {
        return sinkFromPartitions(events, UID);
    }

    /** As {@link #sinkFromPartitions(DataStream)}, for a job that has several sinks. Each needs a {@code uid}. */
    public DynamicIcebergSink.Builder<?> sinkFromPartitions(
            DataStream<Tuple2<Integer, ChangeEvent>> events, String uid) {
        return DynamicIcebergSink.forInput(events.flatMap(new Router(this), Router.OUTPUT)
                        .setParallelism(events.getParallelism())
                        .name("Route tables")
                        .uid(uid + "-router")
                        .partitionCustom(Router::subtask, routed -> routed.f0)
                        .flatMap(new Follower(this), Follower.OUTPUT)
                        .setParallelism(events.getParallelism())
                        .name("Follow tables")
                        .uid(uid + "-tables"))
                .generator(new ChangeRecordGenerator(this))
                .catalogLoader(catalog)
                .uidPrefix(uid);
    }

    /**
     * As {@link #sinkFromPartitions(DataStream)}, for events that do not tell their partition. The job stops if a subtask
     * gives an update of a key out of the log's order, since a second partition and a replay then look alike.
     */
    public DynamicIcebergSink.Builder<?> sink(DataStream<ChangeEvent> events) {
        return sink(events, UID);
    }

    /** As {@link #sink(DataStream)}, for a job that has several sinks. Each needs a {@code uid}. */
    public DynamicIcebergSink.Builder<?> sink(DataStream<ChangeEvent> events, String uid) {
        return sinkFromPartitions(
                events.map(new SubtaskOrder(), Types.TUPLE(Types.INT, ChangeTypes.EVENT))
                        .setParallelism(events.getParallelism())
                        .name("Check the order")
                        .uid(uid + "-order"),
                uid);
    }
}
