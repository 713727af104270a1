package io.changewire.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.changewire.WireMessage;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/** Messages that share a queue with the format under test, and that it must leave to others. */
final class ForeignMessages {
    private static final Map<String, String> TEXTS = Map.of(
            "plain text", "The quick brown fox jumps over the lazy dog.",
            "an unrelated JSON object", "{\"greeting\":\"hello\"}",
            "canal-json", """
                    {"data":[{"id":"1"}],"database":"d","isDdl":false,"mysqlType":{"id":"int"},"table":"t","type":"INSERT"}""",
            "debezium-json", """
                    {"before":null,"after":{"id":1},"source":{"connector":"mysql","db":"d","table":"t"},"op":"c"}""",
            "maxwell-json", """
                    {"database":"d","table":"t","type":"insert","ts":1709285400,"data":{"id":1}}""",
            "ogg-json", """
                    {"table":"D.T","op_type":"I","op_ts":"2024-03-01 09:30:00.000000","after":{"ID":1}}""");
    // A Packet of type MESSAGES, which holds a batch id and no entries.
    private static final String CANAL_PACKET = "100118072a020801";

    private ForeignMessages() {}

    /** The messages, by format id or description. */
    static Map<String, WireMessage> otherThan(String format) {
        Map<String, WireMessage> messages = new TreeMap<>();
        TEXTS.forEach((name, text) -> messages.put(name, WireMessage.of(text.getBytes(UTF_8))));
        messages.put("canal-protobuf", WireMessage.of(HexFormat.of().parseHex(CANAL_PACKET)));
        messages.remove(format);
        return messages;
    }
}
