package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import com.alibaba.fastjson2.JSONWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** There is no capture of GoldenGate, so these are Debezium's rows in its envelope. */
final class OggMessages {
    private static final Map<String, String> OPERATIONS = Map.of("c", "I", "u", "U", "d", "D");

    private OggMessages() {}

    static List<byte[]> orders() {
        return Suites.messages("perf-orders", "debezium-json-noschema.jsonl").stream()
                .filter(message -> message.length > 0)
                .map(message -> rewrite(JSON.parseObject(message)))
                .toList();
    }

    private static byte[] rewrite(JSONObject debezium) {
        JSONObject source = debezium.getJSONObject("source");
        long seconds = source.getLongValue("pos") / 1000 % 60;
        JSONObject ogg = new JSONObject()
                .fluentPut("table", source.getString("db") + '.' + source.getString("table"))
                .fluentPut("op_type", requireNonNull(OPERATIONS.get(debezium.getString("op"))))
                .fluentPut("op_ts", String.format(Locale.ROOT, "2024-03-01 09:30:%02d.000000", seconds))
                .fluentPut("current_ts", String.format(Locale.ROOT, "2024-03-01T09:31:%02d.000000", seconds))
                .fluentPut("pos", String.format(Locale.ROOT, "%020d", source.getLongValue("pos")))
                .fluentPut("primary_keys", List.of("id"));
        for (String image : List.of("before", "after")) {
            if (debezium.get(image) != null) {
                ogg.put(image, debezium.get(image));
            }
        }
        return JSON.toJSONBytes(ogg, JSONWriter.Feature.WriteNulls);
    }
}
