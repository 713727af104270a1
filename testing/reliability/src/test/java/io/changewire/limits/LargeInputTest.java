package io.changewire.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.changewire.ChangeDecoder;
import io.changewire.ChangeEvent;
import io.changewire.RowChange;
import io.changewire.testing.Footprint;
import io.changewire.testing.TestData;
import io.changewire.testkit.TestTable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What users bring decodes with the default limits. */
class LargeInputTest {
    @ParameterizedTest
    @EnumSource
    void aTableOfMySqlsMostColumnsDecodes(Wire wire) {
        List<RowChange> rows = Tables.inserts("wide", "c", 3, 4096, 10);

        List<RowChange> decoded = TestData.rows(TestData.decodeAll(wire.decoder(), wire.encode(rows)));

        assertThat(decoded)
                .map(RowChange::row)
                .isEqualTo(rows.stream().map(RowChange::row).toList());
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MONGODB") // Its documents end at 16 MB.
    @Tag("full")
    void aBlobOf64MegabytesDecodes(Wire wire) {
        byte[] blob = new byte[64 << 20];
        new Random(1).nextBytes(blob);
        RowChange insert = TestTable.of("shop", "files", "content longblob").insert((Object) blob);

        List<RowChange> decoded = TestData.rows(TestData.decodeAll(wire.decoder(), wire.encode(List.of(insert))));

        assertThat(Arrays.mismatch(decoded.get(0).row().getBytes("content"), blob))
                .isEqualTo(-1);
    }

    @ParameterizedTest
    @EnumSource
    void aKeptEventDoesNotPinItsMessage(Wire wire) {
        ChangeEvent alone = wire.decoder()
                .decode(wire.encode(Tables.inserts("t", "c", 1, 8, 100)).get(0))
                .get(0);
        ChangeEvent oneOfMany = wire.decoder()
                .decode(wire.encode(Tables.inserts("t", "c", 2000, 8, 100)).get(0))
                .get(0);

        assertThat(Footprint.of(oneOfMany)).isLessThan(Footprint.of(alone) + 1000);
    }

    @ParameterizedTest
    @EnumSource
    void eventsAreReadByManyThreadsWhileTheirDecoderGoesOn(Wire wire) {
        List<RowChange> rows = Tables.inserts("t", "c", 200, 8, 30);
        List<byte[]> messages = wire.encode(rows);
        ChangeDecoder decoder = wire.decoder();
        List<RowChange> kept = TestData.rows(TestData.decodeAll(decoder, messages));

        List<CompletableFuture<List<Map<String, Object>>>> readers = IntStream.range(0, 8)
                .mapToObj(thread -> CompletableFuture.supplyAsync(
                        () -> {
                            TestData.decodeAll(decoder, wire.encode(Tables.inserts("t", "c", 50, 8, 10 * thread)));
                            return kept.stream()
                                    .map(change -> change.row().toMap())
                                    .toList();
                        },
                        task -> new Thread(task).start()))
                .toList();

        List<Map<String, Object>> expected =
                rows.stream().map(change -> change.row().toMap()).toList();
        assertThat(readers).map(CompletableFuture::join).allMatch(expected::equals);
    }
}
