package io.changewire.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.ColumnType.Kind;
import io.changewire.DecodeException;
import io.changewire.Heartbeat;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.Source;
import io.changewire.TableId;
import io.changewire.Truncate;
import io.changewire.WireMessage;
import io.changewire.testing.TestData;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ArrowBatcherTest {
    private static final RowSchema ITEMS = table("items");
    private static final RowSchema USERS = table("users");
    private static final RowSchema WIDER_ITEMS =
            ITEMS.toBuilder().column("size", Kind.INT).build();
    private static final Truncate TRUNCATE = new Truncate(ITEMS.table(), "", Source.UNKNOWN);

    private final BufferAllocator allocator = new RootAllocator();
    private final List<Map<String, Object>> rows = new ArrayList<>();
    /** Each delivery: a batch as its table and ids, or an event as its kind and number. */
    private final List<String> log = new ArrayList<>();

    @AfterEach
    void nothingLeaks() {
        assertThat(allocator.getAllocatedMemory()).isZero();
        allocator.close();
    }

    private static RowSchema table(String name) {
        return RowSchema.builder(TableId.of("shop", name))
                .column("id", Kind.INT)
                .column("note", Kind.TEXT)
                .column("day", Kind.DATE)
                .key("id")
                .build();
    }

    private static RowImage row(RowSchema schema, int id) {
        return RowImage.builder(schema)
                .set("id", id)
                .set("note", "n" + id)
                .set("day", null)
                .build();
    }

    private static RowChange insert(RowSchema schema, int id) {
        return RowChange.insert(row(schema, id)).build();
    }

    private static RowChange unfit(RowSchema schema) {
        return RowChange.insert(row(schema, 99).with("day", LocalDate.MAX)).build();
    }

    private ArrowBatcher.Builder batcher() {
        return batcher(batch -> {
            List<Map<String, Object>> delivered = Vectors.rows(batch);
            rows.addAll(delivered);
            log.add(batch.table().name()
                    + delivered.stream().map(row -> row.get("id")).toList());
        });
    }

    private ArrowBatcher.Builder batcher(Consumer<TableBatch> consumer) {
        return ArrowBatcher.builder(Codecs.decoder("canal-json"), allocator, consumer);
    }

    private void logEvent(ChangeEvent event, long sequence) {
        log.add(event.kind() + " " + sequence);
    }

    private List<Object> column(String name) {
        return rows.stream().map(row -> row.get(name)).toList();
    }

    @Test
    void eachTableHasItsOwnBatchAndTheSequenceTellsTheOrderAcrossThem() {
        try (ArrowBatcher batcher = batcher().build()) {
            batcher.addEvents(List.of(insert(ITEMS, 1), insert(USERS, 2)));
            batcher.addEvents(List.of(RowChange.delete(row(ITEMS, 3)).build()));
            assertThat(log).isEmpty();
        }

        assertThat(log).containsExactly("items[1, 3]", "users[2]");
        assertThat(rows.get(0).keySet()).containsExactly("_op", "_seq", "_absent", "_old_key", "id", "note", "day");
        assertThat(column("_seq")).containsExactly(0L, 2L, 1L);
        assertThat(column("_op")).containsExactly("insert", "delete", "insert");
    }

    @Test
    void aChangeOfSchemaStartsANewBatchAndAnEqualSchemaDoesNot() {
        try (ArrowBatcher batcher = batcher().build()) {
            batcher.addEvents(
                    List.of(insert(ITEMS, 1), insert(table("items"), 2), insert(WIDER_ITEMS, 3), insert(ITEMS, 4)));
        }

        assertThat(log).containsExactly("items[1, 2]", "items[3]", "items[4]");
    }

    @Test
    void otherEventsComeBetweenTheBatchesOfEarlierAndLaterRows() {
        Heartbeat heartbeat = new Heartbeat(Source.UNKNOWN);
        List<ChangeEvent> message = List.of(insert(ITEMS, 1), heartbeat, insert(USERS, 2), TRUNCATE, insert(ITEMS, 3));
        try (ArrowBatcher batcher = batcher().otherEvents(this::logEvent).build()) {
            assertThat(batcher.addEvents(message)).containsExactly(heartbeat, TRUNCATE);
        }
        assertThat(log).containsExactly("items[1]", "users[2]", "TRUNCATE 3", "items[3]");

        log.clear();
        try (ArrowBatcher batcher = batcher()
                .otherEvents(Set.of(ChangeEvent.Kind.HEARTBEAT), this::logEvent)
                .build()) {
            batcher.addEvents(message);
        }
        assertThat(log).containsExactly("items[1]", "HEARTBEAT 1", "users[2]", "TRUNCATE 3", "items[3]");
    }

    @Test
    void aBadMessageAddsNothingWhateverCameBeforeItsFault() {
        try (ArrowBatcher batcher =
                batcher().otherEvents(this::logEvent).maxRows(3).build()) {
            batcher.addEvents(List.of(insert(ITEMS, 1)));
            List<ChangeEvent> bad = List.of(
                    insert(ITEMS, 7),
                    insert(ITEMS, 8),
                    insert(USERS, 9),
                    insert(WIDER_ITEMS, 10),
                    TRUNCATE,
                    insert(ITEMS, 11),
                    unfit(ITEMS));

            assertThatThrownBy(() -> batcher.addEvents(bad))
                    .isInstanceOf(DecodeException.class)
                    .hasMessageContainingAll("shop.items.day", "Date(DAY) cannot hold the value", "as text");
            assertThatThrownBy(() -> batcher.addEvents(List.of(unfit(ITEMS)))).isInstanceOf(DecodeException.class);
            assertThatThrownBy(() -> batcher.add("{".getBytes(UTF_8))).isInstanceOf(DecodeException.class);
            assertThat(log).isEmpty();
            batcher.addEvents(List.of(insert(ITEMS, 2)));
        }

        assertThat(log).containsExactly("items[1, 2]");
        assertThat(column("note")).containsExactly("n1", "n2");
        assertThat(column("_seq")).containsExactly(0L, 1L);
    }

    @Test
    void anAbsentColumnIsNamedAndANullIsNot() {
        RowImage partial = RowImage.builder(ITEMS).set("id", 2).set("day", null).build();
        try (ArrowBatcher batcher = batcher().build()) {
            batcher.addEvents(
                    List.of(insert(ITEMS, 1), RowChange.update(null, partial).build(), insert(ITEMS, 3)));
        }
        assertThat(column("_absent")).containsExactly(List.of(), List.of("note"), List.of());

        try (ArrowBatcher batcher = batcher().tableColumnsOnly().build()) {
            assertThatThrownBy(() ->
                            batcher.addEvents(List.of(RowChange.insert(partial).build())))
                    .hasMessageContainingAll("shop.items.note", "absent");
            batcher.addEvents(List.of(insert(ITEMS, 4)));
        }
        assertThat(rows.get(3).keySet()).containsExactly("id", "note", "day");
    }

    @Test
    void theOldKeyIsGivenWhereTheRowDoesNotTellWhichRowWasUpdated() {
        RowImage onlyKey = RowImage.builder(ITEMS).set("id", 5).build();
        RowImage onlyNote = RowImage.builder(ITEMS).set("note", "x").build();
        try (ArrowBatcher batcher = batcher().build()) {
            batcher.addEvents(List.of(
                    RowChange.update(row(ITEMS, 1), row(ITEMS, 1).with("note", "y"))
                            .build(),
                    RowChange.update(row(ITEMS, 1), row(ITEMS, 2)).build(),
                    RowChange.update(onlyKey, onlyNote).build(),
                    RowChange.update(null, row(ITEMS, 2)).build()));
        }

        assertThat(column("_old_key")).containsExactly(null, Map.of("id", 1), Map.of("id", 5), null);
    }

    @Test
    void ownColumnsGiveWayToATablesNamesInAnyCase() {
        RowSchema clashing = ITEMS.toBuilder()
                .column("_OP", Kind.TEXT)
                .column("__time", Kind.TEXT)
                .build();
        List<String> prefixes = new ArrayList<>();
        try (ArrowBatcher batcher = batcher(batch -> {
                    prefixes.add(batch.prefix());
                    rows.addAll(Vectors.rows(batch));
                })
                .build()) {
            batcher.addEvents(List.of(
                    RowChange.insert(row(clashing, 1).with("_OP", "mine")).build()));
        }

        assertThat(prefixes).containsExactly("___");
        assertThat(rows.get(0)).containsEntry("_OP", "mine").containsEntry("___op", "insert");
    }

    @Test
    void offsetsAreNullWhereNoneIsGiven() {
        byte[] message = "{'database':'d','table':'t','type':'INSERT','mysqlType':{'id':'int'},'data':[{'id':'1'}]}"
                .replace('\'', '"')
                .getBytes(UTF_8);
        try (ArrowBatcher batcher = batcher().offsets().build()) {
            batcher.add(WireMessage.of(message), 3, 1L << 40);
            batcher.add(message);
            batcher.add((byte[]) null);
        }

        assertThat(column("_partition")).containsExactly(3, null);
        assertThat(column("_offset")).containsExactly(1L << 40, null);
    }

    @Test
    void aBatchEndsAfterTheMessageThatFillsIt() {
        try (ArrowBatcher batcher = batcher().maxRows(2).build()) {
            batcher.addEvents(List.of(insert(ITEMS, 1)));
            batcher.addEvents(List.of(insert(ITEMS, 2), insert(USERS, 3), insert(ITEMS, 4)));
            assertThat(log).containsExactly("items[1, 2, 4]");
            batcher.addEvents(List.of(insert(ITEMS, 5)));
        }

        assertThat(log).containsExactly("items[1, 2, 4]", "items[5]", "users[3]");
    }

    @Test
    void aSliceOutlivesItsBatch() {
        List<VectorSchemaRoot> kept = new ArrayList<>();
        try (ArrowBatcher batcher =
                batcher(batch -> kept.add(batch.vectors().slice(0))).maxRows(1).build()) {
            batcher.addEvents(List.of(insert(ITEMS, 1)));
            batcher.addEvents(List.of(insert(ITEMS, 2)));
        }

        assertThat(kept)
                .extracting(root -> Vectors.value(root.getVector("note"), 0))
                .containsExactly("n1", "n2");
        kept.forEach(VectorSchemaRoot::close);
    }

    @Test
    void rowsSurviveAnAllocatorThatIsFull() {
        try (ArrowBatcher batcher = batcher().build()) {
            batcher.addEvents(List.of(insert(ITEMS, 1), insert(USERS, 2)));
            allocator.setLimit(16);
            assertThatThrownBy(batcher::flush).isInstanceOf(OutOfMemoryException.class);
            allocator.setLimit(1 << 20);
            batcher.addEvents(List.of(insert(WIDER_ITEMS, 3)));
        }

        assertThat(log).containsExactly("items[1]", "users[2]", "items[3]");
    }

    @Test
    void aConsumerThatThrowsLosesOnlyTheBatchThatItWasGiven() {
        ArrowBatcher batcher = batcher(batch -> {
                    log.add(batch.toString());
                    if (log.size() == 1) {
                        throw new IllegalStateException("the disk is full");
                    }
                })
                .build();
        batcher.addEvents(List.of(insert(ITEMS, 1), insert(USERS, 2)));

        assertThatThrownBy(batcher::flush).hasMessage("the disk is full");
        batcher.close();

        assertThat(log).containsExactly("TableBatch[shop.items, 1 rows]", "TableBatch[shop.users, 1 rows]");
        assertThatThrownBy(() -> batcher.add(new byte[0])).hasMessage("The batcher is closed");
    }

    @Test
    void theTypesAreThoseThatTheDatabaseDeclared() {
        List<String> types = new ArrayList<>();
        String[] declared = {
            "bigint unsigned",
            "decimal(12,2)",
            "decimal(65,30)",
            "datetime(3)",
            "timestamp",
            "time",
            "date",
            "float",
            "varbinary(9)",
            "json",
            "set('a')",
            "year"
        };
        String columns = String.join(
                ",",
                Arrays.stream(declared)
                        .map(type -> "\"%s\":\"%s\"".formatted(type, type))
                        .toList());
        String nulls = String.join(
                ",", Arrays.stream(declared).map("\"%s\":null"::formatted).toList());
        try (ArrowBatcher batcher = ArrowBatcher.builder(
                        Codecs.decoder("canal-json", Map.of("time-zone", "Asia/Shanghai")),
                        allocator,
                        batch -> batch.vectors()
                                .getSchema()
                                .getFields()
                                .forEach(field -> types.add(field.getType().toString())))
                .tableColumnsOnly()
                .build()) {
            batcher.add("{\"database\":\"d\",\"table\":\"t\",\"type\":\"INSERT\",\"mysqlType\":{%s},\"data\":[{%s}]}"
                    .formatted(columns, nulls)
                    .getBytes(UTF_8));
        }

        assertThat(types)
                .containsExactly(
                        "Decimal(20, 0, 128)",
                        "Decimal(12, 2, 128)",
                        "Decimal(65, 30, 256)",
                        "Timestamp(MICROSECOND, null)",
                        "Timestamp(MICROSECOND, UTC)",
                        "Duration(MICROSECOND)",
                        "Date(DAY)",
                        "FloatingPoint(SINGLE)",
                        "Binary",
                        "Utf8",
                        "List",
                        "Int(32, true)");
    }

    @Test
    void aZeroDateNamesBothCures() {
        try (ArrowBatcher batcher = batcher().build()) {
            assertThatThrownBy(() -> TestData.messages(TestData.capture("odd-values", "canal-json.jsonl"))
                            .forEach(batcher::add))
                    .hasMessageContainingAll("zero or impossible date", "invalid-dates=null", "as text");
        }
    }
}
