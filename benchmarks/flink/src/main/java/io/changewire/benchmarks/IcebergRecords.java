package io.changewire.benchmarks;

import static io.changewire.benchmarks.FlinkSuite.unchecked;
import static java.util.Objects.requireNonNull;

import io.changewire.ChangeEvent;
import io.changewire.benchmarks.Comparison.Side;
import io.changewire.flink.ChangeEventSchema;
import io.changewire.iceberg.IcebergOperators;
import io.changewire.testing.flink.FormatTable;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/**
 * From bytes to the rows that Iceberg's writer takes. Changewire finds each table's schema, and shuffles its events by
 * table. The peer is told the columns. It is timed alone, and with the shuffle by key that Iceberg's upserts need.
 */
final class IcebergRecords {
    private IcebergRecords() {}

    static List<Comparison> canalJson() {
        return Stream.of("perf-orders", "perf-wide")
                .map(FlinkTable::new)
                .map(IcebergRecords::of)
                .toList();
    }

    private static Comparison of(FlinkTable table) {
        FormatTable flinks = new FormatTable("canal-json", table.columns());
        return new Comparison(
                "canal-json to Iceberg's records",
                Map.of(table.name(), table::canalJson),
                List.of(
                        Side.of("Changewire", IcebergRecords::ours),
                        Side.of("Flink's canal-json", () -> upserts(flinks, UnaryOperator.identity())),
                        Side.of(
                                "Flink's canal-json and a shuffle",
                                () -> upserts(flinks, shuffle(new RowDataSerializer(flinks.rowType()))))),
                row -> contents((RowData) requireNonNull(row), flinks.rowType()));
    }

    private static Contender ours() {
        Contender events = FlinkSuite.reading(new ChangeEventSchema("canal-json"));
        IcebergOperators operators = unchecked(() -> new IcebergOperators(shuffle(IcebergOperators.serializer())));
        return (message, sink) ->
                events.read(message, event -> operators.add((ChangeEvent) requireNonNull(event), sink::accept));
    }

    private static Contender upserts(FormatTable table, UnaryOperator<RowData> shuffle) {
        Contender rows = SqlFormats.reading(table);
        return (message, sink) -> rows.read(message, read -> {
            if (read instanceof RowData row && row.getRowKind() != RowKind.UPDATE_BEFORE) {
                sink.accept(shuffle.apply(row));
            }
        });
    }

    private static <T> UnaryOperator<T> shuffle(TypeSerializer<T> serializer) {
        DataOutputSerializer out = new DataOutputSerializer(1 << 12);
        DataInputDeserializer in = new DataInputDeserializer();
        return value -> unchecked(() -> {
            out.clear();
            serializer.serialize(value, out);
            in.setBuffer(out.getSharedBuffer(), 0, out.length());
            return serializer.deserialize(in);
        });
    }

    /** Of a delete, Iceberg keeps only the key, which is the first column. */
    private static List<String> contents(RowData row, RowType type) {
        return IntStream.range(0, row.getRowKind() == RowKind.DELETE ? 1 : row.getArity())
                .mapToObj(field -> String.valueOf(
                        RowData.createFieldGetter(type.getTypeAt(field), field).getFieldOrNull(row)))
                .toList();
    }
}
