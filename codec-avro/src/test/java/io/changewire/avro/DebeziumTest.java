package io.changewire.avro;

import static io.changewire.avro.Avro.container;
import static io.changewire.avro.Avro.datum;
import static io.changewire.avro.Avro.fields;
import static io.changewire.avro.Avro.framed;
import static io.changewire.avro.Avro.hex;
import static io.changewire.avro.Avro.record;
import static io.changewire.avro.Avro.schema;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Heartbeat;
import io.changewire.RowChange;
import io.changewire.SchemaChange;
import io.changewire.SchemaUnavailableException;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.WireMessage;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Debezium's messages that the captures lack: keys, other topics and PostgreSQL. */
class DebeziumTest {
    private static final Schema SOURCE =
            schema("{'type':'record','name':'Source','fields':[{'name':'connector','type':'string'},"
                    + "{'name':'ts_ms','type':'long'},{'name':'db','type':'string'},{'name':'schema','type':'string'},"
                    + "{'name':'table','type':['null','string']},{'name':'lsn','type':['null','long']}]}");
    private static final Schema ROW = schema(fields(
            "{'name':'id','type':'int'}",
            "{'name':'doc','type':['null','string']}",
            "{'name':'tags','type':{'type':'array','items':'string'}}"));
    private static final Schema ENVELOPE =
            schema("{'type':'record','name':'Envelope','fields':[{'name':'op','type':'string'},"
                    + "{'name':'source','type':[" + SOURCE + ",'null']},{'name':'after','type':[" + ROW
                    + ",'null']},{'name':'before','type':['null','Row']}]}");
    private static final Schema KEY =
            schema(fields("{'name':'id','type':'int'}", "{'name':'__dbz__physicalTableIdentifier','type':'string'}"));
    private static final GenericRecord STONE = record(ROW, 1, "granite", List.of());

    private final Map<String, String> schemas = new HashMap<>(Map.of("2", KEY.toString()));
    private final ChangeDecoder decoder = Codecs.decoder(new AvroConfluentProvider(schemas::get), Map.of());

    private static GenericRecord source(String table) {
        return record(SOURCE, "postgresql", 5000L, "mill", "public", table, 7000L);
    }

    private static GenericRecord envelope(String op, GenericRecord before, GenericRecord after) {
        return record(ENVELOPE, op, source("stone"), after, before);
    }

    private WireMessage message(GenericRecord value) {
        schemas.put("1", value.getSchema().toString());
        return WireMessage.of(framed(1, datum(value)));
    }

    private ChangeEvent event(GenericRecord value) {
        return decoder.decode(message(value)).get(0);
    }

    private List<String> keyOf(WireMessage message) {
        return ((RowChange) decoder.decode(message).get(0)).keyColumns();
    }

    @Test
    void aPostgresUpdateNeedsNoBeforeImage() {
        RowChange change = (RowChange) event(envelope("u", null, STONE));

        assertThat(change.table()).isEqualTo(new TableId("mill", "public", "stone"));
        assertThat(change.before()).isNull();
        assertThat(change.source().time()).contains(Instant.ofEpochSecond(5));
        assertThat(change.source().position().orElseThrow().offset()).isEqualTo(7000);
        assertThat(change.source().extras()).containsOnly(entry("connector", "postgresql"), entry("lsn", "7000"));
    }

    @Test
    void aValueThatWasNotLoggedIsAbsent() {
        String placeholder = "__debezium_unavailable_value";

        RowChange change = (RowChange) event(envelope("u", null, record(ROW, 1, placeholder, List.of(placeholder))));

        assertThat(change.row().toMap()).containsOnlyKeys("id");
        assertThat(((RowChange) event(envelope("u", null, record(ROW, 1, "_".repeat(28), List.of("_".repeat(28))))))
                        .row()
                        .toMap())
                .hasSize(3);
    }

    @Test
    void shardsThatShareASchemaKeepTheirOwnNamesAndCanBeFiltered() {
        ChangeDecoder filtered =
                Codecs.decoder(new AvroConfluentProvider(schemas::get), Map.of("exclude-tables", "mill\\.b"));

        assertThat(Stream.of("a", "b", "c", "a")
                        .flatMap(table ->
                                filtered.decode(message(record(ENVELOPE, "c", source(table), STONE, null))).stream()))
                .extracting(event -> ((RowChange) event).table().name())
                .containsExactly("a", "c", "a");
    }

    @Test
    void aDeleteWithoutABeforeImageHasEveryColumnAbsent() {
        assertThat(((RowChange) event(envelope("d", null, null))).row().toMap()).isEmpty();
    }

    @Test
    void imagesThatContradictTheOpAreRefused() {
        assertThatThrownBy(() -> event(envelope("c", STONE, null))).hasMessageContaining("do not suit its op");
        assertThatThrownBy(() -> event(envelope("x", null, STONE))).hasMessageContaining("op is none of");
    }

    @Test
    void theKeyColumnsComeFromTheKeyInAvroOrJson() {
        WireMessage insert = message(envelope("c", null, STONE));
        byte[] key = datum(record(KEY, 1, "shard"));

        assertThat(keyOf(insert.withKey(framed(2, key)))).containsExactly("id");
        assertThat(keyOf(insert)).isEmpty();
        assertThat(keyOf(insert.withKey(key).withHeader("__key_schema_id", framed(2, new byte[0]))))
                .containsExactly("id");
        assertThat(keyOf(insert.withKey("{\"id\":1}".getBytes(UTF_8)))).containsExactly("id");
        assertThat(keyOf(insert.withKey("{\"schema\":{},\"payload\":{\"id\":1}}".getBytes(UTF_8))))
                .containsExactly("id");
        assertThat(keyOf(insert.withKey("Struct{id=1}".getBytes(UTF_8)))).isEmpty();
        assertThatThrownBy(() -> keyOf(insert.withKey(framed(3, key))))
                .isInstanceOf(SchemaUnavailableException.class)
                .hasMessageContainingAll("id 3", "message's key");
    }

    @Test
    void theRoutersFieldIsNoPartOfTheKeyUnderAnyName() {
        Schema routed = schema(fields("{'name':'id','type':'int'}", "{'name':'origin','type':'string'}"));
        schemas.put("5", routed.toString());
        WireMessage insert = message(envelope("c", null, STONE));

        assertThat(keyOf(insert.withKey(framed(5, datum(record(routed, 1, "part_3"))))))
                .containsExactly("id");
        assertThat(keyOf(insert.withKey("{\"id\":1,\"origin\":\"part_3\"}".getBytes(UTF_8))))
                .containsExactly("id");
        assertThat(keyOf(insert.withKey("{\"id\":1,\"doc\":\"a\"}".getBytes(UTF_8))))
                .containsExactly("id", "doc");
    }

    @Test
    void aKeyWhoseSchemaIsNotThereYetGivesNoRowWithoutAKey() {
        WireMessage plain = message(STONE).withKey(framed(6, hex("02")));

        assertThatThrownBy(() -> keyOf(plain))
                .isInstanceOf(SchemaUnavailableException.class)
                .hasMessageContainingAll("id 6", "table-keys");
        assertThat(Codecs.decoder(new AvroConfluentProvider(schemas::get), Map.of("table-keys", "Row(id)"))
                        .decode(plain))
                .singleElement()
                .satisfies(row -> assertThat(((RowChange) row).keyColumns()).containsExactly("id"));
    }

    @Test
    void whatTheRegistrySaysOfALongThatLooksLikeAnIdDoesNotMatter() throws IOException {
        try (FakeRegistry registry = new FakeRegistry()) {
            registry.paths.put(
                    "/schemas/ids/1",
                    FakeRegistry.answer(200, Map.of("schemaType", "PROTOBUF", "schema", "message P {}")));
            registry.paths.put("/schemas/ids/2", FakeRegistry.answer(403, Map.of("error_code", 40301)));
            registry.paths.put("/schemas/ids/7", FakeRegistry.answer(200, Map.of("schema", ROW.toString())));
            ChangeDecoder remote = Codecs.decoder("avro-confluent", Map.of("registry.url", registry.url()));

            for (long key : List.of(5L, 20_000_000L, 40_000_000L)) {
                WireMessage message = WireMessage.of(framed(7, datum(STONE)))
                        .withKey(ByteBuffer.allocate(8).putLong(key).array());
                assertThat(Avro.onlyRow(remote.decode(message)).get("doc")).isEqualTo("granite");
            }
        }
    }

    @Test
    void anApplicationsKeyCountsOnlyIfItIsARecordOfTheRowsColumns() {
        WireMessage plain = message(STONE);
        schemas.put("4", fields("{'name':'tenant','type':'int'}"));

        assertThat(keyOf(plain.withKey(framed(2, datum(record(KEY, 1, "")))))).containsExactly("id");
        assertThat(keyOf(plain.withKey(framed(4, hex("02"))))).isEmpty();
        for (long number : List.of(42L, 1L << 24, 9L << 24, 1L << 40)) {
            assertThat(keyOf(
                            plain.withKey(ByteBuffer.allocate(8).putLong(number).array())))
                    .isEmpty();
        }
    }

    @Test
    void transactionMarks() {
        Schema mark = schema(fields(
                "{'name':'status','type':'string'}",
                "{'name':'id','type':'string'}",
                "{'name':'event_count','type':['null','long']}",
                "{'name':'data_collections','type':'null'}",
                "{'name':'ts_ms','type':'long'}"));

        TransactionMark begin = (TransactionMark) event(record(mark, "BEGIN", "0-62-4", null, null, 3000L));
        TransactionMark end = (TransactionMark) event(record(mark, "END", "0-62-4", 2L, null, 4000L));

        assertThat(List.of(begin, end))
                .extracting(
                        TransactionMark::type,
                        TransactionMark::id,
                        it -> it.source().time().orElseThrow().getEpochSecond())
                .containsExactly(
                        tuple(TransactionMark.Type.BEGIN, "0-62-4", 3L),
                        tuple(TransactionMark.Type.COMMIT, "0-62-4", 4L));
        assertThat(end.source().extras()).containsOnly(entry("event_count", "2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE DATABASE `mill`                  |              |        |        | OTHER        | ''
            CREATE TABLE thing (id INT)             | thing        | CREATE | thing  | CREATE       | thing
            ALTER TABLE thing RENAME COLUMN a TO b  | thing        | ALTER  | thing  | ALTER        | thing
            ALTER TABLE thing RENAME TO widget      | widget       | ALTER  | widget | RENAME       | widget
            RENAME TABLE thing TO widget            | widget       | ALTER  | widget | RENAME       | widget
            CREATE UNIQUE INDEX i ON thing (colour) | ''           |        |        | CREATE_INDEX | ''
            DROP INDEX i ON thing                   | ''           |        |        | DROP_INDEX   | ''
            DROP TABLE `mill`.`spare`               | widget,spare | DROP   | spare  | DROP         | spare
                                                    | thing        | ALTER  | thing  | ALTER        | thing
            """)
    void schemaChanges(
            String ddl, String listed, String changeType, String changed, SchemaChange.Type type, String table) {
        Schema change = schema(
                "{'type':'record','name':'Change','fields':[{'name':'type','type':'string'},{'name':'id','type':'string'}]}");
        Schema value = schema(fields(
                "{'name':'source','type':" + SOURCE + "}",
                "{'name':'databaseName','type':['null','string']}",
                "{'name':'ddl','type':['null','string']}",
                "{'name':'tableChanges','type':{'type':'array','items':" + change + "}}"));
        List<GenericRecord> changes =
                changeType == null ? List.of() : List.of(record(change, changeType, "\"mill\".\"" + changed + "\""));

        SchemaChange event = (SchemaChange) event(record(value, source(listed), "mill", ddl, changes));

        assertThat(event.type()).isEqualTo(type);
        assertThat(event.table()).isEqualTo(new TableId("mill", "public", table));
        assertThat(event.sql()).isEqualTo(ddl == null ? "" : ddl);
    }

    @Test
    void tableChangesAreKeptAsADefinition() {
        Schema column = schema(
                "{'type':'record','name':'Column','fields':[{'name':'name','type':'string'},"
                        + "{'name':'typeName','type':'string'},{'name':'length','type':'int'},{'name':'optional','type':'boolean'}]}");
        Schema table =
                schema("{'type':'record','name':'Table','fields':[{'name':'columns','type':{'type':'array','items':"
                        + column + "}}]}");
        Schema change = schema(
                "{'type':'record','name':'Change','fields':[{'name':'type','type':'string'},{'name':'table','type':"
                        + table + "}]}");
        Schema value = schema(fields(
                "{'name':'source','type':" + SOURCE + "}",
                "{'name':'databaseName','type':['null','string']}",
                "{'name':'ddl','type':['null','string']}",
                "{'name':'tableChanges','type':{'type':'array','items':" + change + "}}"));
        GenericRecord created =
                record(change, "CREATE", record(table, List.of(record(column, "n", "INT UNSIGNED", 10, false))));

        assertThat(event(record(value, source("thing"), "mill", null, List.of(created)))
                        .source()
                        .extras())
                .containsEntry("table-definition", "`n` INT(10) UNSIGNED NOT NULL");
    }

    @Test
    void aHeartbeat() {
        Schema beat = schema(
                "{'type':'record','name':'io.debezium.connector.common.Heartbeat','fields':[{'name':'ts_ms','type':'long'}]}");

        assertThat(event(record(beat, 9000L)))
                .isEqualTo(
                        new Heartbeat(Source.builder().captureTimeMillis(9000).build()));
    }

    @Test
    void aLogicalMessageIsAHeartbeatThatKeepsItsContent() {
        Schema body = schema(
                "{'type':'record','name':'Message','fields':[{'name':'prefix','type':'string'},{'name':'content','type':'bytes'}]}");
        Schema value = schema(fields(
                "{'name':'op','type':'string'}",
                "{'name':'source','type':" + SOURCE + "}",
                "{'name':'message','type':" + body + "}"));

        ChangeEvent event = event(record(value, "m", source(""), record(body, "outbox", hex("CAFE"))));

        assertThat(event).isInstanceOf(Heartbeat.class);
        assertThat(event.source().extras())
                .contains(entry("message.prefix", "outbox"), entry("message.content", "CAFE"));
    }

    @Test
    void anEnvelopeWithoutASourceAsFlinkWritesIt() {
        Schema other = schema(ROW.toString().replace("Row", "After"));
        Schema flink = schema("{'type':'record','name':'record','fields':[{'name':'before','type':['null'," + ROW
                + "]},{'name':'after','type':['null'," + other + "]},{'name':'op','type':'string'}]}");

        RowChange change = (RowChange) event(record(flink, STONE, record(other, 1, "slate", List.of()), "u"));

        assertThat(change.changedColumns()).containsExactly("doc");
    }

    @Test
    void envelopesReadFromAContainerToo() {
        byte[] file = container(
                ENVELOPE,
                "deflate",
                9,
                List.of(envelope("c", null, STONE), envelope("t", null, null), envelope("d", STONE, null)));

        assertThat(Codecs.decoder("avro").decode(file))
                .containsExactly(
                        event(envelope("c", null, STONE)),
                        event(envelope("t", null, null)),
                        event(envelope("d", STONE, null)));
    }

    @Test
    void aDecoderThatRemembersNothingReadsTheSame() {
        Path capture = TestData.capture("ddl", "debezium-avro.frames");
        String directory = capture.resolveSibling("debezium-avro-schemas").toString();
        ChangeDecoder forgetful = Codecs.decoder("auto", Map.of("schema-dir", directory, "cache-bytes", "0"));

        assertThat(TestData.decodeAll(forgetful, TestData.messages(capture)))
                .isEqualTo(TestData.decodeAll(CorpusTest.decoderOf(capture, "true"), TestData.messages(capture)));
    }
}
