package io.changewire.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The {@code perf-orders} capture, rewritten into JSON streams that the captures lack. Seeded. */
final class JsonVariants {
    private static final ObjectMapper JSON = new ObjectMapper();

    private JsonVariants() {}

    /** The packets as Canal's converter writes them. */
    static List<byte[]> of(List<byte[]> packets) {
        List<byte[]> messages = new ArrayList<>();
        packets.forEach(packet ->
                CanalJsonSuite.convertAsCanalDoes(packet, json -> messages.add((byte[]) requireNonNull(json))));
        return messages;
    }

    /** A small JSON document in every row's remark. */
    static List<byte[]> escapedValues() {
        return of(Variants.rewriteColumns(column -> {
            if (column.getName().equals("remark")) {
                int seed = column.getValue().hashCode();
                column.setIsNull(false)
                        .setValue("{\"gift\":" + (seed % 2 == 0) + ",\"note\":\"line " + seed
                                + "\n\",\"tags\":[\"a\",\"b\"]}");
            }
        }));
    }

    /** TiCDC's order of members, its types without parameters in a random order, and its extension. */
    static List<byte[]> ticdc() {
        Random random = new Random(1);
        return rewrite(message -> {
            List<Map.Entry<String, JsonNode>> types =
                    new ArrayList<>(message.get("mysqlType").properties());
            Collections.shuffle(types, random);
            ObjectNode shuffled = message.putObject("mysqlType");
            types.forEach(
                    type -> shuffled.put(type.getKey(), type.getValue().asText().replaceAll("\\(.*\\)", "")));
            message.put("id", 0).remove("gtid");
            for (String name : List.of(
                    "id",
                    "database",
                    "table",
                    "pkNames",
                    "isDdl",
                    "type",
                    "es",
                    "ts",
                    "sql",
                    "sqlType",
                    "mysqlType",
                    "old",
                    "data")) {
                message.set(name, message.remove(name));
            }
            message.putObject("_tidb").put("commitTs", message.get("es").asLong() << 18);
        });
    }

    /** Each message's table has a column that no other has. A decoder keeps too few shapes of one table for a pass to meet the last one's. */
    static List<byte[]> newColumns() {
        AtomicInteger count = new AtomicInteger();
        return rewrite(message -> {
            String name = "extra_" + count.incrementAndGet();
            ((ObjectNode) message.get("data").get(0)).put(name, "1");
            ((ObjectNode) message.get("mysqlType")).put(name, "int(11)");
            ((ObjectNode) message.get("sqlType")).put(name, Types.INTEGER);
        });
    }

    static List<byte[]> shuffledMembers() {
        Random random = new Random(2);
        return rewrite(message -> {
            List<String> names = new ArrayList<>(
                    message.propertyStream().map(Map.Entry::getKey).toList());
            Collections.shuffle(names, random);
            names.forEach(name -> message.set(name, message.remove(name)));
        });
    }

    private static List<byte[]> rewrite(Consumer<ObjectNode> edit) {
        List<byte[]> messages = new ArrayList<>();
        try {
            for (byte[] json : Suites.messages("perf-orders", CanalJsonSuite.CAPTURE)) {
                ObjectNode message = (ObjectNode) JSON.readTree(json);
                edit.accept(message);
                messages.add(JSON.writeValueAsBytes(message));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return messages;
    }
}
