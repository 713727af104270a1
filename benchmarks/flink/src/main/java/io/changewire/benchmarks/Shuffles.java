package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.function.UnaryOperator.identity;

import com.alibaba.fastjson2.JSON;
import com.alibaba.otter.canal.protocol.FlatMessage;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.benchmarks.Comparison.Side;
import io.changewire.flink.ChangeEventSchema;
import io.changewire.flink.ChangeTypes;
import io.changewire.testing.flink.FormatTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * A DataStream job on Canal's JSON: each record is copied as between chained operators, serialized, deserialized and
 * read. The peers' types are declared in full, so none falls back to Kryo.
 */
final class Shuffles {
    private static final String ROWS = "Row, from Flink's canal-json";

    private Shuffles() {}

    static List<Comparison> of(FlinkTable table) {
        Map<String, Supplier<List<byte[]>>> messages = Map.of(table.name(), table::canalJson);
        return List.of(
                new Comparison(
                        "DataStream typed",
                        messages,
                        List.of(
                                Side.of(
                                        "Changewire",
                                        () -> events(Shuffles::readTyped).fromSource()),
                                Side.of(ROWS, () -> rows(table).fromSource())),
                        identity()),
                new Comparison(
                        "DataStream text",
                        messages,
                        List.of(
                                Side.of(
                                        "Changewire",
                                        () -> events(Shuffles::readText).fromSource()),
                                Side.of(
                                        "FlatMessage POJO, from fastjson2",
                                        () -> flatMessages().fromSource())),
                        Comparison::inOneSpelling,
                        true),
                new Comparison(
                        "DataStream shuffle alone, typed",
                        messages,
                        List.of(
                                Side.of(
                                        "Changewire",
                                        () -> events(Shuffles::readTyped).fromShuffle()),
                                Side.of("Row", () -> rows(table).fromShuffle())),
                        identity()),
                new Comparison(
                        "DataStream shuffle alone, text",
                        messages,
                        List.of(
                                Side.of(
                                        "Changewire",
                                        () -> events(Shuffles::readText).fromShuffle()),
                                Side.of("FlatMessage POJO", () -> flatMessages().fromShuffle())),
                        Comparison::inOneSpelling,
                        true));
    }

    private static Job<RowChange> events(BiConsumer<RowChange, Sink> consumer) {
        return new Job<>(FlinkSuite.reading(new ChangeEventSchema("canal-json")), ChangeTypes.ROW_CHANGE, consumer);
    }

    private static void readTyped(RowChange change, Sink sink) {
        readAll(change.before(), sink);
        readAll(change.after(), sink);
    }

    private static void readAll(@Nullable RowImage row, Sink sink) {
        for (int column = 0; row != null && column < row.size(); column++) {
            sink.accept(row.get(column));
        }
    }

    private static void readText(RowChange change, Sink sink) {
        for (int column = 0; column < change.row().size(); column++) {
            sink.accept(change.row().getString(column));
        }
    }

    @SuppressWarnings({"deprecation", "unchecked"
    }) // The one conversion that gives the DataStream API's own RowTypeInfo.
    private static Job<Row> rows(FlinkTable table) {
        FormatTable format = new FormatTable("canal-json", table.columns());
        DataType type = TypeConversions.fromLogicalToDataType(format.rowType());
        DataStructureConverter<Object, Object> converter = DataStructureConverters.getConverter(type);
        converter.open(Shuffles.class.getClassLoader());
        Contender internal = SqlFormats.reading(format);
        return new Job<>(
                (message, sink) -> internal.read(message, row -> sink.accept(converter.toExternal(row))),
                (TypeInformation<Row>) TypeConversions.fromDataTypeToLegacyInfo(type),
                (row, sink) -> {
                    for (int field = 0; field < row.getArity(); field++) {
                        sink.accept(row.getField(field));
                    }
                });
    }

    private static Job<FlatMessage> flatMessages() {
        TypeInformation<?> texts = Types.MAP(Types.STRING, Types.STRING);
        Map<String, TypeInformation<?>> fields = new HashMap<>(Map.of(
                "pkNames", Types.LIST(Types.STRING),
                "isDdl", Types.BOOLEAN,
                "sqlType", Types.MAP(Types.STRING, Types.INT),
                "mysqlType", texts,
                "data", Types.LIST(texts),
                "old", Types.LIST(texts)));
        Stream.of("database", "table", "type", "sql", "gtid").forEach(name -> fields.put(name, Types.STRING));
        Stream.of("id", "es", "ts").forEach(name -> fields.put(name, Types.LONG));
        return new Job<>(
                (message, sink) -> sink.accept(JSON.parseObject(message, FlatMessage.class)),
                Types.POJO(FlatMessage.class, fields),
                (flat, sink) -> flat.getData().forEach(row -> row.values().forEach(sink::accept)));
    }

    private static final class Job<T> {
        private final Contender source;
        private final Class<T> type;
        private final TypeSerializer<T> serializer;
        private final BiConsumer<T, Sink> consumer;
        private final DataOutputSerializer out = new DataOutputSerializer(1 << 16);
        private final DataInputDeserializer in = new DataInputDeserializer();

        Job(Contender source, TypeInformation<T> type, BiConsumer<T, Sink> consumer) {
            this.source = source;
            this.type = type.getTypeClass();
            this.consumer = consumer;
            serializer = type.createSerializer(new SerializerConfigImpl());
        }

        Contender fromSource() {
            List<T> records = new ArrayList<>();
            return (message, sink) -> {
                records.clear();
                source.read(message, record -> records.add(type.cast(requireNonNull(record))));
                shuffleAndRead(records, sink);
            };
        }

        /** The first pass decodes and shuffles each message, so later passes time only a job's second shuffle. */
        Contender fromShuffle() {
            IdentityHashMap<byte[], List<T>> shuffled = new IdentityHashMap<>();
            return (message, sink) -> {
                List<T> records = shuffled.get(message);
                if (records == null) {
                    List<T> made = new ArrayList<>();
                    source.read(
                            message,
                            record -> made.add(FlinkSuite.unchecked(() -> shuffle(type.cast(requireNonNull(record))))));
                    shuffled.put(message, made);
                    records = made;
                }
                shuffleAndRead(records, sink);
            };
        }

        private void shuffleAndRead(List<T> records, Sink sink) throws IOException {
            for (T record : records) {
                consumer.accept(shuffle(record), sink);
            }
        }

        private T shuffle(T record) throws IOException {
            out.clear();
            serializer.serialize(serializer.copy(record), out);
            in.setBuffer(out.getSharedBuffer(), 0, out.length());
            return serializer.deserialize(in);
        }
    }
}
