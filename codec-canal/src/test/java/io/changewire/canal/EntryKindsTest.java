package io.changewire.canal;

import static io.changewire.canal.Entries.FORMAT;
import static io.changewire.canal.Entries.after;
import static io.changewire.canal.Entries.column;
import static io.changewire.canal.Entries.decode;
import static io.changewire.canal.Entries.entry;
import static io.changewire.canal.Entries.header;
import static io.changewire.canal.Entries.insert;
import static io.changewire.canal.Entries.rows;
import static io.changewire.canal.Entries.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.CanalEntry.EntryType;
import com.alibaba.otter.canal.protocol.CanalEntry.EventType;
import com.alibaba.otter.canal.protocol.CanalEntry.Pair;
import com.alibaba.otter.canal.protocol.CanalPacket;
import com.alibaba.otter.canal.protocol.Message;
import com.google.protobuf.ByteString;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.Operation;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowKey;
import io.changewire.SchemaChange;
import io.changewire.Source;
import io.changewire.Statement;
import io.changewire.TableId;
import io.changewire.TransactionMark;
import io.changewire.Truncate;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntryKindsTest {
    private static final TableId ORDERS = TableId.of("shop", "orders");
    private static final Source SOURCE = Source.builder()
            .timeMillis(1_710_000_000_000L)
            .position("binlog.000007", 600)
            .serverId(11)
            .build();

    @Test
    void aTransactionCanSpanPackets() {
        List<ChangeEvent> events =
                TestData.decodeAll(Codecs.decoder(FORMAT), TestData.caseMessages("proto-transaction.frames"));
        List<RowChange> rows = TestData.rows(events);

        assertThat(events)
                .extracting(event -> event.source().position().orElseThrow().offset())
                .containsExactly(500L, 600L, 600L, 700L, 800L, 900L, 1000L);
        assertThat(((TransactionMark) events.get(0)).type()).isEqualTo(TransactionMark.Type.BEGIN);
        assertThat(events.get(0).source().extras()).containsEntry("threadId", "31");
        assertThat(rows)
                .extracting(
                        RowChange::operation,
                        change -> String.valueOf(change.before()),
                        change -> String.valueOf(change.after()))
                .containsExactly(
                        tuple(Operation.INSERT, "null", "{id=1, note=, tag=FF00}"),
                        tuple(Operation.INSERT, "null", "{id=2, note=NULL, tag=NULL}"),
                        tuple(Operation.UPDATE, "{id=1, note=, tag=FF00}", "{id=1, note=NULL, tag=FF00}"),
                        tuple(Operation.DELETE, "{id=2, note=NULL, tag=NULL}", "null"));
        assertThat(rows.get(2).changedColumns()).containsExactly("note");
        assertThat(events.get(5))
                .isEqualTo(new TransactionMark(
                        TransactionMark.Type.COMMIT, "5150", events.get(5).source()));
        assertThat(((SchemaChange) events.get(6)).type()).isEqualTo(SchemaChange.Type.ALTER);
    }

    @Test
    void aMinimalUpdateTakesItsKeyFromTheBeforeImage() {
        List<RowChange> rows = TestData.rows(
                TestData.decodeAll(Codecs.decoder(FORMAT), TestData.caseMessages("proto-minimal-image.frames")));
        RowChange update = rows.get(0);

        assertThat(update.before()).hasToString("{id=3}");
        assertThat(update.after()).hasToString("{note=NULL}");
        assertThat(update.after().isPresent("id")).isFalse();
        assertThat(update.key()).isEqualTo(RowKey.of(Map.of("id", 3)));
        assertThat(update.splitKeyChange()).containsExactly(update);
        assertThat(rows.get(1).before()).hasToString("{id=4}");
    }

    @ParameterizedTest
    @CsvSource({
        "CREATE,CREATE",
        "ALTER,ALTER",
        "ERASE,DROP",
        "RENAME,RENAME",
        "CINDEX,CREATE_INDEX",
        "DINDEX,DROP_INDEX",
        "QUERY,OTHER"
    })
    void ddlBecomesASchemaChange(EventType wire, SchemaChange.Type type) {
        assertThat(decode(sql(header("orders"), wire, true, "the ddl")))
                .containsExactly(new SchemaChange(type, ORDERS, "the ddl", SOURCE));
    }

    @Test
    void truncateIsAnEventOfItsOwn() {
        assertThat(decode(sql(header("orders"), EventType.TRUNCATE, true, "TRUNCATE orders")))
                .containsExactly(new Truncate(ORDERS, "TRUNCATE orders", SOURCE));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void createDatabaseIsDdlInEveryVersionAndLosesItsBackticks(boolean isDdl) {
        assertThat(decode(sql(header("").setSchemaName("`shop`"), EventType.QUERY, isDdl, "CREATE DATABASE `shop`")))
                .containsExactly(new SchemaChange(
                        SchemaChange.Type.OTHER, TableId.of("shop", ""), "CREATE DATABASE `shop`", SOURCE));
    }

    @ParameterizedTest
    @CsvSource({
        "QUERY, false, UPDATE orders SET n = 0, false",
        "UPDATE, false, UPDATE orders SET n = 0, true",
        "DELETE, true, DELETE FROM orders, true",
        "QUERY, true, /* job 7 */ replace into orders values (1), true",
        "QUERY, true, LOAD DATA INFILE 'f' INTO TABLE orders, true",
        "QUERY, true, SAVEPOINT a, false"
    })
    void aStatementSaysWhetherItsRowsAreMissing(EventType type, boolean isDdl, String sql, boolean rowsMissing) {
        assertThat(decode(sql(header("orders"), type, isDdl, sql)))
                .containsExactly(new Statement(ORDERS, sql, rowsMissing, SOURCE));
    }

    @Test
    void heartbeatsAndLoneGtidsAreHeartbeats() {
        Entry heartbeat = Entry.newBuilder()
                .setHeader(header(""))
                .setEntryType(EntryType.HEARTBEAT)
                .build();
        Entry gtid =
                entry(header(""), EntryType.GTIDLOG, pair("gtid", "0-11-42").toByteString());

        List<ChangeEvent> events = decode(heartbeat, gtid);

        assertThat(events).extracting(ChangeEvent::kind).containsOnly(ChangeEvent.Kind.HEARTBEAT);
        assertThat(events.get(0).source()).isEqualTo(SOURCE);
        assertThat(events.get(1).source().gtid()).contains("0-11-42");
    }

    @Test
    void anXaTransactionIsNotCommittedAtItsEnd() {
        List<Pair> props = List.of(pair("XA_TYPE", "XA END"), pair("XA_XID", "X'61'"));
        Entry end = entry(
                header(""),
                EntryType.TRANSACTIONEND,
                CanalEntry.TransactionEnd.newBuilder()
                        .setTransactionId("0")
                        .addAllProps(props)
                        .build()
                        .toByteString());
        Entry rollback = entry(
                header(""),
                EntryType.ROWDATA,
                CanalEntry.RowChange.newBuilder()
                        .setEventType(EventType.XAROLLBACK)
                        .addProps(props.get(1))
                        .build()
                        .toByteString());

        assertThat(decode(end, rollback))
                .map(TransactionMark.class::cast)
                .extracting(TransactionMark::type, TransactionMark::id)
                .containsExactly(
                        tuple(TransactionMark.Type.PREPARE, "X'61'"), tuple(TransactionMark.Type.ROLLBACK, "X'61'"));
    }

    @Test
    void gtidAndPropsReachTheSource() {
        CanalEntry.Header.Builder header = header("orders")
                .setGtid("uuid:1-9")
                .addProps(pair("rowsCount", "1"))
                .addProps(pair("curtGtid", "uuid:9"));

        Source source = decode(rows(header, EventType.INSERT, after(column(0, "id", "int", "1"))))
                .get(0)
                .source();

        assertThat(source.gtid()).contains("uuid:1-9");
        assertThat(source.extras()).isEqualTo(Map.of("curtGtid", "uuid:9"));
    }

    @Test
    void entriesSplitByPartitionHashKeepCountingRows() {
        Entry next = rows(header("orders").setLogfileOffset(900), EventType.INSERT, after(column(0, "id", "int", "9")));

        List<RowChange> rows = TestData.rows(decode(
                insert("orders", column(0, "id", "int", "1")),
                insert("orders", column(0, "id", "int", "3")),
                insert("orders", column(0, "id", "int", "5")),
                next));

        assertThat(rows).extracting(RowChange::rowIndex).containsExactly(0, 1, 2, 0);
        assertThat(rows.subList(0, 3)).extracting(RowChange::source).containsOnly(SOURCE);
    }

    @Test
    void theNonRawBranchCanSendAPacketWithoutEntries() {
        byte[] empty = CanalPacket.Packet.newBuilder()
                .setVersion(1)
                .setType(CanalPacket.PacketType.MESSAGES)
                .build()
                .toByteArray();

        assertThat(Codecs.decoder(FORMAT).decode(empty)).isEmpty();
    }

    @Test
    void columnsWithoutMetadataAreNumberedAndUntyped() {
        CanalEntry.Column bare =
                CanalEntry.Column.newBuilder().setIndex(1).setValue("007").build();

        RowImage row = TestData.rows(decode(insert("orders", bare))).get(0).row();

        assertThat(row.get("@2")).isEqualTo("007");
        assertThat(row.getLong("@2")).isEqualTo(7);
    }

    @Test
    void theTcpClientsMessageGivesTheSameEventsRawOrParsed() throws IOException {
        List<byte[]> captured = TestData.messages(TestData.capture("ddl", "canal-entry.frames"));
        List<Entry> parsed = new ArrayList<>();
        for (byte[] entry : captured) {
            parsed.add(Entry.parseFrom(entry));
        }
        List<ChangeEvent> expected = TestData.decodeAll(Codecs.decoder(FORMAT), captured);
        CanalMessageAdapter adapter = CanalMessageAdapter.create();

        assertThat(adapter.decode(new Message(1, parsed))).isNotEmpty().isEqualTo(expected);
        assertThat(adapter.decode(new Message(
                        1, true, captured.stream().map(ByteString::copyFrom).toList())))
                .isEqualTo(expected);
        assertThat(adapter.decode(new Message(-1))).isEmpty();
    }

    private static Pair pair(String key, String value) {
        return Pair.newBuilder().setKey(key).setValue(value).build();
    }
}
