package io.changewire.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.Codecs;
import io.changewire.ColumnType;
import io.changewire.ColumnType.Kind;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.RowSchema;
import io.changewire.TableId;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.junit.jupiter.api.Test;

class MemoryTest {
    private static final int MB = 1 << 20;

    @Test
    void fiveThousandTablesStayWithinTheLimit() {
        List<RowChange> changes =
                IntStream.range(0, 5000).mapToObj(MemoryTest::wideRow).toList();
        AtomicLong delivered = new AtomicLong();
        try (BufferAllocator allocator = new RootAllocator(MB);
                ArrowBatcher batcher = ArrowBatcher.builder(
                                Codecs.decoder("canal-json"),
                                allocator,
                                batch -> delivered.addAndGet(batch.vectors().getRowCount()))
                        .maxBytes(8 * MB)
                        .build()) {
            long before = heapInUse();
            for (int added = 0; added < 2 * changes.size(); added++) {
                batcher.addEvents(List.of(changes.get(added % changes.size())));
                if (added % 2400 == 0) {
                    assertThat(heapInUse() - before).isLessThan(10 * MB);
                }
            }
        }

        assertThat(delivered).hasValue(10_000);
    }

    private static long heapInUse() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static RowChange wideRow(int table) {
        RowSchema.Builder schema = RowSchema.builder(TableId.of("shop", "t" + table));
        IntStream.range(0, 10).forEach(column -> schema.column("c" + column, column % 2 == 0 ? Kind.TEXT : Kind.LONG));
        RowImage.Builder row = RowImage.builder(schema.build());
        IntStream.range(0, 10).forEach(column -> row.set(column, column % 2 == 0 ? "x".repeat(100) : (Object) 7L));
        return RowChange.insert(row.build()).build();
    }

    @Test
    void aHugeValueIsDeliveredAtOnceAndThenForgotten() {
        byte[] message = ("{\"database\":\"d\",\"table\":\"t\",\"type\":\"INSERT\",\"mysqlType\":{\"v\":\"longtext\"},"
                        + "\"data\":[{\"v\":\"" + "x".repeat(64 * MB) + "\"}]}")
                .getBytes(UTF_8);
        List<Integer> lengths = new ArrayList<>();
        try (BufferAllocator allocator = new RootAllocator(65 * MB);
                ArrowBatcher batcher = ArrowBatcher.of(
                        Codecs.decoder("canal-json", Map.of("max-message-bytes", "70000000")),
                        allocator,
                        batch -> lengths.add(((VarCharVector) batch.vectors().getVector("v")).getValueLength(0)))) {
            long before = heapInUse();
            batcher.add(message);
            batcher.add(message);

            assertThat(lengths).containsExactly(64 * MB, 64 * MB);
            assertThat(heapInUse() - before).isLessThan(4 * MB);
            assertThat(message).isNotEmpty();
        }
    }

    @Test
    void aTypeWhoseFieldsDoubleWithEachLevelEndsInText() {
        ColumnType type = ColumnType.of(Kind.INT);
        for (int level = 0; level < 40; level++) {
            RowSchema pair = RowSchema.builder(TableId.of("", "r" + level))
                    .column("a", type)
                    .column("b", type)
                    .build();
            type = ColumnType.builder(Kind.ROW).fields(pair).build();
        }
        RowSchema schema =
                RowSchema.builder(TableId.of("d", "t")).column("v", type).build();
        List<Boolean> nulls = new ArrayList<>();
        try (BufferAllocator allocator = new RootAllocator(4 * MB);
                ArrowBatcher batcher = ArrowBatcher.of(
                        Codecs.decoder("canal-json"),
                        allocator,
                        batch -> nulls.add(batch.vectors().getVector("v").isNull(0)))) {
            batcher.addEvents(List.of(
                    RowChange.insert(RowImage.builder(schema).set(0, null).build())
                            .build()));
        }

        assertThat(nulls).containsExactly(true);
    }
}
