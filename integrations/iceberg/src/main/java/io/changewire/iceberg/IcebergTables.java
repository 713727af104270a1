package io.changewire.iceberg;

import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.Option;
import io.changewire.TableId;
import io.changewire.flink.row.StoredColumns;
import io.changewire.internal.error.Messages;
import io.changewire.tables.TargetRules;
import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
 * IcebergTables.in(catalogLoader).sink(events).append();
 * }</pre>
 *
 * <p>It creates the tables, upserts and deletes their rows, and follows added and widened columns. Whatever else would
 * leave a table wrong stops the job with a {@link io.changewire.tables.FoldException} that names the cure.
 */
public final class IcebergTables implements Serializable {
    @Serial
    private static final long serialVersionUID = 1;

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
        List<String> keys = OPTIONS.stream().map(Option::key).toList();
        for (String key : given.keySet()) {
            if (!keys.contains(key)) {
                throw new IllegalArgumentException("The Iceberg sink has no option " + Messages.printable(key)
                        + "; it has " + keys + ", and the decoder's options go to the source's KafkaChangeEventSchema");
            }
        }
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
     */
    public DynamicIcebergSink.Builder<?> sink(DataStream<ChangeEvent> events) {
        return sink(events, "changewire");
    }

    /** As {@link #sink(DataStream)}, for a job that has several such sinks. Each needs a {@code uid} for its state. */
    public DynamicIcebergSink.Builder<?> sink(DataStream<ChangeEvent> events, String uid) {
        return DynamicIcebergSink.forInput(Router.byTable(events, this, uid)
                        .flatMap(new Follower(this), Follower.OUTPUT)
                        .setParallelism(events.getParallelism())
                        .name("Follow tables")
                        .uid(uid + "-tables"))
                .generator(new ChangeRecordGenerator(this))
                .catalogLoader(catalog)
                .uidPrefix(uid);
    }
}
