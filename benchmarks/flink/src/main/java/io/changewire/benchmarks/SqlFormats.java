package io.changewire.benchmarks;

import static io.changewire.benchmarks.FlinkSuite.unchecked;
import static java.util.function.UnaryOperator.identity;

import io.changewire.benchmarks.Comparison.Side;
import io.changewire.testing.flink.FormatTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

/** Bytes to {@code RowData} in each format, beside what a user of Flink SQL has for that format today. */
final class SqlFormats {
    private SqlFormats() {}

    static List<Comparison> of(FlinkTable table) {
        List<Comparison> all = new ArrayList<>(List.of(
                besideFlinks("canal-json", table, table::canalJson),
                besideFlinks("maxwell-json", table, table::maxwellJson),
                besideFlinks("ogg-json", table, table::oggJson),
                debeziumJson("debezium-json with schema", table, "true"),
                debeziumJson("debezium-json without", table, "false"),
                compare(
                        "canal-protobuf",
                        table,
                        table::canalProtobuf,
                        () -> ours("canal-protobuf", table.columns()),
                        new Side("Canal's client", () -> SqlPeers.canalClient(table), true)),
                avro(table)));
        if (table.isCaptured()) {
            all.add(debeziumAvro(table));
            all.add(binaryRows(table));
            all.add(compare(
                    "dms-json",
                    table,
                    table::dmsJson,
                    () -> ours("dms-json", table.columns()).with("full-row-tables", ".*"),
                    Side.of("Flink's json", () -> SqlPeers.dmsJson(table))));
        }
        return all;
    }

    /** The peer leaves a column out by not declaring it, and hashes another as a UDF would. */
    static Comparison hiding() {
        FlinkTable table = new FlinkTable("perf-orders");
        String columns = table.columns().replace("`address` STRING, ", "");
        return compare(
                "Hidden columns of canal-json",
                table,
                table::canalJson,
                () -> ours("canal-json", columns)
                        .with("exclude-columns", "address")
                        .with("hash-columns", "order_no")
                        .with("secret.hash-key", HidingSuite.KEY),
                Side.of(
                        "Flink's canal-json and a hash",
                        () -> SqlPeers.hashing(new FormatTable("canal-json", columns), "order_no")));
    }

    private static Comparison besideFlinks(String format, FlinkTable table, Supplier<List<byte[]>> messages) {
        return compare(
                format,
                table,
                messages,
                () -> ours(format, table.columns()),
                Side.of("Flink's " + format, () -> reading(new FormatTable(format, table.columns()))));
    }

    private static Comparison debeziumJson(String title, FlinkTable table, String schemaInclude) {
        Supplier<FormatTable> ours = () -> {
            FormatTable typed = ours("debezium-json", table.debeziumColumns());
            String types = table.debeziumTypes().entrySet().stream()
                    .map(column -> column.getKey() + " " + column.getValue())
                    .collect(Collectors.joining(", "));
            return schemaInclude.equals("true") ? typed : typed.with("column-types", types);
        };
        return compare(
                title,
                table,
                () -> table.debeziumJson(schemaInclude),
                ours,
                Side.of("Flink's debezium-json", () -> SqlPeers.debeziumJson(table, schemaInclude)));
    }

    /** Bare datums, as Flink's own format writes them. */
    private static Comparison avro(FlinkTable table) {
        Supplier<FormatTable> flinks = () -> new FormatTable("avro", table.columns());
        return compare(
                "avro",
                table,
                () -> unchecked(() ->
                        flinks.get().write(ours("canal-json", table.columns()).read(table.canalJson()))),
                () -> ours("avro", table.columns())
                        .with(
                                "schema",
                                AvroSchemaConverter.convertToSchema(flinks.get().rowType())
                                        .toString()),
                Side.of("Flink's avro", () -> reading(flinks.get())));
    }

    private static Comparison debeziumAvro(FlinkTable table) {
        return compare(
                "avro-confluent",
                table,
                () -> table.captured(AvroWorkloads.CAPTURE),
                () -> ours("avro-confluent", table.debeziumColumns()).with("schema-dir", table.schemaDirectory()),
                Side.of("Flink's registry reader", () -> SqlPeers.debeziumAvro(table)));
    }

    /** Flink's format leaves text as strings until a row is shuffled or stored, and ours starts with UTF-8. */
    private static Comparison binaryRows(FlinkTable table) {
        return new Comparison(
                "canal-json to BinaryRowData",
                Map.of(table.name(), table::canalJson),
                List.of(
                        Side.of("Changewire", () -> binary(ours("canal-json", table.columns()))),
                        Side.of("Flink's canal-json", () -> binary(new FormatTable("canal-json", table.columns())))),
                identity());
    }

    private static Contender binary(FormatTable table) {
        Contender rows = reading(table);
        RowDataSerializer serializer = new RowDataSerializer(table.rowType());
        return (message, sink) -> rows.read(
                message,
                row -> sink.accept(serializer.toBinaryRow((RowData) row).copy()));
    }

    private static Comparison compare(
            String title, FlinkTable table, Supplier<List<byte[]>> messages, Supplier<FormatTable> ours, Side peer) {
        return new Comparison(
                title + " to RowData",
                Map.of(table.name(), messages),
                List.of(Side.of("Changewire", () -> reading(ours.get())), peer),
                identity());
    }

    private static FormatTable ours(String format, String columns) {
        return new FormatTable("changewire", columns).with("format", format);
    }

    static Contender reading(FormatTable table) {
        return FlinkSuite.reading(unchecked(table::reader));
    }
}
