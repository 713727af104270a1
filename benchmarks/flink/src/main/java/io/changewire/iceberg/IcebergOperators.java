package io.changewire.iceberg;

import io.changewire.ChangeEvent;
import java.io.IOException;
import java.io.Serial;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.inmemory.InMemoryCatalog;

/** The operators of {@link IcebergTables} on the calling thread. It is in their package, since they are not public. */
public final class IcebergOperators {
    private final IcebergTables tables = IcebergTables.in(new InMemory());
    private final Router router = new Router(tables);
    private final Follower follower = new Follower(tables);
    private final ChangeRecordGenerator generator = new ChangeRecordGenerator(tables);
    private final UnaryOperator<Tuple3<Integer, Integer, ChangeEvent>> shuffle;

    public IcebergOperators(UnaryOperator<Tuple3<Integer, Integer, ChangeEvent>> shuffle) throws IOException {
        this.shuffle = shuffle;
        follower.start(List.of(), 0, 1);
        generator.open(DefaultOpenContext.INSTANCE);
    }

    /** The serializer of the one shuffle. */
    public static TypeSerializer<Tuple3<Integer, Integer, ChangeEvent>> serializer() {
        return Router.OUTPUT.createSerializer(new SerializerConfigImpl());
    }

    public void add(ChangeEvent event, Consumer<RowData> writer) {
        router.flatMap(
                Tuple2.of(0, event),
                to(routed -> follower.flatMap(
                        shuffle.apply(routed),
                        to(write -> generator.generate(write, to(record -> writer.accept(record.rowData())))))));
    }

    private static <T> Collector<T> to(Consumer<T> next) {
        return new Collector<>() {
            @Override
            public void collect(T record) {
                next.accept(record);
            }

            @Override
            public void close() {}
        };
    }

    private static final class InMemory implements CatalogLoader {
        @Serial
        private static final long serialVersionUID = 1;

        @Override
        public Catalog loadCatalog() {
            Catalog catalog = new InMemoryCatalog();
            catalog.initialize("lake", Map.of());
            return catalog;
        }

        @Override
        public CatalogLoader clone() {
            return this;
        }
    }
}
