package io.changewire.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.alibaba.otter.canal.protocol.FlatMessage;
import io.changewire.benchmarks.Comparison.Side;
import io.changewire.benchmarks.KafkaContender.Entry;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Canal JSON with one column excluded and one hashed, against fastjson2 and the JDK's HMAC. Every value is read. */
final class HidingSuite {
    private static final String FORMAT = "canal-json";
    static final String KEY = "only for a benchmark";
    private static final String HMAC = "HmacSHA256";

    private HidingSuite() {}

    static List<Comparison> all() {
        return List.of(
                hiding("perf-orders", "address", "order_no", false),
                hiding("perf-bulk", "unit_cost", "sku", false),
                hiding("perf-wide", "remark_7", "name_23", false),
                hiding("perf-orders", "address", "order_no", true));
    }

    private static Comparison hiding(String workload, String excluded, String hashed, boolean throughKafka) {
        Map<String, String> options = Map.of("exclude-columns", excluded, "hash-columns", hashed, "hash-key", KEY);
        Supplier<Contender> ours = throughKafka
                ? () -> new KafkaContender(FORMAT, options, Work.TEXT, null, Entry.BUFFER)
                : () -> new ChangewireContender(FORMAT, options, Work.TEXT).withChangedOldValuesOnly();
        return new Comparison(
                throughKafka ? "Hiding in Kafka" : "Hiding",
                Map.of(workload, () -> Suites.messages(workload, CanalJsonSuite.CAPTURE)),
                List.of(Side.of("Changewire", ours), Side.of("fastjson2", () -> byHand(excluded, hashed))),
                Comparison::inOneSpelling,
                true);
    }

    private static Contender byHand(String excluded, String hashed) {
        UnaryOperator<String> hmac = hmac();
        FlatMessageContender.Binder binder = json -> {
            FlatMessage message = JSON.parseObject(json, FlatMessage.class);
            List<Map<String, String>> old = Objects.requireNonNullElse(message.getOld(), List.of());
            for (List<Map<String, String>> rows : List.of(message.getData(), old)) {
                for (Map<String, String> row : rows) {
                    row.remove(excluded);
                    row.computeIfPresent(hashed, (name, text) -> hmac.apply(text));
                }
            }
            return message;
        };
        return new FlatMessageContender(binder, Work.TEXT, PeerTypes.FORMATTER);
    }

    /** The peers' hash, for one thread. */
    static UnaryOperator<String> hmac() {
        Mac mac = mac();
        return text -> HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
    }

    private static Mac mac() {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(KEY.getBytes(UTF_8), HMAC));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
