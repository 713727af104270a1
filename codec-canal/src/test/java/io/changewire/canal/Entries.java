package io.changewire.canal;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalEntry.Column;
import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.CanalEntry.EntryType;
import com.alibaba.otter.canal.protocol.CanalEntry.EventType;
import com.alibaba.otter.canal.protocol.CanalEntry.Header;
import com.alibaba.otter.canal.protocol.CanalEntry.RowData;
import com.alibaba.otter.canal.protocol.CanalPacket;
import com.google.protobuf.ByteString;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.RowImage;
import io.changewire.testing.TestData;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Messages built with Canal's own classes. */
final class Entries {
    static final String FORMAT = "canal-protobuf";

    private Entries() {}

    static Header.Builder header(String table) {
        return Header.newBuilder()
                .setVersion(1)
                .setLogfileName("binlog.000007")
                .setLogfileOffset(600)
                .setServerId(11)
                .setExecuteTime(1_710_000_000_000L)
                .setSchemaName("shop")
                .setTableName(table);
    }

    /** A column as Canal writes it; column 0 is the key. */
    static Column column(int index, String name, String mysqlType, String value) {
        Column.Builder column = Column.newBuilder()
                .setIndex(index)
                .setSqlType(Types.VARCHAR)
                .setName(name)
                .setIsKey(index == 0)
                .setUpdated(false)
                .setIsNull(value == null)
                .setMysqlType(mysqlType);
        return (value == null ? column : column.setValue(value)).build();
    }

    static RowData after(Column... columns) {
        return RowData.newBuilder().addAllAfterColumns(List.of(columns)).build();
    }

    static Entry insert(String table, Column... columns) {
        return rows(header(table), EventType.INSERT, after(columns));
    }

    static Entry rows(Header.Builder header, EventType type, RowData... rows) {
        return entry(
                header,
                EntryType.ROWDATA,
                CanalEntry.RowChange.newBuilder()
                        .setEventType(type)
                        .addAllRowDatas(List.of(rows))
                        .build()
                        .toByteString());
    }

    static Entry sql(Header.Builder header, EventType type, boolean isDdl, String sql) {
        return entry(
                header,
                EntryType.ROWDATA,
                CanalEntry.RowChange.newBuilder()
                        .setEventType(type)
                        .setIsDdl(isDdl)
                        .setSql(sql)
                        .build()
                        .toByteString());
    }

    static Entry entry(Header.Builder header, EntryType type, ByteString store) {
        return Entry.newBuilder()
                .setHeader(header)
                .setEntryType(type)
                .setStoreValue(store)
                .build();
    }

    static CanalPacket.Packet.Builder packetOf(List<ByteString> entries) {
        return CanalPacket.Packet.newBuilder()
                .setType(CanalPacket.PacketType.MESSAGES)
                .setBody(CanalPacket.Messages.newBuilder()
                        .setBatchId(3)
                        .addAllMessages(entries)
                        .build()
                        .toByteString());
    }

    static byte[] packet(Entry... entries) {
        return packetOf(Stream.of(entries).map(Entry::toByteString).toList())
                .build()
                .toByteArray();
    }

    static List<ChangeEvent> decode(Entry... entries) {
        return Codecs.decoder(FORMAT).decode(packet(entries));
    }

    /** A row whose one column, {@code c}, has this type and this text on the wire. */
    static RowImage cell(String mysqlType, String text, Map<String, String> options) {
        byte[] message = packet(insert("t", column(0, "c", mysqlType, text)));
        return TestData.rows(Codecs.decoder(FORMAT, options).decode(message))
                .get(0)
                .row();
    }

    static RowImage cell(String mysqlType, String text) {
        return cell(mysqlType, text, Map.of());
    }
}
