package io.changewire.paimon;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.api.graph.NonChainedOutput;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.streaming.api.operators.UdfStreamOperatorFactory;
import org.apache.flink.util.IOUtils;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogLoader;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.flink.sink.cdc.CdcDynamicTableParsingProcessFunction;
import org.apache.paimon.flink.sink.cdc.CdcParsingProcessFunction;
import org.apache.paimon.flink.sink.cdc.CdcRecord;
import org.apache.paimon.flink.sink.cdc.CdcSchema;
import org.apache.paimon.flink.sink.cdc.EventParser;
import org.apache.paimon.flink.sink.cdc.RichCdcMultiplexRecord;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.ChannelComputer;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * The Paimon tables that the job writes to. Paimon tells a format nothing of them, though it casts each value to the
 * type that the table has. So this reads the settings of the operator that Paimon chains after the format.
 */
interface ExistingTables extends AutoCloseable {
    /** The table that gets the records of this database and name, if it exists. */
    Optional<Found> find(String database, String name);

    @Override
    default void close() {}

    /** Call it while the task's operators are being made, since Flink discards their settings afterwards. */
    static ExistingTables of(StreamingRuntimeContext context) {
        ClassLoader loader = context.getUserCodeClassLoader();
        StreamConfig task =
                new StreamConfig(field(context, Environment.class).orElseThrow().getTaskConfiguration());
        for (StreamConfig operator :
                task.getTransitiveChainedTaskConfigsWithSelf(loader).values()) {
            Object factory = operator.getStreamOperatorFactory(loader);
            Object function = factory instanceof UdfStreamOperatorFactory<?> udf ? udf.getUserFunction() : null;
            if (function instanceof CdcDynamicTableParsingProcessFunction) {
                return new OfDatabase(function);
            }
            if (function instanceof CdcParsingProcessFunction) {
                return ofOneTable(task.getVertexNonChainedOutputs(loader));
            }
        }
        throw new IllegalStateException("The format changewire cannot check the types of the Paimon tables; run it"
                + " in kafka_sync_database or kafka_sync_table of Paimon 1.3, and leave Flink's"
                + " pipeline.operator-chaining.enabled true");
    }

    /** In {@code kafka_sync_table}, the partitioner that chooses a row's bucket has the table's schema. */
    private static ExistingTables ofOneTable(List<NonChainedOutput> outputs) {
        Optional<Found> table = outputs.stream()
                .flatMap(output -> field(output.getPartitioner(), ChannelComputer.class).stream())
                .flatMap(computer -> field(computer, TableSchema.class).stream())
                .findFirst()
                .map(schema -> new Found(schema.fields(), false));
        return (database, name) -> table;
    }

    /** The value of an object's first field of this type. */
    private static <T> Optional<T> field(Object owner, Class<T> type) {
        for (Class<?> holder = owner.getClass(); holder != null; holder = holder.getSuperclass()) {
            for (Field field : holder.getDeclaredFields()) {
                if (field.getType() == type && !Modifier.isStatic(field.getModifiers())) {
                    try {
                        field.setAccessible(true);
                        return Optional.ofNullable(type.cast(field.get(owner)));
                    } catch (IllegalAccessException e) {
                        throw new IllegalStateException(e);
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** A table's columns, and whether it is known to have had a commit. */
    record Found(List<DataField> fields, boolean wasWritten) {}

    /** The tables of {@code kafka_sync_database}, under its prefixes, mappings and filters. */
    final class OfDatabase implements ExistingTables {
        private final String target;
        private final CatalogLoader loader;
        private final EventParser<RichCdcMultiplexRecord> names;
        private @Nullable Catalog catalog;

        @SuppressWarnings("unchecked") // Paimon's parser takes the format's records.
        OfDatabase(Object function) {
            target = field(function, String.class).orElseThrow();
            loader = field(function, CatalogLoader.class).orElseThrow();
            names = field(function, EventParser.Factory.class).orElseThrow().create();
        }

        @Override
        public Optional<Found> find(String database, String name) {
            // Paimon's parser maps and filters the name of a record, so it gets one that stands for any row.
            names.setRawEvent(new RichCdcMultiplexRecord(
                    database, name, CdcSchema.newBuilder().build(), new CdcRecord(RowKind.INSERT, Map.of("", ""))));
            if (names.parseRecords().isEmpty()) {
                return Optional.empty();
            }
            catalog = catalog == null ? loader.load() : catalog;
            try {
                Table table = catalog.getTable(Identifier.create(target, names.parseTableName()));
                return Optional.of(new Found(
                        table.rowType().getFields(), table.latestSnapshot().isPresent()));
            } catch (Catalog.TableNotExistException e) {
                return Optional.empty();
            }
        }

        @Override
        public void close() {
            IOUtils.closeQuietly(catalog);
        }
    }
}
