package io.changewire.json.bind;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.changewire.Codecs;
import io.changewire.RowChange;
import io.changewire.RowImage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Rows of the table shop.orders, decoded from Canal JSON. */
final class Rows {
    private Rows() {}

    /** Each column is three strings: its name, its MySQL type or nothing, and Canal's text of its value. */
    static RowImage row(String... columns) {
        return rowUnder(Map.of("time-zone", "Asia/Shanghai"), columns);
    }

    static RowImage rowUnder(Map<String, String> options, String... columns) {
        Map<String, String> types = new LinkedHashMap<>();
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < columns.length; i += 3) {
            types.put(columns[i], columns[i + 1]);
            values.put(columns[i], columns[i + 2]);
        }
        String message = new ObjectMapper()
                .valueToTree(Map.of(
                        "database",
                        "shop",
                        "table",
                        "orders",
                        "type",
                        "INSERT",
                        "mysqlType",
                        types,
                        "data",
                        List.of(values)))
                .toString();
        return ((RowChange) Codecs.decoder("canal-json", options)
                        .decode(message.getBytes(UTF_8))
                        .get(0))
                .row();
    }
}
