package io.changewire.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small inputs. The messages are Canal's JSON for {@code shop.items (id int, name varchar)}, each with its line feed. */
final class Samples {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private Samples() {}

    static String insert(Object id, String name) {
        return "{\"data\":[{\"id\":\"" + id + "\",\"name\":" + new TextNode(name) + "}],\"database\":\"shop\","
                + "\"es\":1709285400000,\"isDdl\":false,\"mysqlType\":{\"id\":\"int\",\"name\":\"varchar(99)\"},"
                + "\"pkNames\":[\"id\"],\"table\":\"items\",\"type\":\"INSERT\"}\n";
    }

    static String inserts(int firstId, int lastId) {
        return IntStream.rangeClosed(firstId, lastId)
                .mapToObj(id -> insert(id, "item " + id))
                .collect(Collectors.joining());
    }

    /** A change of a row that has these integer columns, and no others. */
    static String row(String type, Map<String, Integer> values) {
        ObjectNode message = (ObjectNode) parse(insert(0, ""));
        ObjectNode data = message.put("type", type).putArray("data").addObject();
        ObjectNode types = message.putObject("mysqlType");
        values.forEach((name, value) -> {
            data.put(name, value == null ? null : value.toString());
            types.put(name, "int");
        });
        if (type.equals("UPDATE")) {
            message.putArray("old").addObject();
        }
        return message + "\n";
    }

    /** Canal's message of SQL text without rows, in the database {@code shop}. */
    static String statement(String type, String table, String sql) {
        return """
                {"data":null,"database":"shop","es":1,"id":1,"isDdl":%s,"mysqlType":null,"sql":"%s","table":"%s","ts":1,"type":"%s"}
                """.formatted(!type.matches("INSERT|UPDATE|DELETE"), sql, table, type);
    }

    /** A message whose first row is good, and whose second has text in its integer column. */
    static String badValue() {
        return insert(0, "café").replace("}],", "},{\"id\":\"private\",\"name\":\"\\u00e9\\/\"}],");
    }

    static byte[] frames(byte[]... messages) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (byte[] message : messages) {
            file.writeBytes(ByteBuffer.allocate(4).putInt(message.length).array());
            file.writeBytes(message);
        }
        return file.toByteArray();
    }

    static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new AssertionError(e);
        }
    }
}
