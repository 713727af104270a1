package io.changewire.canal;

import static io.changewire.canal.Entries.FORMAT;
import static io.changewire.canal.Entries.after;
import static io.changewire.canal.Entries.column;
import static io.changewire.canal.Entries.header;
import static io.changewire.canal.Entries.insert;
import static io.changewire.canal.Entries.packet;
import static io.changewire.canal.Entries.packetOf;
import static io.changewire.canal.Entries.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.CanalEntry.EventType;
import com.alibaba.otter.canal.protocol.CanalPacket;
import com.google.protobuf.ByteString;
import io.changewire.ChangeDecoder;
import io.changewire.Codecs;
import io.changewire.DecodeException;
import io.changewire.RowChange;
import io.changewire.RowImage;
import io.changewire.testing.Outcome;
import io.changewire.testing.TestData;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest {
    private static final CanalEntry.Column ID = column(0, "id", "int", "1");
    private static final Entry GOOD = insert("orders", ID);

    private final ChangeDecoder decoder = Codecs.decoder(FORMAT);

    static Stream<Arguments> badMessages() {
        CanalPacket.Packet packet = packetOf(List.of(GOOD.toByteString())).build();
        return Stream.of(
                bad(
                        "{\"data\":[{\"id\":\"1\"}],\"type\":\"INSERT\"}".getBytes(UTF_8),
                        "not protobuf|truncated or damaged"),
                bad(hex("000000001f0002020a"), "not protobuf"),
                bad(hex("4f626a0104166176726f2e736368656d61"), "not protobuf"),
                bad(hex("18072affffffff07"), "length runs past the end; it declares 2147483647 bytes and 0 remain"),
                bad(hex("18072affffffff0f"), "length runs past the end"),
                bad(hex("1807"), "no body"),
                bad(hex("1001"), "neither a Canal packet nor an entry"),
                bad(hex("7b".repeat(100_000)), "nested deeper than the limit"),
                bad(
                        packet.toBuilder()
                                .setCompression(CanalPacket.Compression.GZIP)
                                .build()
                                .toByteArray(),
                        "compressed"),
                bad(
                        packet.toBuilder()
                                .setType(CanalPacket.PacketType.ACK)
                                .build()
                                .toByteArray(),
                        "not of type MESSAGES"),
                bad(packet.toBuilder().setBody(GOOD.toByteString()).build().toByteArray(), "no entries"),
                bad(packet.getBody().toByteArray(), "neither a Canal packet nor an entry"),
                bad(packet(GOOD, GOOD.toBuilder().clearStoreValue().build()), "no storeValue"),
                bad(GOOD.toByteString().concat(ByteString.copyFrom(hex("1009"))).toByteArray(), "unknown entryType"),
                bad(packet(rows(header("orders"), EventType.INSERT)), "neither rows nor SQL"),
                bad(packet(rows(header("orders"), EventType.ALTER, after(ID))), "type ALTER has rows"),
                bad(packet(rows(header("orders"), EventType.DELETE, after(ID))), "no before-image"),
                bad(packet(insert("orders", ID, ID)), "shop.orders.id: the column occurs twice"));
    }

    private static Arguments bad(byte[] message, String reason) {
        return Arguments.of(reason, message);
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badMessages")
    void theErrorNamesTheCauseAndTheOffsetAndTheNextMessageDecodes(String reason, byte[] message) {
        assertThatThrownBy(() -> decoder.decode(message))
                .isInstanceOf(DecodeException.class)
                .hasMessageMatching("Cannot decode canal-protobuf at byte \\d+: .*(" + reason + ").*");
        assertThat(decoder.decode(packet(GOOD))).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "canal-protobuf.frames",
                "canal-entry.frames",
                "canal-entry-1.0.24.frames",
                "canal-protobuf-nonraw.frames"
            })
    void everyCutOfACapturedMessageIsAnError(String capture) {
        for (byte[] message : TestData.messages(TestData.capture("basic", capture))) {
            for (int length = 1; length < message.length; length++) {
                byte[] cut = Arrays.copyOf(message, length);
                // A version and a type alone are what the non-raw branch sends when it has filtered every entry out.
                if (!Arrays.equals(cut, hex("10011807"))) {
                    assertThat(Outcome.of(decoder, cut))
                            .singleElement()
                            .asString()
                            .matches("error: .* at byte \\d+: .*truncated.*");
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"canal-protobuf-single.frames", "canal-entry.frames"})
    void noFlippedBitGivesAnEmptySuccess(String capture) {
        for (byte[] message : TestData.messages(TestData.capture("basic", capture))) {
            for (int bit = 0; bit < 8 * message.length; bit++) {
                byte[] flipped = message.clone();
                flipped[bit / 8] ^= (byte) (1 << bit % 8);

                assertThat(Outcome.of(decoder, flipped)).as("bit %d", bit).isNotEmpty();
            }
        }
    }

    @Test
    void aBareEntryDecodesBetweenBadMessages() {
        List<byte[]> frames = TestData.caseMessages("proto-wrong-format.frames");

        assertThatThrownBy(() -> decoder.decode(frames.get(0)))
                .hasMessageContaining("canal-json")
                .hasMessageContaining("canal.mq.flatMessage");
        assertThat(TestData.rows(decoder.decode(frames.get(1))))
                .map(RowChange::row)
                .map(RowImage::toString)
                .containsExactly("{id=5, note=bare, tag=NULL}");
        assertThatThrownBy(() -> decoder.decode(frames.get(2))).hasMessageContaining("truncated");
        assertThat(TestData.rows(decoder.decode(frames.get(3))))
                .map(RowChange::row)
                .map(RowImage::toString)
                .containsExactly("{id=6, note=fine, tag=NULL}");
    }

    @Test
    void aRowPastTheColumnLimitIsRefused() {
        byte[] message = packet(insert("orders", ID, column(1, "a", "int", "1"), column(2, "b", "int", "1")));

        assertThat(Codecs.decoder(FORMAT, Map.of("max-columns", "3")).decode(message))
                .hasSize(1);
        assertThatThrownBy(
                        () -> Codecs.decoder(FORMAT, Map.of("max-columns", "2")).decode(message))
                .hasMessageContaining("max-columns");
    }
}
