package io.changewire.json.aliyun;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.changewire.DecodeException;
import io.changewire.Limits;
import io.changewire.Options;
import io.changewire.json.io.Jackson;
import io.changewire.json.io.JsonTree;
import io.changewire.json.scan.Definition;
import io.changewire.json.scan.Row;
import io.changewire.json.scan.Table;
import io.changewire.json.table.JsonTable;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns that a message declares, in their order. A row can have them in another, or lack some. */
final class AliyunTable implements Table {
    final JsonTable columns;

    /** The scanned column of each declared one; null if they are the same. */
    private final int @Nullable [] order;

    AliyunTable(JsonTable.Context context, Definition definition, byte @Nullable [] declared, Options options) {
        Map<String, String> types = typesByName(declared, options.get(Limits.MAX_COLUMNS));
        Map<String, Integer> scanned = new HashMap<>();
        for (String name : definition.columns()) {
            scanned.put(name, scanned.size());
            types.putIfAbsent(name, "");
        }
        List<String> names = List.copyOf(types.keySet());
        order = names.equals(definition.columns())
                ? null
                : names.stream()
                        .mapToInt(name -> scanned.getOrDefault(name, -1))
                        .toArray();
        columns = new JsonTable(context, definition, names, new AliyunTyping(types, options));
    }

    private static Map<String, String> typesByName(byte @Nullable [] json, int maxColumns) {
        Map<String, String> types = new LinkedHashMap<>();
        if (json == null) {
            return types;
        }
        try (JsonParser parser = Jackson.parser(json, 0, json.length)) {
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                throw new DecodeException("'dataColumn' in 'schema' must be an array");
            }
            for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
                Map<String, String> members = JsonTree.scalars(JsonTree.read(parser, token));
                String name = members.get("name");
                if (name == null || types.put(name, members.getOrDefault("type", "")) != null) {
                    throw new DecodeException("'dataColumn' in 'schema' must give each column a name of its own");
                }
                if (types.size() > maxColumns) {
                    throw Limits.tooManyColumns(maxColumns);
                }
            }
        } catch (IOException e) {
            throw new DecodeException("the JSON is malformed");
        }
        return types;
    }

    Row arranged(Row scanned) {
        return order == null ? scanned : scanned.select(order);
    }
}
