package io.changewire.canal;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalEntry.Column;
import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.CanalEntry.EventType;
import com.alibaba.otter.canal.protocol.CanalEntry.Header;
import com.alibaba.otter.canal.protocol.CanalEntry.RowData;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnknownFieldSet;
import io.changewire.BinlogPosition;
import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.Source;
import io.changewire.testing.TestData;
import java.io.IOException;
import java.sql.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Canal's generated classes and the decoder read the same random bytes, and must agree. */
class WireOracleTest {
    private static final int[] LENGTHS = {0, 1, 7, 24, 25, 90, 127, 128, 16_350, 16_384, 70_000};

    private Random random;
    private boolean scrambles;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void randomEntriesReadAsCanalsClassesReadThem(int seed) throws IOException {
        random = new Random(seed);
        ChangeDecoder decoder = Codecs.decoder(Entries.FORMAT);
        for (int i = 0; i < 1000; i++) {
            // Tidy entries teach the shapes that scrambled ones then put to the test.
            scrambles = random.nextBoolean();
            List<ByteString> entries = new ArrayList<>();
            List<String> expected = new ArrayList<>();
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                entries.add(randomEntry());
                expected.addAll(describe(Entry.parseFrom(entries.get(entries.size() - 1))));
            }
            boolean bare = entries.size() == 1 && random.nextBoolean();
            ByteString message = bare
                    ? entries.get(0)
                    : scramble(Entries.packetOf(entries).build().toByteString());

            assertThat(TestData.rows(decoder.decode(message.toByteArray())))
                    .map(WireOracleTest::describe)
                    .containsExactlyElementsOf(expected);
        }
    }

    private ByteString randomEntry() throws IOException {
        int table = random.nextInt(5);
        EventType type =
                List.of(EventType.INSERT, EventType.UPDATE, EventType.DELETE).get(random.nextInt(3));
        CanalEntry.RowChange.Builder change =
                CanalEntry.RowChange.newBuilder().setTableId(random.nextLong() >>> random.nextInt(64));
        if (!omitsDefault()) {
            change.setIsDdl(false);
        }
        if (type != EventType.UPDATE || !omitsDefault()) {
            change.setEventType(type);
        }
        ByteString store = change.build().toByteString();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            ByteString before =
                    type == EventType.INSERT ? ByteString.EMPTY : image(RowData.BEFORECOLUMNS_FIELD_NUMBER, table);
            ByteString after =
                    type == EventType.DELETE ? ByteString.EMPTY : image(RowData.AFTERCOLUMNS_FIELD_NUMBER, table);
            store = store.concat(field(CanalEntry.RowChange.ROWDATAS_FIELD_NUMBER, scramble(before.concat(after))));
        }
        Header.Builder header = Entries.header("表" + table)
                .setLogfileName("binlog.00000" + random.nextInt(2))
                .setLogfileOffset(random.nextLong() >>> (1 + random.nextInt(63)))
                .setServerId(random.nextInt(3) == 0 ? random.nextLong() >>> 32 : 11)
                .setExecuteTime(1 + (random.nextLong() >>> (random.nextInt(4) == 0 ? 2 + random.nextInt(60) : 22)))
                .setEventLength(random.nextInt(300))
                .setServerenCode("UTF-8")
                .setSourceType(CanalEntry.Type.MYSQL)
                .setEventType(type);
        if (random.nextBoolean()) {
            header.addProps(CanalEntry.Pair.newBuilder().setKey("rowsCount").setValue("" + random.nextInt(20)));
        }
        if (random.nextBoolean()) {
            header.setGtid("0-1-" + random.nextInt(200));
        }
        Entry.Builder entry = Entry.newBuilder().setStoreValue(scramble(store));
        if (!omitsDefault()) {
            entry.setEntryType(CanalEntry.EntryType.ROWDATA);
        }
        return scramble(field(Entry.HEADER_FIELD_NUMBER, scramble(header.build().toByteString()))
                .concat(entry.build().toByteString()));
    }

    private ByteString image(int fieldNumber, int table) throws IOException {
        ByteString image = ByteString.EMPTY;
        boolean minimal = random.nextInt(4) == 0;
        // One table is wide enough for indexes of two bytes.
        for (int index = 0; index <= (table == 4 ? 200 : 3 * table); index += table == 4 ? 25 : 1) {
            if (index == 0 || !minimal || random.nextBoolean()) {
                image = image.concat(
                        field(fieldNumber, scramble(randomColumn(index).toByteString())));
            }
        }
        return image;
    }

    private Column randomColumn(int index) {
        String value = random.nextInt(5) == 0 ? null : randomText();
        Column.Builder column =
                Entries.column(index, "c".repeat(index % 40) + index, "varchar(" + index + ")", value).toBuilder()
                        .setSqlType(random.nextInt(20) == 0 ? -random.nextInt(9) : Types.VARCHAR)
                        .setUpdated(random.nextBoolean());
        if (index == 0 && omitsDefault()) {
            column.clearIndex();
        }
        if (!column.getIsKey() && omitsDefault()) {
            column.clearIsKey();
        }
        if (!column.getUpdated() && omitsDefault()) {
            column.clearUpdated();
        }
        if (!column.getIsNull() && omitsDefault()) {
            column.clearIsNull();
        }
        if (column.getValue().isEmpty() && omitsDefault()) {
            column.clearValue();
        }
        if (column.getIsNull() && omitsDefault()) {
            column.setValue("ignored");
        }
        return column.build();
    }

    private String randomText() {
        int length = LENGTHS[random.nextInt(random.nextInt(60) == 0 ? LENGTHS.length : 8)];
        // The first four are the bytes of the tags and flags around a value.
        String unit = List.of("(", "0", "B", "\u0001", "x", "梨", "\uD83C\uDF50").get(random.nextInt(7));
        return unit.repeat(length);
    }

    private boolean omitsDefault() {
        return scrambles && random.nextInt(4) == 0;
    }

    /** The message with its fields in another order and with unknown ones. Fields of one number keep their order. */
    private ByteString scramble(ByteString message) throws IOException {
        if (!scrambles || random.nextInt(3) > 0) {
            return message;
        }
        Map<Integer, Deque<ByteString>> byTag = new TreeMap<>();
        List<Integer> order = new ArrayList<>();
        ByteString whole = message.concat(unknownFields());
        CodedInputStream in = CodedInputStream.newInstance(whole.toByteArray());
        while (!in.isAtEnd()) {
            int start = in.getTotalBytesRead();
            int tag = in.readTag();
            in.skipField(tag);
            byTag.computeIfAbsent(tag, key -> new ArrayDeque<>()).add(whole.substring(start, in.getTotalBytesRead()));
            order.add(tag);
        }
        Collections.shuffle(order, random);
        return ByteString.copyFrom(
                order.stream().map(tag -> byTag.get(tag).remove()).toList());
    }

    private ByteString unknownFields() {
        UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
        switch (random.nextInt(8)) {
            case 0 -> field.addVarint(random.nextLong());
            case 1 -> field.addFixed32(random.nextInt());
            case 2 -> field.addFixed64(random.nextLong());
            case 3 -> field.addLengthDelimited(ByteString.copyFromUtf8("new in some release"));
            case 4 ->
                field.addGroup(UnknownFieldSet.newBuilder()
                        .addField(
                                1,
                                UnknownFieldSet.Field.newBuilder().addVarint(1).build())
                        .build());
            default -> {}
        }
        return UnknownFieldSet.newBuilder()
                .addField(15 + random.nextInt(3000), field.build())
                .build()
                .toByteString();
    }

    private static ByteString field(int number, ByteString value) {
        return UnknownFieldSet.newBuilder()
                .addField(
                        number,
                        UnknownFieldSet.Field.newBuilder()
                                .addLengthDelimited(value)
                                .build())
                .build()
                .toByteString();
    }

    private static List<String> describe(Entry entry) throws IOException {
        Header header = entry.getHeader();
        CanalEntry.RowChange change = CanalEntry.RowChange.parseFrom(entry.getStoreValue());
        String common = List.of(
                        change.getEventType(),
                        header.getSchemaName(),
                        header.getTableName(),
                        header.getLogfileName(),
                        header.getLogfileOffset(),
                        header.getServerId(),
                        header.getExecuteTime(),
                        header.getGtid())
                .toString();
        return change.getRowDatasList().stream()
                .map(row -> common + describe(row.getBeforeColumnsList()) + describe(row.getAfterColumnsList()))
                .toList();
    }

    private static List<String> describe(List<Column> columns) {
        return columns.stream()
                .map(column -> column.getIndex()
                        + column.getName()
                        + column.getMysqlType()
                        + column.getIsKey()
                        + (column.getIsNull() ? " null" : "=" + column.getValue()))
                .toList();
    }

    private static String describe(RowChange change) {
        Source source = change.source();
        BinlogPosition position = source.position().orElseThrow();
        return List.of(
                                change.operation(),
                                change.table().database(),
                                change.table().name(),
                                position.file(),
                                position.offset(),
                                source.serverId().orElseThrow(),
                                source.time().orElseThrow().toEpochMilli(),
                                source.gtid().orElse(""))
                        .toString()
                + describe(change.before())
                + describe(change.after());
    }

    private static List<String> describe(RowImage image) {
        if (image == null) {
            return List.of();
        }
        return image.schema().columns().stream()
                .filter(column -> image.isPresent(column.name()))
                .map(column -> column.position()
                        + column.name()
                        + column.type().declared()
                        + image.schema().keyColumns().contains(column.name())
                        + (image.isNull(column.name()) ? " null" : "=" + image.get(column.name())))
                .toList();
    }
}
