package io.changewire.benchmarks;

import com.alibaba.otter.canal.client.CanalMessageDeserializer;
import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.CanalEntry.RowData;
import com.alibaba.otter.canal.protocol.CanalPacket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Types;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The {@code perf-orders} capture, rewritten with Canal's classes into streams that the captures lack. Seeded. */
final class Variants {
    private static final int SHOP_ID = 3;

    private Variants() {}

    static List<byte[]> bareEntries() {
        return packets().flatMap(List::stream).map(Entry::toByteArray).toList();
    }

    /** An INT UNSIGNED column whose values lie on both sides of 2^31, where Canal changes its {@code sqlType}. */
    static List<byte[]> flippingSqlType() {
        Random random = new Random(1);
        return rewriteColumns(column -> {
            if (column.getIndex() == SHOP_ID) {
                long value = Integer.toUnsignedLong(random.nextInt());
                column.setMysqlType("int(10) unsigned")
                        .setSqlType(value > Integer.MAX_VALUE ? Types.BIGINT : Types.INTEGER)
                        .setValue(Long.toString(value));
            }
        });
    }

    /** Before-images of the key alone, and after-images of what changed and of a random quarter of the rest. */
    static List<byte[]> minimalImages() {
        Random random = new Random(2);
        return rewriteRows(row -> {
            List<CanalEntry.Column> key = row.getBeforeColumnsList().stream()
                    .filter(CanalEntry.Column::getIsKey)
                    .toList();
            List<CanalEntry.Column> assigned = row.getAfterColumnsList().stream()
                    .filter(column -> column.getUpdated() || (!column.getIsKey() && random.nextInt(4) == 0))
                    .toList();
            row.clearBeforeColumns()
                    .addAllBeforeColumns(key)
                    .clearAfterColumns()
                    .addAllAfterColumns(assigned);
        });
    }

    static List<byte[]> thousandDatabases() {
        Random random = new Random(3);
        return rewriteEntries(entry -> {
            if (entry.getEntryType() == CanalEntry.EntryType.ROWDATA) {
                entry.getHeaderBuilder().setSchemaName("shard_" + random.nextInt(1000));
            }
        });
    }

    /** Shards that differ in their tables' names. Each entry goes to another one. */
    static List<byte[]> shardedTables() {
        AtomicInteger count = new AtomicInteger();
        return rewriteEntries(entry -> {
            if (entry.getEntryType() == CanalEntry.EntryType.ROWDATA) {
                entry.getHeaderBuilder().setTableName("orders_" + count.incrementAndGet());
            }
        });
    }

    /** Chinese in every text value and every column name. */
    static List<byte[]> chineseText() {
        return rewriteColumns(column -> {
            column.setName("列" + Catalog.chinese(new Random(column.getIndex()), 3));
            if (column.getSqlType() == Types.VARCHAR && !column.getIsNull()) {
                Random random = new Random(column.getValue().hashCode());
                column.setValue(Catalog.chinese(random, 4 + random.nextInt(28)));
            }
        });
    }

    /** Remarks of up to 2,000 characters, and half of the other values NULL. */
    static List<byte[]> longTextAndNulls() {
        return rewriteColumns(column -> {
            Random random = new Random(column.getValue().hashCode() * 31L + column.getIndex());
            if (column.getName().equals("remark")) {
                column.setMysqlType("text").setIsNull(false).setValue("lorem ipsum ".repeat(random.nextInt(167)));
            } else if (!column.getIsKey() && random.nextInt(100) < 50) {
                column.setIsNull(true).clearValue();
            }
        });
    }

    /** Headers as Canal writes them for MySQL with {@code gtidon}. */
    static List<byte[]> withGtids() {
        String server = "3e11fa47-71ca-11e1-9e33-c80aa9429562:";
        AtomicInteger transaction = new AtomicInteger(1_000_000);
        return rewriteEntries(entry -> {
            int number = entry.getEntryType() == CanalEntry.EntryType.TRANSACTIONEND
                    ? transaction.getAndIncrement()
                    : transaction.get();
            entry.getHeaderBuilder()
                    .setGtid(server + "1-" + number)
                    .addProps(CanalEntry.Pair.newBuilder().setKey("curtGtid").setValue(server + number))
                    .addProps(CanalEntry.Pair.newBuilder().setKey("curtGtidSn").setValue("" + number))
                    .addProps(CanalEntry.Pair.newBuilder().setKey("curtGtidLct").setValue("" + (number - 1)));
        });
    }

    static List<byte[]> rewriteColumns(Consumer<CanalEntry.Column.Builder> edit) {
        return rewriteRows(row -> {
            row.getBeforeColumnsBuilderList().forEach(edit);
            row.getAfterColumnsBuilderList().forEach(edit);
            // An edit can make both sides of a changed column equal, and Canal flags only those that differ.
            for (int i = 0; i < Math.min(row.getBeforeColumnsCount(), row.getAfterColumnsCount()); i++) {
                CanalEntry.Column before = row.getBeforeColumns(i);
                CanalEntry.Column.Builder after = row.getAfterColumnsBuilder(i);
                after.setUpdated(before.getIsNull() != after.getIsNull()
                        || !before.getValue().equals(after.getValue()));
            }
        });
    }

    private static List<byte[]> rewriteRows(Consumer<RowData.Builder> edit) {
        return rewriteEntries(entry -> {
            if (entry.getEntryType() == CanalEntry.EntryType.ROWDATA) {
                try {
                    CanalEntry.RowChange.Builder change =
                            CanalEntry.RowChange.parseFrom(entry.getStoreValue()).toBuilder();
                    change.getRowDatasBuilderList().forEach(edit);
                    entry.setStoreValue(change.build().toByteString());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        });
    }

    private static List<byte[]> rewriteEntries(Consumer<Entry.Builder> edit) {
        return packets()
                .map(entries -> packet(entries.stream()
                        .map(entry -> {
                            Entry.Builder edited = entry.toBuilder();
                            edit.accept(edited);
                            return edited.build();
                        })
                        .toList()))
                .toList();
    }

    static byte[] packet(List<Entry> entries) {
        CanalPacket.Messages.Builder body = CanalPacket.Messages.newBuilder().setBatchId(1);
        entries.forEach(entry -> body.addMessages(entry.toByteString()));
        return CanalPacket.Packet.newBuilder()
                .setType(CanalPacket.PacketType.MESSAGES)
                .setBody(body.build().toByteString())
                .build()
                .toByteArray();
    }

    static Stream<List<Entry>> packets() {
        return Suites.messages("perf-orders", ProtobufSuite.CAPTURE).stream()
                .map(packet -> CanalMessageDeserializer.deserializer(packet).getEntries());
    }
}
