package io.changewire.benchmarks;

import com.alibaba.otter.canal.protocol.CanalEntry;
import io.changewire.benchmarks.Comparison.Side;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Format {@code canal-protobuf} against {@code CanalMessageDeserializer} and {@code RowChange.parseFrom}. */
final class ProtobufSuite {
    static final String CAPTURE = "canal-protobuf.frames";

    private static final String PEER = "Canal client";
    private static final String KEPT_DATABASE = "perf_many_tables";
    // Its share of the rows is close to the average, one in 200.
    private static final String KEPT_TABLE = "badge_0001";

    private ProtobufSuite() {}

    static List<Comparison> headline() {
        Map<String, Supplier<List<byte[]>>> captured = Suites.workloads(CAPTURE);
        Side quickDates = new Side(
                PEER + ", quick dates",
                () -> new CanalClientContender(Work.TYPED, PeerTypes.QUICK_DATES, header -> true),
                true);
        return List.of(
                compare(Work.TEXT.title, captured, ours(Work.TEXT, Map.of()), peer(Work.TEXT)),
                compare(Work.TYPED.title, captured, ours(Work.TYPED, Map.of()), peer(Work.TYPED), quickDates),
                compare(
                        Work.THREE_COLUMNS.title,
                        captured,
                        ours(Work.THREE_COLUMNS, Map.of()),
                        peer(Work.THREE_COLUMNS)),
                oneTable());
    }

    private static Comparison oneTable() {
        Predicate<CanalEntry.Header> kept = header -> header.getTableName().equals(KEPT_TABLE)
                && header.getSchemaName().equals(KEPT_DATABASE);
        return compare(
                "One table of 200 kept",
                Map.of("perf-many-tables", () -> Suites.messages("perf-many-tables", CAPTURE)),
                ours(Work.TEXT, Map.of("include-tables", KEPT_DATABASE + "\\." + KEPT_TABLE)),
                new Side(PEER, () -> new CanalClientContender(Work.TEXT, PeerTypes.FORMATTER, kept), true));
    }

    /** Streams on which a decoder that relies on repetition could do badly. */
    static List<Comparison> edges() {
        Map<String, Supplier<List<byte[]>>> packets = new LinkedHashMap<>();
        packets.put("one transaction a packet", () -> Suites.messages("perf-orders", "canal-protobuf-single.frames"));
        packets.put("sqlType flips", Variants::flippingSqlType);
        packets.put("minimal images", Variants::minimalImages);
        packets.put("1,000 databases", Variants::thousandDatabases);
        packets.put("5,000 table names", Variants::shardedTables);
        packets.put("Chinese text", Variants::chineseText);
        packets.put("long text and NULLs", Variants::longTextAndNulls);
        packets.put("MySQL GTIDs", Variants::withGtids);
        Side entryPeer = new Side(PEER, ProtobufSuite::bareEntryPeer, true);
        return List.of(
                compare(Work.TEXT.title, packets, ours(Work.TEXT, Map.of()), peer(Work.TEXT)),
                compare(
                        Work.TEXT.title,
                        Map.of("bare entries", Variants::bareEntries),
                        ours(Work.TEXT, Map.of()),
                        entryPeer));
    }

    private static Contender bareEntryPeer() {
        CanalClientContender client = new CanalClientContender(Work.TEXT, PeerTypes.FORMATTER, header -> true);
        return (message, sink) -> client.read(CanalEntry.Entry.parseFrom(message), sink);
    }

    private static Comparison compare(String title, Map<String, Supplier<List<byte[]>>> workloads, Side... sides) {
        return new Comparison(title, workloads, List.of(sides), Comparison::inOneSpelling);
    }

    private static Side ours(Work work, Map<String, String> options) {
        return Side.of("Changewire", () -> new ChangewireContender("canal-protobuf", options, work));
    }

    private static Side peer(Work work) {
        return new Side(PEER, () -> new CanalClientContender(work, PeerTypes.FORMATTER, header -> true), true);
    }
}
