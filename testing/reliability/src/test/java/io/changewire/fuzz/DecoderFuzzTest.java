package io.changewire.fuzz;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.changewire.DecodeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Any bytes give events that keep their promises, or a {@link DecodeException}. A plain run replays the seeds and the
 * inputs that once failed; {@code testing/reliability/fuzz} searches for new ones.
 */
class DecoderFuzzTest {
    private static final String TYPES = "id BIGINT UNSIGNED, balance DECIMAL(12,2), c_date DATE, c_time TIME(3),"
            + " c_blob BLOB, c_enum ENUM('a','b'), c_set SET('a','b'), c_bit BIT(9), created_at DATETIME(6), updated_at TIMESTAMP(3)";
    private static final Map<String, String> PLAIN = Map.of();
    private static final Map<String, String> ZONED = Map.of("time-zone", "Europe/Berlin", "invalid-dates", "null");
    private static final Map<String, String> TYPED = Map.of("time-zone", "UTC", "column-types", TYPES);
    private static final Map<String, Twins> TWINS = new HashMap<>();

    @MethodSource("io.changewire.fuzz.Seeds#canalProtobuf")
    @FuzzTest
    void canalProtobuf(byte[] message) {
        check("canal-protobuf", message, List.of(PLAIN, ZONED, Map.of("exclude-tables", ".*t")));
    }

    @MethodSource("io.changewire.fuzz.Seeds#canalJson")
    @FuzzTest
    void canalJson(byte[] message) {
        check(
                "canal-json",
                message,
                List.of(
                        PLAIN,
                        ZONED,
                        Map.of("dialect", "oceanbase"),
                        Map.of("dialect", "tencent"),
                        Map.of("dialect", "huawei")));
    }

    @MethodSource("io.changewire.fuzz.Seeds#debeziumJson")
    @FuzzTest
    void debeziumJson(byte[] message) {
        check("debezium-json", message, List.of(PLAIN, ZONED, TYPED));
    }

    @MethodSource("io.changewire.fuzz.Seeds#maxwellJson")
    @FuzzTest
    void maxwellJson(byte[] message) {
        check("maxwell-json", message, List.of(PLAIN, TYPED));
    }

    @MethodSource("io.changewire.fuzz.Seeds#oggJson")
    @FuzzTest
    void oggJson(byte[] message) {
        check("ogg-json", message, List.of(PLAIN, TYPED));
    }

    @MethodSource("io.changewire.fuzz.Seeds#json")
    @FuzzTest
    void json(byte[] message) {
        check("json", message, List.of(PLAIN, ZONED, Map.of("untyped-rows", "true")));
    }

    @MethodSource("io.changewire.fuzz.Seeds#dmsJson")
    @FuzzTest
    void dmsJson(byte[] message) {
        check("dms-json", message, List.of(PLAIN, TYPED));
    }

    @MethodSource("io.changewire.fuzz.Seeds#aliyunJson")
    @FuzzTest
    void aliyunJson(byte[] message) {
        check("aliyun-json", message, List.of(PLAIN, TYPED));
    }

    @MethodSource("io.changewire.fuzz.Seeds#avro")
    @FuzzTest
    void avro(byte[] container) {
        check("avro", container, List.of(PLAIN, ZONED, Map.of("tombstones-as-deletes", "false")));
    }

    @MethodSource("io.changewire.fuzz.Seeds#avroConfluent")
    @FuzzTest
    void avroConfluent(byte[] message) {
        check("avro-confluent", message, List.of(Map.of("schema-resolver", CapturedSchemas.class.getName())));
    }

    @MethodSource("io.changewire.fuzz.Seeds#flattenedJson")
    @FuzzTest
    void flattenedJson(byte[] message) {
        check(
                "debezium-json",
                message,
                List.of(PLAIN, TYPED, Map.of("flattened-by", "debezium", "tombstones-as-deletes", "false")));
    }

    @MethodSource("io.changewire.fuzz.Seeds#debeziumsRelatives")
    @FuzzTest
    void debeziumsRelatives(byte[] message) {
        check("debezium-json", message, List.of(PLAIN));
    }

    @MethodSource("io.changewire.fuzz.Seeds#registryFrames")
    @FuzzTest
    void registryFrames(byte[] message) {
        check(
                "avro-confluent",
                message,
                List.of(Map.of("schema-resolver", CapturedSchemas.class.getName(), "tombstones-as-deletes", "false")));
    }

    @MethodSource("io.changewire.fuzz.Seeds#hiding")
    @FuzzTest
    void hiding(byte[] message) {
        check(
                "auto",
                message,
                List.of(Map.of(
                        "exclude-columns",
                        "name, user.age, *_at",
                        "hash-columns",
                        "id, c_*",
                        "hash-key",
                        "k",
                        "schema-resolver",
                        CapturedSchemas.class.getName())));
    }

    /** The message's length picks the options, so that the input can stay a plain message. */
    private static void check(String format, byte[] message, List<Map<String, String>> choices) {
        if (message != null) {
            int choice = message.length % choices.size();
            TWINS.computeIfAbsent(format + choices.get(choice), unused -> new Twins(format, choices.get(choice)))
                    .check(message);
        }
    }
}
