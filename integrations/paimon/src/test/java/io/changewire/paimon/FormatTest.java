package io.changewire.paimon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.examples.envelope.EnvelopeWriter;
import io.changewire.tables.FoldException;
import io.changewire.testing.Hmac;
import io.changewire.testing.TestData;
import io.changewire.testkit.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.paimon.flink.action.cdc.ComputedColumn;
import org.apache.paimon.flink.action.cdc.ComputedColumnUtils;
import org.apache.paimon.flink.action.cdc.TypeMapping;
import org.apache.paimon.flink.action.cdc.format.DataFormatFactory;
import org.apache.paimon.flink.sink.cdc.CdcRecord;
import org.apache.paimon.flink.sink.cdc.CdcRecordUtils;
import org.apache.paimon.flink.sink.cdc.RichCdcMultiplexRecord;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The format as Paimon calls it, and Paimon's own casts of its records, without a job. */
class FormatTest {
    private final Map<String, String> options = new HashMap<>();
    private List<ComputedColumn> computed = List.of();
    /** The number of the first messages that come through the partition 1. The others come through 0. */
    private int inOtherPartition;

    @SuppressWarnings("deprecation") // Paimon's interface names Flink's deprecated one.
    private List<RichCdcMultiplexRecord> parse(List<byte[]> messages) throws Exception {
        Configuration conf = new Configuration();
        options.forEach((key, value) -> conf.setString("changewire." + key, value));
        var deserializer = DataFormatFactory.createDataFormat("changewire").createKafkaDeserializer(conf);
        var parser =
                DataFormatFactory.createDataFormat("changewire").createParser(TypeMapping.defaultMapping(), computed);
        List<RichCdcMultiplexRecord> records = new ArrayList<>();
        for (byte[] message : messages) {
            int partition = inOtherPartition-- > 0 ? 1 : 0;
            parser.flatMap(
                    deserializer.deserialize(
                            new ConsumerRecord<>("cdc", partition, 0, null, message.length == 0 ? null : message)),
                    new ListCollector<>(records));
        }
        return records;
    }

    private Map<String, List<String>> tables(List<byte[]> messages) throws Exception {
        Map<String, Map<List<String>, String>> tables = new TreeMap<>();
        for (RichCdcMultiplexRecord record : parse(messages)) {
            CdcRecord change = record.toRichCdcRecord().toCdcRecord();
            List<DataField> fields = record.cdcSchema().fields();
            Map<List<String>, String> rows = tables.computeIfAbsent(record.tableName(), name -> new HashMap<>());
            List<String> key = record.cdcSchema().primaryKeys().stream()
                    .map(change.data()::get)
                    .toList();
            if (change.kind() == RowKind.DELETE) {
                rows.remove(key);
            } else {
                rows.put(
                        key,
                        PaimonRows.text(
                                CdcRecordUtils.toGenericRow(change, fields, true)
                                        .orElseThrow(),
                                fields));
            }
        }
        Map<String, List<String>> sorted = new TreeMap<>();
        tables.forEach(
                (name, rows) -> sorted.put(name, rows.values().stream().sorted().toList()));
        return sorted;
    }

    @Test
    void aDeleteThatOvertakesTheDdlOfItsForeignKeyStops() {
        IntFunction<Source> at =
                offset -> Source.builder().position("log.1", offset).build();
        TestTable parent = TestTable.of("shop", "orders", "id int primary key");
        TestTable child = TestTable.of("shop", "line", "id int primary key", "o int");
        String sql = "ALTER TABLE line ADD FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE";
        inOtherPartition = 1;
        // In the database, the delete has taken line 10 with it.
        List<byte[]> messages = Messages.of(
                parent.withSource(at.apply(30)).delete(1),
                child.withSource(at.apply(10)).insert(10, 1),
                child.withSource(at.apply(20)).schemaChange(SchemaChange.Type.ALTER, sql));

        assertThatThrownBy(() -> parse(messages)).hasMessageContaining("a change of shop.orders can cascade");
    }

    private static List<byte[]> capture(String scenario, String name) {
        return TestData.messages(TestData.capture(scenario, name));
    }

    @ParameterizedTest
    @CsvSource({
        "updates, canal-protobuf.frames",
        "updates, canal-json.jsonl",
        "updates, debezium-json.jsonl",
        "updates, debezium-avro.frames",
        "updates, maxwell-json.jsonl",
        "types, canal-protobuf.frames",
        "types, canal-json.jsonl",
        "timezone, debezium-avro.frames",
        "perf-many-tables, canal-protobuf.frames"
    })
    void paimonsCastsOfTheRecordsGiveTheTruth(String scenario, String file) throws Exception {
        options.put("time-zone", "UTC");
        options.put("exclude-tables", "updates.(no_key|unique_only)");
        options.put("table-keys", "item(id), line(order_no, line_no), `Order Book`(ID), moment(id)");
        options.put(
                "schema-dir",
                TestData.capture(scenario, "debezium-avro-schemas").toString());

        assertThat(tables(capture(scenario, file))).isEqualTo(PaimonRows.truth(scenario));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ddl           | the new column color has a value in the old rows
            minimal-image | and writing the row would erase it
            updates       | updates.no_key: the table has no primary key
            """)
    void whatPaimonCannotFollowStops(String scenario, String problem) {
        assertThatThrownBy(() -> parse(capture(scenario, "canal-protobuf.frames")))
                .isInstanceOf(FoldException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void aUsersOwnFormatIsRead() throws Exception {
        options.put("format", "envelope");
        options.put("key-columns", "id");

        assertThat(tables(List.of(EnvelopeWriter.write(
                        TestTable.of("shop", "orders", "id int").insert(7)))))
                .isEqualTo(Map.of("orders", List.of("{id=7}")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c  | int          | decimal(12,2) | from INT to DECIMAL(38, 2)
            c  | decimal(6,2) | decimal(9,4)  | from DECIMAL(38, 2) to DECIMAL(38, 4)
            c  | float        | double        | from FLOAT to DOUBLE
            id | int          | bigint        | from INT to BIGINT
            """)
    void aChangeOfTypeThatPaimonWouldGetWrongStops(String column, String from, String to, String problem) {
        boolean isKey = column.equals("id");
        TestTable old = TestTable.of("shop", "t", "id int primary key", "c " + from);
        TestTable wide = TestTable.of("shop", "t", "id " + (isKey ? to : "int") + " primary key", "c " + to);
        SchemaChange alter = old.schemaChange(SchemaChange.Type.ALTER, "ALTER TABLE t MODIFY " + column + " " + to);

        assertThatThrownBy(() -> parse(Messages.of(old.insert("1", "1"), alter)))
                .hasMessageContaining(problem);
        assertThatThrownBy(() -> parse(Messages.of(old.insert("1", "1"), wide.insert("2", "2"))))
                .hasMessageContaining(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date      | 0000-00-00          | text-columns
            date      | 0000-01-01          | years 1 to 9999
            datetime  | 0000-01-01 00:00:00 | years 1 to 9999
            timestamp | 2024-04-06 14:30:00 | -Duser.timezone=UTC
            """)
    void aValueThatPaimonWouldMisreadStopsAndCanBeKeptAsText(String type, String value, String cure) throws Exception {
        // The tests run on the Chatham Islands' clocks, which went back at 14:00 UTC that day.
        List<byte[]> messages = Messages.of(
                TestTable.of("shop", "t", "id int primary key", "c " + type).insert(1, value));
        assertThatThrownBy(() -> parse(messages)).hasMessageContaining(cure).hasMessageNotContaining(value);

        options.put("text-columns", "t.c");
        assertThat(tables(messages).get("t")).containsExactly("{c=" + value + ", id=1}");
    }

    @Test
    void aColumnNameOnWhichPaimonWouldWaitForEverStops() {
        TestTable table = TestTable.of("shop", "t", "id int primary key", "rowkind int");

        assertThatThrownBy(() -> parse(Messages.of(table.insert(1, 1))))
                .hasMessageContainingAll("rowkind", "exclude-columns");
    }

    @Test
    void tablesOfOneNameStopUnlessQualifiedOrMerged() throws Exception {
        List<byte[]> messages = Messages.of(
                TestTable.of("eu", "t$files", "id int primary key").insert(1),
                TestTable.of("us", "t$files", "id int primary key").insert(2));
        assertThatThrownBy(() -> parse(messages)).hasMessageContainingAll("eu.t$files", "table-names=qualified");

        options.put("table-names", "qualified");
        assertThat(tables(messages)).containsOnlyKeys("eu_t_files", "us_t_files");
        options.put("table-names", "merged");
        assertThat(tables(messages)).isEqualTo(Map.of("t_files", List.of("{id=1}", "{id=2}")));
    }

    @Test
    void mergedShardsWhoseDecimalsWouldBeRoundedStop() {
        options.put("table-names", "merged");
        List<byte[]> messages = Messages.of(
                TestTable.of("eu", "t", "id int primary key", "c decimal(9,2)").insert(1, "1.25"),
                TestTable.of("us", "t", "id int primary key", "c decimal(9,3)").insert(2, "1.125"));

        assertThatThrownBy(() -> parse(messages)).hasMessageContaining("from DECIMAL(38, 2) to DECIMAL(38, 3)");
    }

    @Test
    void anUpdateDeletesTheOldRowFromItsComputedPartition() throws Exception {
        TestTable table = TestTable.of("shop", "t", "id int primary key", "code varchar(9)");
        computed = ComputedColumnUtils.buildComputedColumns(
                List.of("part=substring(code,0,1)"), List.of(new DataField(0, "code", DataTypes.STRING())));

        assertThat(parse(Messages.of(table.update(table.row(1, "ab"), table.row(1, "cd")))))
                .map(record -> record.toRichCdcRecord().toCdcRecord())
                .containsExactly(
                        new CdcRecord(RowKind.DELETE, Map.of("id", "1", "code", "ab", "part", "a")),
                        new CdcRecord(RowKind.INSERT, Map.of("id", "1", "code", "cd", "part", "c")));
    }

    @Test
    void aBadMessageStopsUnlessItIsToBeSkipped() throws Exception {
        options.put("format", "canal-json");
        List<byte[]> messages = List.of("{\"data\":".getBytes(UTF_8));
        assertThatThrownBy(() -> parse(messages)).hasMessageContaining("canal-json");

        options.put("on-error", "skip");
        assertThat(parse(messages)).isEmpty();
    }

    @Test
    void aSecretIsTakenOnlyFromAFile(@TempDir Path folder) throws Exception {
        List<byte[]> messages = Messages.of(
                TestTable.of("shop", "t", "id int primary key", "c text").insert(1, "hello"));
        options.put("hash-columns", "c");
        options.put("hash-key", Hmac.KEY);
        assertThatThrownBy(() -> parse(messages))
                .hasMessageContaining("changewire.secret-file.hash-key")
                .hasMessageNotContaining(Hmac.KEY);

        options.remove("hash-key");
        options.put(
                "secret-file.hash-key",
                Files.writeString(folder.resolve("key"), Hmac.KEY + "\n").toString());
        assertThat(tables(messages).get("t")).containsExactly("{c=" + Hmac.of("hello") + ", id=1}");
    }

    @Test
    void aChildWhoseParentIsLeftOutStops() {
        options.put("exclude-tables", "shop.orders");
        String sql = "ALTER TABLE line ADD FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE";

        assertThatThrownBy(() -> parse(
                        Messages.of(TestTable.of("shop", "line", "o int").schemaChange(SchemaChange.Type.ALTER, sql))))
                .hasMessageContainingAll("no events of the parent shop.orders", "ignore-cascade=true");
    }

    @Test
    void aMisspelledOptionFailsBeforeAnyMessage() {
        options.put("time-zome", "UTC");

        assertThatThrownBy(() -> parse(List.of())).hasMessageContainingAll("time-zome", "time-zone");
    }
}
