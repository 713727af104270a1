package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONArray;
import com.alibaba.fastjson2.JSONObject;
import com.alibaba.fastjson2.JSONWriter;
import com.alibaba.otter.canal.client.CanalMessageDeserializer;
import com.alibaba.otter.canal.common.MQMessageUtils;
import com.alibaba.otter.canal.protocol.FlatMessage;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.ChangeDecoder;
import io.changewire.ChangeEncoder;
import io.changewire.ChangeEvent;
import io.changewire.Codecs;
import io.changewire.benchmarks.Comparison.Side;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Format {@code canal-json} against fastjson2 and Jackson databind, each binding Canal's {@code FlatMessage}. */
final class CanalJsonSuite {
    static final String CAPTURE = "canal-json.jsonl";

    private static final String FASTJSON = "fastjson2";

    private CanalJsonSuite() {}

    static List<Comparison> headline() {
        Map<String, Supplier<List<byte[]>>> captured = Suites.workloads(CAPTURE);
        return List.of(
                compare(Work.TEXT, captured, fastjson(FASTJSON, Work.TEXT, PeerTypes.FORMATTER), jackson()),
                compare(
                        Work.TYPED,
                        captured,
                        fastjson(FASTJSON, Work.TYPED, PeerTypes.FORMATTER),
                        fastjson(FASTJSON + ", quick dates", Work.TYPED, PeerTypes.QUICK_DATES)),
                compare(Work.THREE_COLUMNS, captured, fastjson(FASTJSON, Work.THREE_COLUMNS, PeerTypes.FORMATTER)),
                new Comparison(
                        "Protobuf to Canal JSON",
                        Suites.captured(ProtobufSuite.CAPTURE),
                        List.of(
                                Side.of("Changewire", CanalJsonSuite::ourConverter),
                                new Side(
                                        "Canal's converter and fastjson2",
                                        () -> CanalJsonSuite::convertAsCanalDoes,
                                        true)),
                        CanalJsonSuite::inCanalsWords));
    }

    /** Streams on which a decoder that relies on repetition could do badly. */
    static List<Comparison> edges() {
        Map<String, Supplier<List<byte[]>>> repeating = new LinkedHashMap<>();
        repeating.put("Chinese text", () -> JsonVariants.of(Variants.chineseText()));
        repeating.put("an escaped value in every row", JsonVariants::escapedValues);
        repeating.put("TiCDC's shuffled mysqlType", JsonVariants::ticdc);
        repeating.put("sqlType flips", () -> JsonVariants.of(Variants.flippingSqlType()));
        repeating.put("1,000 databases", () -> JsonVariants.of(Variants.thousandDatabases()));
        repeating.put("5,000 table names", () -> JsonVariants.of(Variants.shardedTables()));
        repeating.put("long text and NULLs", () -> JsonVariants.of(Variants.longTextAndNulls()));
        Map<String, Supplier<List<byte[]>>> novel = new LinkedHashMap<>();
        novel.put("members in a new order each time", JsonVariants::shuffledMembers);
        novel.put("a new column each time", JsonVariants::newColumns);
        return List.of(
                compare(Work.TEXT, repeating, fastjson(FASTJSON, Work.TEXT, PeerTypes.FORMATTER)),
                compare(Work.TEXT, novel, jackson()));
    }

    private static Comparison compare(Work work, Map<String, Supplier<List<byte[]>>> workloads, Side... peers) {
        List<Side> sides = new ArrayList<>(List.of(peers));
        sides.add(
                0,
                Side.of(
                        "Changewire",
                        () -> new ChangewireContender("canal-json", Map.of(), work).withChangedOldValuesOnly()));
        return new Comparison(work.title, workloads, sides, Comparison::inOneSpelling, true);
    }

    private static Side fastjson(String name, Work work, PeerTypes types) {
        return Side.of(
                name, () -> new FlatMessageContender(json -> JSON.parseObject(json, FlatMessage.class), work, types));
    }

    private static Side jackson() {
        return Side.of(
                "Jackson databind",
                () -> new FlatMessageContender(
                        new ObjectMapper().readerFor(FlatMessage.class)::readValue, Work.TEXT, PeerTypes.FORMATTER));
    }

    private static Contender ourConverter() {
        ChangeDecoder decoder = Codecs.decoder("canal-protobuf");
        ChangeEncoder encoder = Codecs.encoder("canal-json");
        return (packet, sink) -> {
            List<ChangeEvent> events = new ArrayList<>(decoder.decode(packet));
            events.removeIf(event -> !encoder.supports(event.kind()));
            encoder.encode(events).forEach(message -> sink.accept(message.array()));
        };
    }

    static void convertAsCanalDoes(byte[] packet, Sink sink) {
        for (FlatMessage message : MQMessageUtils.messageConverter(CanalMessageDeserializer.deserializer(packet))) {
            sink.accept(JSON.toJSONBytes(message, JSONWriter.Feature.WriteNulls));
        }
    }

    /**
     * The batch number is not in the events, and that version of the converter has no GTID. For Flink's sake, each of our
     * rows in {@code old} also lists the columns that only another row changed.
     */
    private static Object inCanalsWords(@Nullable Object json) {
        JSONObject members = JSON.parseObject((byte[]) requireNonNull(json));
        members.keySet().removeAll(List.of("id", "ts", "gtid"));
        JSONArray old = members.getJSONArray("old");
        for (int i = 0; old != null && i < old.size(); i++) {
            old.getJSONObject(i)
                    .entrySet()
                    .removeAll(members.getJSONArray("data").getJSONObject(i).entrySet());
        }
        return members;
    }
}
